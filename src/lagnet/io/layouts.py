"""What providers and people call their columns and files. Add a layout by adding to these."""

import re
from pathlib import Path

from lagnet.io.tickers import ticker

BAR_FIELDS = "close", "high", "low", "volume", "count"

# Headings by role, best first, in lower case and without spaces, punctuation or a unit in brackets.
TIMES = ["unix", "unixtimestamp", "opentime", "timeopen", "snappedat", "datetime", "timestamp"]
TIMES += ["date", "time", "day", "month", "period", "datum", "zeit", "fecha", "ts", "t", "index"]
TIMES += ["seconds", "startseconds"]
COINS = ["symbol", "ticker", "assetid", "permno", "tic", "code", "coin", "asset", "pair", "crypto"]
COINS += ["token", "id", "assetname", "name"]
NUMBERED_COINS = COINS[:4]  # the others are tickers themselves when they head numbers
FIELDS = {
    "close": "adjclose adjustedclose close closeprice closingprice closeusd closelast price "
    "priceusd last lastprice prc",
    "high": "high",
    "low": "low",
    "volume": "volume basevolume volumefrom vol",
    "count": "count trades tradecount numberoftrades numtrades",
    "capitalisation": "marketcapusd marketcap capitalisation capitalization marketcapitalisation "
    "marketcapitalization mcap mktcap cap capusd capmrktestusd capmrktcurusd marketvalue",
    "weight": "weight weights",
    "value": "logreturn logreturns return returns ret value count",
}
TOTALS = {"total", "totals", "grandtotal", "sum", "average", "mean"}  # a spreadsheet's last row
HEADINGS = {"open", *TIMES, *COINS, *" ".join(FIELDS.values()).split()}

# Files with no header, by their number of columns.
_BAR = ["time", "open", "high", "low", "close", "volume"]
HEADLESS = {
    6: _BAR,  # freqtrade
    7: [*_BAR, "count"],  # Kraken
    12: [*_BAR, "closetime", "quotevolume", "count", "taken", "takenquote", "unused"],  # Binance
}

# The first cells of a header of two rows, one of fields and one of coins (yfinance).
FIELD_ROW, COIN_ROW = "price", "ticker"

# CryptoDataDownload repeats some hours, in seconds and in milliseconds. The latter are right.
FINER_TIME_WINS = "unix"

# The coin in a provider's file name. Any other file is named after its coin.
FILE_NAMES = [
    r"(\w+?)(?:USDT|USDC|BUSD|FDUSD)?-\d+(?:[smhdw]|mo)-\d{4}-\d\d(?:-\d\d)?",  # Binance
    r"[A-Za-z]+_(\w+?)(?:USD[TC]?)_(?:\d*[mhd]|minute|day|\d{4}_minute)",  # CryptoDataDownload
    r"(\w+?)(?:_USD[TC]?){0,2}-\d+[smhdwM](?:-futures)?",  # freqtrade
    r"([A-Z0-9]+?)(?:USD[TC]?)_\d+",  # Kraken
    r"(.+)-usd-max",  # CoinGecko
    r"(.+?)_[\d_-]+_historical_data_coinmarketcap",
]

# G-Research's asset_details.csv and CoinMarketCap's files give names; Kraken has its own tickers.
DETAILS = "asset_details.csv"


def coin_of(path: Path) -> str:
    stem = re.sub(
        r"(\.(csv|tsv|txt|json|parquet|feather|xlsx?|gz|bz2|xz|zip))+$", "", path.name, flags=re.I
    )
    for pattern in FILE_NAMES:
        if match := re.fullmatch(pattern + r"(?: ?\(\d+\))?", stem):
            return ticker(match[1].upper() if match[1].islower() else match[1])
    return stem
