"""Lagged regressions: samples, moments, least squares, robust errors and volatility weights."""
