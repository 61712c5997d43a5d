"""What the estimators are called in print."""

PAPER_METHODS = ["var", "correlation", "transfer_entropy"]
TITLES = {
    "var": "VAR",
    "correlation": "Correlation",
    "transfer_entropy": "Transfer entropy",
    "weighted_var": "Weighted VAR",
    "rank_var": "Rank VAR",
    "causation_entropy": "Causation entropy",
    "volatility": "Volatility",
}
