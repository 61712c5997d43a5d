"""Lead-lag networks: estimators, inference and statistics. Row = source throughout."""
