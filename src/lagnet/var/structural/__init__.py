"""Structural VARs, A u = B e. Matrices are the textbook's: a row responds, a column is a shock."""
