"""Figures, tables, number macros and the manuscript."""
