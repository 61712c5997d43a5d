"""What the workflow's stage models: a worked example with known truth, and a market's leaders."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from lagnet.errors import InputError, listing
from lagnet.panel.recursions import propagate
from lagnet.var.fit import fit_var
from lagnet.var.structural.responses import (
    connectedness,
    generalised_impact,
    responses,
    variance_shares,
)

# The process of the tutorial "An Introduction to Structural Vector Autoregression (SVAR)".
TUTORIAL_LAG = np.array([[0.3, 0.12, 0.69], [0, 0.3, 0.48], [0.24, 0.24, 0.3]])
TUTORIAL_IMPACT = np.array([[1, 0, 0], [-0.14, 1, 0], [-0.06, 0.39, 1]])
ROWS_A_REGRESSOR = 5


def tutorial_series(seed: int, length: int = 500) -> pd.DataFrame:
    series = np.random.default_rng(seed).standard_normal((length + 1, 3))
    series[1:] = series[1:] @ TUTORIAL_IMPACT.T
    return pd.DataFrame(propagate(series, TUTORIAL_LAG.T[None]), columns=["S1", "S2", "S3"])


def by_size(returns: pd.DataFrame, capitalisation: pd.Series) -> pd.Index:
    """The coins, largest first; then those of unknown size, by correlation with the mean return."""
    size = capitalisation.reindex(returns.columns)
    unknown = returns.loc[:, size.isna()]
    closeness = unknown.corrwith(returns.mean(axis=1)).round(10) if len(unknown.T) else size[:0]
    parts = size.dropna(), closeness
    known, rest = (part.sort_values(ascending=False, kind="stable").index for part in parts)
    return known.append(rest)


def named(returns: pd.DataFrame, coins: Sequence[str]) -> pd.DataFrame:
    if absent := [coin for coin in coins if coin not in returns]:
        raise InputError(
            f"svar.coins names {listing(absent)}, but the screened returns hold only "
            f"{listing(returns.columns)}."
        )
    return returns[list(coins)]


def market_connectedness(returns: pd.DataFrame, steps: int) -> dict[int, pd.DataFrame]:
    """Connectedness tables at horizons 1 and `steps`, from the one-lag VAR that the networks use.

    It takes the first coins, as many as the sample's length supports.
    """
    fit = fit_var(returns.iloc[:, : max(2, len(returns) // ROWS_A_REGRESSOR)])
    impact = generalised_impact(fit.sigma.to_numpy())
    shares = variance_shares(responses(fit.coefficients, impact, steps - 1))
    return {horizon: connectedness(shares[horizon - 1], fit.names) for horizon in (1, steps)}
