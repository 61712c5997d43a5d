"""Tokens whose price follows something else: pegged and leveraged ones.

A ticker alone never decides, since shares and ordinary coins have such tickers too (DAI, PAX, JUP).
"""

import re

import pandas as pd

from lagnet.market.layouts import base

_PEGS = {
    "stablecoin": r"\w*USD\w{0,2}|DAI|PAX|UST|USTC|FRAX|FEI|MIM|GHO|VAI|AEUR|EUR[CIST]|BIDR|IDRT|BKRW|BVND",
    "fiat currency": "AUD|EUR|GBP|TRY|BRL|RUB|UAH|NGN|ZAR|JPY|PLN|RON|ARS|MXN|COP|CZK|CHF|CAD",
    "gold token": "PAXG|XAUT",
}
_LEVERAGED = r"(\w*?)(?:UP|DOWN|BULL|BEAR|[2-5][LS])"
# The coins that Binance listed leveraged tokens of.
_UNDERLYING = (
    "1INCH AAVE ADA BCH BNB BTC DOT EOS ETH FIL LINK LTC SUSHI SXP TRX UNI XLM XRP XTZ YFI"
)
_SAMPLE = 2000  # rows that judge a coin's volatility


def followers(returns: pd.DataFrame, prices: pd.DataFrame | None) -> dict[str, str]:
    """The pegged and leveraged tokens among the columns, each with its kind."""
    tickers = {name: base(name) for name in returns}
    kinds = {
        name: kind
        for name, ticker in tickers.items()
        for kind, pattern in _PEGS.items()
        if re.fullmatch(pattern, ticker)
    }
    stride = 1 + len(returns) // _SAMPLE
    moves = returns.iloc[::stride].abs().quantile(0.8)
    at_par = pd.Series(False, returns.columns)
    if prices is not None:
        at_par = (prices.iloc[::stride] - 1).abs().quantile(0.9) < 0.02
    usual = moves[~moves.index.isin(kinds) & ~at_par].median()
    found = dict.fromkeys(moves.index[at_par & (moves < usual / 5) & (moves > 0)], "stablecoin")
    found |= {name: kind for name, kind in kinds.items() if moves[name] < usual / 2}
    columns = {ticker: name for name, ticker in tickers.items()}
    for name, ticker in tickers.items():
        if match := re.fullmatch(_LEVERAGED, ticker):
            underlying = columns.get(match[1] or "BTC")
            tracks = underlying and returns[name].corr(returns[underlying]) ** 2 > 0.8
            if match[1] in _UNDERLYING.split() or (
                tracks and moves[name] > 1.2 * moves[underlying]
            ):
                found[name] = "leveraged token"
    return found
