"""Price and capitalisation files."""

from pathlib import Path

import pandas as pd


def read_prices(path: str | Path) -> pd.DataFrame:
    """Prices with an ascending UTC index and one float column per coin."""
    prices = pd.read_csv(path, index_col=0).astype(float)
    return prices.set_axis(pd.to_datetime(prices.index, utc=True)).sort_index()


def read_capitalisation(path: str | Path) -> pd.DataFrame:
    """Capitalisations with one row per coin and one column per date (YYYY-MM-DD)."""
    table = pd.read_csv(path)
    return table.pivot_table(index="symbol", columns="date", values="market_cap_usd")


def read_panel(path: str | Path) -> pd.DataFrame:
    """Any numbers by time and series, such as returns, counts or controls."""
    return read_prices(path)
