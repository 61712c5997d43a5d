"""Networks and forecasts of returns net of the market."""
