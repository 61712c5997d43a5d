"""From estimates to findings: Wald tests, multiple testing and bootstrap nulls."""
