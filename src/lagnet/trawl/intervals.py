"""Confidence intervals from the refits of paths that were simulated from a fit.

Percentiles alone fall short wherever the estimator is biased, because a refit carries the bias
twice. That is so when memory is long beside the sample, and at the ceiling. The allowances for
both were chosen by simulation.
"""

import numpy as np
import pandas as pd
from scipy.special import boxcox, inv_boxcox, ndtri

from lagnet.trawl.model import TrawlModel
from lagnet.trawl.shapes import LongMemory

FEWEST_SPELLS = 3
ALLOWANCE = 6  # over the independent counts that a series may be worth: the share added to its arms
DOUBTED_TO = 10  # refits with longer memory than the fit's can lower that worth no further
LINEAR = ["acf_1", "own", "common", "correlation", "ceiling"]  # these can be zero
SHARED = ["own", "common", "correlation", "ceiling"]  # these depend on every series
AT_MOST_ONE = ["acf_1", "weight", "correlation", "ceiling"]


def effective_sizes(model: TrawlModel, steps: int) -> np.ndarray:
    """How many independent counts would give each series' mean as well as `steps` in a row do."""
    lags = np.arange(1, steps)
    return steps / np.array(
        [1 + 2 * (1 - lags / steps) @ shape.acf(lags) for shape in model.shapes]
    )


def interval_table(
    estimates: pd.Series, drawn: np.ndarray, models: list[TrawlModel], steps: int, level: float
) -> pd.DataFrame:
    """`drawn` is refit x parameter. `models` is the fit and then its refits, with time in steps."""
    table = estimates.to_frame("estimate").assign(lower=np.nan, upper=np.nan, draws=len(drawn))
    if len(drawn) < (least := max(2, round(1 / (1 - level)) - 1)):
        return table.assign(
            withheld=f"Only {len(drawn)} simulated paths were fitted, and intervals at this level "
            f"need {least}."
        )
    sizes = np.array([effective_sizes(model, steps) for model in models])
    short = _by_parameter(estimates, sizes[0]) < FEWEST_SPELLS
    lower, upper = np.where(short, np.nan, _limits(estimates, drawn, models, sizes, level))
    reason = (
        f"The fitted memory is so long that the {steps:,} steps are worth fewer than "
        f"{FEWEST_SPELLS} independent counts."
    )
    return table.assign(lower=lower, upper=upper, withheld=np.where(short, reason, ""))


def _by_parameter(estimates: pd.Series, sizes: np.ndarray) -> np.ndarray:
    """The size of each parameter's series, or the least where it depends on them all."""
    kinds = estimates.index.get_level_values("parameter")
    return np.where(kinds.isin(SHARED), sizes.min(), sizes[np.cumsum(kinds == "mean") - 1])


def _limits(
    estimates: pd.Series,
    drawn: np.ndarray,
    models: list[TrawlModel],
    sizes: np.ndarray,
    level: float,
) -> np.ndarray:
    """Each interval holds the refits' percentiles, and their mirror image about the estimate."""
    kinds = estimates.index.get_level_values("parameter")
    origin = 1.0 * (kinds == "H") - (kinds == "dispersion")
    value, tails = estimates.to_numpy() - origin, [(1 - level) / 2, 0.5, (1 + level) / 2]
    low, middle, high = np.quantile(drawn - origin, tails, axis=0, method="weibull")
    fewest = np.quantile(sizes, 0.1, axis=0).clip(np.minimum(sizes[0], DOUBTED_TO))
    stretch = 1 + ALLOWANCE / _by_parameter(estimates, fewest)
    # A sample that misses the slowest swings understates its variance and autocorrelation the most.
    stretch **= np.where(kinds.isin(["dispersion", "acf_1"]), 2, 1)

    def mirror(end: np.ndarray, power: np.ndarray) -> np.ndarray:
        """An end's image across the estimate, moved on by the bias, on a Box-Cox scale."""
        centre, far, median = (boxcox(x.clip(1e-300), power) for x in (value, end, middle))
        arm = far - centre + (median - centre).clip(*np.sort([0 * far, far - centre], axis=0))
        return np.nan_to_num(inv_boxcox(centre - stretch * arm, power))

    # Along a ridge, refits run to zero or infinity. On these scales their mirror images do not.
    linear = kinds.isin(LINEAR)
    below = mirror(high, 1.0 * linear)
    above = mirror(low, np.select([linear, kinds == "dispersion"], [1, 0], 0.5))

    # A ceiling is a minimum over the series. Where they tie, it is biased lower than refits show.
    spare = [model.own.min() - 1e-3 * model.common for model in models[1:]]
    tied = kinds.isin(["common", "correlation"]) & (np.quantile(spare, tails[0]) < 0)
    furthest = value + (high - low) * np.sqrt(len(models[0].own) / 2)
    above = np.where(tied | (kinds == "ceiling"), np.maximum(above, furthest), above)

    # A mean's error depends on the memory, so each refit is judged by its own (the bootstrap-t).
    means = np.log([model.mean for model in models])
    errors = np.sqrt([model.variance / model.mean**2 for model in models] / sizes)
    ratios = np.quantile((means[1:] - means[0]) / errors[1:], tails, axis=0, method="weibull")
    arm = np.abs(ratios).max(axis=0) * errors[0]
    if isinstance(models[0].shapes[0], LongMemory):  # a short sample can hide a power law's tail
        arm = arm.clip(ndtri(tails[2]) * np.quantile(errors, tails[2], axis=0, method="weibull"))
    arm *= np.sqrt(stretch[kinds == "mean"])
    below[kinds == "mean"], above[kinds == "mean"] = np.exp([means[0] - arm, means[0] + arm])

    ends = origin + np.array([np.minimum(low, below), np.maximum(high, above)])
    return ends.clip(0, np.where(kinds.isin(AT_MOST_ONE), 1, np.inf))
