"""What the workflow's stage models: a worked example with known truth, and a market's leaders."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from lagnet.errors import InputError, listing
from lagnet.panel.recursions import propagate
from lagnet.var.fit import fit_var
from lagnet.var.structural.fit import Paths, SvarFit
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


def printable(table: pd.DataFrame) -> pd.DataFrame:
    """A table of estimates with a word in place of each standard error that is withheld."""
    return table.astype(object).where(table.notna(), "withheld")


def inference_numbers(model: SvarFit, *paths: Paths, prefix: str = "") -> dict[str, Any]:
    """The kind of errors, the test of the restrictions, and what is withheld and why."""
    statistic, df, p = model.lr_test or [np.nan] * 3
    reasons = dict.fromkeys(filter(None, [model.withheld, *(part.withheld for part in paths)]))
    numbers = {
        "robust": model.errors == "robust",
        "overidentified": model.lr_test is not None,
        "tested": not np.isnan(p),
        "lr": statistic,
        "df": df,
        "p": p,
        "rejected": p < 0.05,
        "some_withheld": bool(reasons),
        "withheld": " ".join(reasons),
    }
    return {prefix + key: value for key, value in numbers.items()}


def band_numbers(example: np.ndarray, truth: np.ndarray, coins: np.ndarray) -> dict[str, Any]:
    """Of the bands that are given: the example's that hold the truth, and the coins' clear of zero.

    `example` and `coins` hold lower and upper ends. `coins` has only the steps to be counted.
    """
    inside = ((example[0] <= truth) & (truth <= example[1]))[example[0] < example[1]]
    lower, upper = coins[:, :, ~np.eye(coins.shape[-1], dtype=bool)]
    given = np.isfinite(lower).sum()
    return {
        "example_banded": len(inside) > 0,
        "example_covered_share": inside.mean() if len(inside) else np.nan,
        "banded": bool(given),
        "pairs": given,
        "clear_pairs": ((lower > 0) | (upper < 0)).sum(),
    }


def market_connectedness(returns: pd.DataFrame, steps: int) -> dict[int, pd.DataFrame]:
    """Connectedness tables at horizons 1 and `steps`, from the one-lag VAR that the networks use.

    It takes the first coins, as many as the sample's length supports.
    """
    fit = fit_var(returns.iloc[:, : max(2, len(returns) // ROWS_A_REGRESSOR)])
    impact = generalised_impact(fit.sigma.to_numpy())
    shares = variance_shares(responses(fit.coefficients, impact, steps - 1))
    return {horizon: connectedness(shares[horizon - 1], fit.names) for horizon in (1, steps)}
