"""The original paper's figures and tables."""
