"""Reading, downloading, screening and simulating market data."""
