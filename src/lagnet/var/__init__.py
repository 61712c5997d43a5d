"""Vector autoregressions: lagged moments, fits, model search and structural models."""
