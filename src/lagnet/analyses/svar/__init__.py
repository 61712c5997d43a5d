"""Structural VARs of the leading coins."""
