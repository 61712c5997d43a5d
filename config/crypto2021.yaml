# Binance hourly prices for 2021.
source: binance
