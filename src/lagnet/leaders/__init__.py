"""Who leads whom: market delay, bounce, horizons, replication and forecasts."""
