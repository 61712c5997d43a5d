"""Vector autoregressions: fits, lag orders, forecasts, tests, search and structural models."""
