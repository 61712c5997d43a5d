"""The assets' weights in the market."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TypeAlias

import numpy as np
import pandas as pd

from lagnet.errors import InputError, listing

Weights: TypeAlias = pd.Series | Mapping | Sequence[float] | np.ndarray | None
WEIGHTINGS = "capitalisation", "equal"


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
    """The weights that a setting asks for, one of `WEIGHTINGS` or a file, and a phrase for them."""
    if choice == "equal":
        return market_weights(None, assets), "equal weights"
    if choice == "capitalisation":
        return market_weights(capitalisation, assets), "capitalisations as weights"
    from lagnet.market.read import read_weights  # only a file pays for the reader's imports

    return market_weights(read_weights(choice), assets), f"the weights of {Path(choice).name}"
