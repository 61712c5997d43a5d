"""What providers and people call their columns and files. Add a layout by adding to these."""

import re
from pathlib import Path

from lagnet.io.tickers import ticker

BAR_FIELDS = "close", "high", "low", "volume", "count"


def _words(text: str) -> list[str]:
    return text.split()


# Headings by role, best first, in lower case and without spaces, punctuation or a unit in brackets.
TIMES = _words(
    "unix unixtimestamp opentime timeopen snappedat datetime timestamp date dates time trddt day "
    "month quarter period datum data zeit fecha дата 日期 日付 ts t index seconds startseconds"
)
CALENDAR = _words("year quarter month day hour minute")  # a time in several columns
COINS = _words(
    "permno symbol ticker assetid stkcd 股票代码 tic gvkey ric code coin asset pair crypto token "
    "instrument id assetname name"
)
NUMBERED_COINS = {*COINS[:6], "gvkey"}  # the others are tickers themselves when they head numbers
FIELDS = {
    "close": _words(
        "adjclose adjustedclose adjusted close closeprice closingprice closeusd closepriceusd "
        "closelast price priceusd pxlast last lastprice prc prccd prccm clsprc schlusskurs "
        "schluss zuletzt clôture dernier cierre último zamkniecie zamknięcie 收盘价 收盘 終値"
    ),
    "open": _words("open openprice pxopen opnprc eröffnung otwarcie 开盘价 开盘 始値"),
    "high": _words("high highprice pxhigh hiprc hoch najwyzszy najwyższy 最高价 最高 高値"),
    "low": _words("low lowprice pxlow loprc tief najnizszy najniższy 最低价 最低 安値"),
    "volume": _words("volume basevolume volumefrom vol pxvolume totalvolume volumen wolumen"),
    "count": _words("count trades tradecount numberoftrades numtrades"),
    "capitalisation": _words(
        "marketcapusd marketcap capitalisation capitalization marketcapitalisation "
        "marketcapitalization mcap mktcap curmktcap cap capusd capmrktestusd capmrktcurusd "
        "marketvalue"
    ),
    "weight": _words("weight weights"),
    "value": _words("logreturn logreturns return returns ret value count"),
    "growth": _words("ret"),  # CRSP's simple return, which allows for splits and dividends
    "factor": _words("cfacpr ajexdi ajexm"),  # CRSP's and Compustat's divisors of a price
}
RAW_PRICES = _words("prc prccd prccm")  # those that `growth` or `factor` adjusts
# Columns that stand beside a price and are never a series, a time or a symbol.
BESIDE = {
    *_words(
        "volumes volumeusd volumeto quotevolume turnover vwap target bid ask net change chg "
        "dividends stocksplits capitalgains openinterest openint circulatingsupply shrout retx "
        "size qty quantity amount side tradeid rank weekday currency note notes comment comments "
        "dateadded ipodate listingdate athdate atldate"
    )
}
VALUES = BESIDE.union(*FIELDS.values())
HEADINGS = VALUES.union(TIMES, COINS, CALENDAR)
TOTALS = {"total", "totals", "grandtotal", "sum", "average", "mean"}  # a spreadsheet's last rows

# Files with no header, by their number of columns apart from a time of day.
_BAR = ["date", "open", "high", "low", "close", "volume"]
HEADLESS = {
    6: _BAR,  # freqtrade, MetaTrader
    7: [*_BAR, "count"],  # Kraken
    12: [*_BAR, "closetime", "quotevolume", "count", "taken", "takenquote", "unused"],  # Binance
}

# CoinGecko's older export holds the values of each day's start.
DAY_START = "snappedat"

# CRSP, which is known by this heading, marks a midpoint of quotes with a minus and has codes for
# a missing return. A firm keeps its number when its ticker changes.
CRSP = "permno"
CRSP_MISSING = ["A", "B", "C", "D", "E", "-44", "-55", "-66", "-77", "-88", "-99"]

# Numbers that stand for a missing return in Kenneth French's library and elsewhere.
MISSING_CODES = [-99, -99.99, -999, -999.99, -9999, -99999]

# CryptoDataDownload repeats some hours, in seconds and in milliseconds. The latter are right.
FINER_TIME_WINS = "unix"

# The coin in a provider's file name. Any other file is named after its coin.
FILE_NAMES = [
    r"(\w+?)(?:USDT|USDC|BUSD|FDUSD)?-\d+(?:[smhdw]|mo)-\d{4}-\d\d(?:-\d\d)?",  # Binance
    r"[A-Za-z]+_(\w+?)(?:USD[TC]?)_(?:\d*[mhd]|minute|day|\d{4}_minute)",  # CryptoDataDownload
    r"(\w+?)(?:_USD[TC]?){0,2}-\d+[smhdwM](?:-futures)?",  # freqtrade
    r"([A-Z0-9]+?)(?:USD[TC]?)_\d+",  # Kraken
    r"(.+)-usd-max",  # CoinGecko
    r"(.+?)(?:_[\d._-]+)?_historical_data_coinmarketcap",
]

# Files in a folder that hold no prices: freqtrade's other series of a future, and notes.
NOT_PRICES = r".*-\d+[smhdwM]-(mark|index|premiumIndex|funding_rate)\..*|(readme|licen[sc]e)\b.*"

# G-Research's asset_details.csv and CoinMarketCap's files give names; Kraken has its own tickers.
DETAILS = "asset_details.csv"


def coin_of(path: Path) -> str:
    endings = "csv|tsv|txt|json|parquet|pq|feather|dta|xls[xm]?|ods|gz|bz2|xz|zip"
    stem = re.sub(rf"(\.({endings}))+$", "", path.name, flags=re.I)
    for pattern in FILE_NAMES:
        if match := re.fullmatch(pattern + r"(?: ?\(\d+\))?", stem):
            return ticker(match[1].upper() if match[1].islower() else match[1])
    return stem
