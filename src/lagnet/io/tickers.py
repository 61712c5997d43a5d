"""The spellings of one ticker, and the ticker that they share."""

import re
import unicodedata
from collections.abc import Iterable
from typing import Any

import pandas as pd

from lagnet.errors import InputError, listing

TICKERS = {
    **{"bitcoin": "BTC", "ethereum": "ETH", "binancecoin": "BNB", "bitcoincash": "BCH"},
    **{"cardano": "ADA", "dogecoin": "DOGE", "eosio": "EOS", "ethereumclassic": "ETC"},
    **{"iota": "IOTA", "litecoin": "LTC", "maker": "MKR", "monero": "XMR", "stellar": "XLM"},
    **{"tron": "TRX", "solana": "SOL", "tether": "USDT", "xbt": "BTC", "xdg": "DOGE"},
}


def plain(heading: str) -> str:
    return re.sub(r"\(.*\)|\[.*\]|[\W_]", "", heading.lower())


def spelt(name: str) -> str:
    """What the spellings of one ticker have in common."""
    return unicodedata.normalize("NFKC", name).strip().upper().removesuffix(".")


def ticker(name: str) -> str:
    """The ticker of a well-known coin's name. Other names stay as they are."""
    return TICKERS.get(plain(name), name)


def base(name: str) -> str:
    """A ticker or a dollar pair (btc, BTC-USD, BTC/USDT, BTCUSDT) as the coin's own ticker."""
    return ticker(re.sub(r"(?<=.)(?:[-/_ ]USD[TC]?|USDT)$", "", spelt(name)))


def find_series(names: Iterable[object], series: pd.Index, setting: str) -> list[str]:
    """The series that a setting names. BTC matches BTC/USD, unless a series is called BTC."""
    tickers = series.map(str).map(base)
    found: list[Any] = []
    for name in [names] if isinstance(names, str) else names:
        matches = [name] if name in series else [*series[tickers == base(str(name))]]
        if not matches:
            raise InputError(f"{setting} names {name}, but the series are {listing(series, 20)}.")
        found += matches
    return [*dict.fromkeys(found)]
