"""The spellings of one ticker, and the ticker that they share."""

import re
import unicodedata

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
