"""The estimators compared on planted networks."""
