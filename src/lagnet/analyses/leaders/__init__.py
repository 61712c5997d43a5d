"""Who leads whom: delay, horizons, replication and a forecast."""
