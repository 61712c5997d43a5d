"""Diebold and Yilmaz's connectedness: whole, rolling, by frequency, by quantile and penalised."""
