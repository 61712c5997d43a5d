"""The assets' weights in the market."""

from collections.abc import Mapping, Sequence
from typing import TypeAlias

import numpy as np
import pandas as pd

from lagnet.errors import InputError, listing
from lagnet.io.tickers import base
from lagnet.market.read import read_weights

Weights: TypeAlias = pd.Series | Mapping | Sequence[float] | np.ndarray | None
# The G-Research Crypto Forecasting competition's weights are the logarithms of these numbers.
COMPETITION = np.log(
    pd.Series(
        {"BTC": 880, "ETH": 363, "ADA": 82, "BNB": 74, "DOGE": 35, "BCH": 11, "LTC": 11}
        | {"ETC": 8, "XLM": 8, "TRX": 6, "XMR": 5, "EOS": 4, "IOTA": 3, "MKR": 3}
    )
)


def market_weights(weights: Weights, assets: pd.Index) -> pd.Series:
    """The assets' weights, scaled to sum to one. Weights of other assets are ignored."""
    if weights is None:
        weights = np.ones(len(assets))
    if not isinstance(weights, pd.Series | Mapping):
        if np.shape(weights) != (len(assets),):
            raise InputError(f"weights must go by name, or be {len(assets)} numbers: one an asset.")
        weights = pd.Series(weights, assets)
    given = pd.Series(weights)
    given = given[given.index.isin(assets)]
    if not given.index.is_unique:
        raise InputError(f"weights repeats {listing(given.index[given.index.duplicated()])}.")
    chosen = pd.to_numeric(given.reindex(assets), errors="coerce").astype(float)
    unusable = assets[~chosen.between(0, np.inf, inclusive="neither")]
    if len(unusable):
        raise InputError(
            f"No weight for {listing(unusable)}: each asset needs a positive one. "
            "Give it one, leave it out, or use equal weights."
        )
    return chosen / chosen.sum()


def choose_weights(
    choice: str, assets: pd.Index, capitalisation: pd.Series
) -> tuple[pd.Series, str]:
    """The weights that a setting asks for, by a word or a file's path, and a phrase for them."""
    if choice == "equal":
        return market_weights(None, assets), "equal weights"
    if choice == "capitalisation":
        return market_weights(capitalisation, assets), "capitalisations as weights"
    given = COMPETITION if choice == "competition" else read_weights(choice)
    tickers = assets.map(base)
    if not assets.isin(given.index).all():  # BTC also names BTC-USD
        given = given.rename(base).rename(dict(zip(tickers, assets, strict=True)))
    weights = market_weights(given, assets)
    known = np.allclose(given[assets], COMPETITION.reindex(tickers))
    return weights, "the competition's weights" if known else "the supplied weights"
