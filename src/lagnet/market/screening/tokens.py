"""Tokens whose price follows something else: pegged and leveraged ones.

Shares and ordinary coins have such tickers too (DAI, PAX, JUP), so behaviour must bear a ticker
out, unless it is that of one of Binance's own leveraged tokens.
"""

import re

import pandas as pd

from lagnet.io.tickers import base

_PEGS = {  # the tickers, and the most volatility as a share of the other coins'
    "stablecoin": (r"\w{0,2}USD\w{0,2}|DAI|PAX|USTC?|FRAX|FEI|MIM|GHO|VAI|AEUR|EUR[CIST]", 1 / 3),
    "fiat currency": ("AUD|EUR|GBP|TRY|BRL|RUB|UAH|NGN|ZAR|JPY|PLN|RON|ARS|MXN|CZK|CHF|CAD", 1 / 3),
    "gold token": ("PAXG|XAUT", 1),
}
_LEVERAGED = r"(\w*?)(?:UP|DOWN|BULL|BEAR|[2-5][LS])"
# The coins that Binance listed leveraged tokens of.
_UNDERLYING = (
    "1INCH AAVE ADA BCH BNB BTC DOT EOS ETH FIL LINK LTC SUSHI SXP TRX UNI XLM XRP XTZ YFI"
)
_SAMPLE = 2000  # rows that judge a coin's volatility


def followers(returns: pd.DataFrame, prices: pd.DataFrame | None) -> dict[str, str]:
    """The pegged and leveraged tokens among the columns, each with its kind."""
    tickers = {name: base(str(name)) for name in returns}
    kinds = {
        name: kind
        for name, ticker in tickers.items()
        for kind, (pattern, _) in _PEGS.items()
        if re.fullmatch(pattern, ticker)
    }
    stride = 1 + len(returns) // _SAMPLE
    moves = returns.iloc[::stride].abs().quantile(0.8)
    at_par = pd.Series(False, returns.columns)
    if prices is not None:
        at_par = (prices.iloc[:: 1 + len(prices) // _SAMPLE] - 1).abs().quantile(0.9) < 0.02
    usual = moves[~moves.index.isin(kinds) & ~at_par].median()
    found = dict.fromkeys(moves.index[at_par & (moves < usual / 5) & (moves > 0)], "stablecoin")
    found |= {name: kind for name, kind in kinds.items() if moves[name] < usual * _PEGS[kind][1]}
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
