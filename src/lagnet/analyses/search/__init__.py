"""The search for the lags and links that belong in the VAR."""
