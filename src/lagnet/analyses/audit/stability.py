"""How the VAR network changes with the period, the controls, the lags and the threshold."""

from contextlib import suppress
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from lagnet.analyses.audit.null import false_edge_rates
from lagnet.analyses.audit.settings import AuditSettings
from lagnet.errors import InputError, LeftOut
from lagnet.inference.bootstrap import shuffle_within_days
from lagnet.inference.rank_correlation import spearman
from lagnet.inference.wald import Estimate
from lagnet.networks.estimators.var import var
from lagnet.networks.metrics.degrees import cross, gini, ratio
from lagnet.progress import Progress
from lagnet.regression.moments import lagged_moments
from lagnet.regression.sample import Sample
from lagnet.var.fit import fit_sample

WINDOWS = 13
THRESHOLDS = np.linspace(1.5, 5, 36)


@dataclass(frozen=True)
class Stability:
    """A part that the sample is too short for is None."""

    variants: pd.DataFrame  # the `summary` of each other sample, model and threshold
    by_threshold: pd.DataFrame  # cross-coin edges under each kind of errors
    halves: tuple[np.ndarray, np.ndarray] | None  # the robust t-values of each
    deeper_discoveries: int | None  # those that one more lag adds
    window: int
    rolling: dict[str, pd.DataFrame] | None  # out-degrees by kind of errors
    shuffled_rates: pd.Series | None  # of false edges by method, when rows are shuffled within days
    largest_root: float
    diagnostics: pd.DataFrame  # of each coin's residuals


def stability(
    sample: Sample, capitalisation: np.ndarray, settings: AuditSettings, threshold: float, seed: int
) -> Stability:
    level, whole = settings.level, both_tests(sample)
    base = np.abs(whole["classical"].t_values) > threshold
    rows = {"As reported": summary(whole, threshold, level, base, capitalisation)}
    halves, deeper = [], None
    for name, variant in Progress(variants(sample).items(), "Variants"):
        with suppress(InputError):
            if is_roomy(variant):
                tests = both_tests(variant)
                rows[name] = summary(tests, threshold, level, base, capitalisation)
                if name.endswith("half"):
                    halves.append(tests["robust"].t_values)
                elif variant.lags == sample.lags + 1:
                    new = tests["robust"].discoveries(level) & ~whole["robust"].discoveries(level)
                    deeper = int(cross(new).sum())
    for other in 2.0, 3.0, 4.0:
        rows[f"Threshold {other:g}"] = summary(whole, other, level, base, capitalisation)
    counts = {
        errors: [cross(np.abs(found.t_values) > other).sum() for other in THRESHOLDS]
        for errors, found in whole.items()
    }

    window, rolling, shuffled = settings.window or sample.n // 4, None, None
    if settings.window or is_roomy(sample.subset(slice(window))):
        with suppress(LeftOut), settings.optional("window"):
            rolling = rolling_degrees(sample, window, threshold)
    with suppress(InputError):
        markets = shuffle_within_days(sample, seed, range(settings.shuffles))
        shuffled = false_edge_rates(
            Progress(markets, "Shuffles", settings.shuffles), threshold
        ).mean()
    fit = fit_sample(sample)
    return Stability(
        pd.DataFrame.from_dict(rows, orient="index"),
        pd.DataFrame(counts, THRESHOLDS),
        (halves[0], halves[1]) if len(halves) == 2 else None,
        deeper,
        window,
        rolling,
        shuffled,
        fit.roots[0],
        fit.diagnostics(),
    )


def both_tests(sample: Sample) -> dict[str, Estimate]:
    moments = lagged_moments(sample)
    return {errors: var(sample, errors, moments) for errors in ("classical", "robust")}


def is_roomy(sample: Sample) -> bool:
    """Whether there are two observations a parameter, the least at which a variant is tried."""
    return sample.n >= 2 * (len(sample.regressors) + 1)


def variants(sample: Sample) -> dict[str, Sample]:
    """The sample's halves, the sample without its wildest days, with a control, with more lags."""
    days = sample.days
    power = np.einsum("tj,tj->t", sample.values, sample.values)
    wildness = np.bincount(days, power[sample.rows]) / np.bincount(days)
    found = {
        "First half": sample.subset(slice(sample.n // 2)),
        "Second half": sample.subset(slice(sample.n // 2, None)),
    }
    for share in 0.01, 0.05:
        calm = wildness <= np.quantile(wildness, 1 - share)
        found[f"Without the wildest {share:.0%} of days"] = sample.subset(calm[days])
    found["Past market volatility as a control"] = replace(
        sample,
        exog=np.column_stack([sample.exog, np.roll(np.sqrt(power), 1)]),
        exog_names=pd.Index([*sample.exog_names, "past market volatility"]),
    )
    deeper = sample
    for lags in sample.lags + 1, sample.lags + 2:
        follows = np.isin(deeper.rows - 1, deeper.rows)
        deeper = found[f"{lags} lags, tested jointly"] = replace(deeper.subset(follows), lags=lags)
    return found


def summary(
    tests: dict[str, Estimate],
    threshold: float,
    level: float,
    base: np.ndarray,
    capitalisation: np.ndarray,
) -> dict[str, float]:
    """Cross-coin counts, and the classical network's shape and overlap with the edges in `base`."""
    edges, robust = (np.abs(found.t_values) > threshold for found in tests.values())
    return {
        "classical": cross(edges).sum(),
        "robust": cross(robust).sum(),
        "discoveries": cross(tests["robust"].discoveries(level)).sum(),
        "kept": 100 * ratio(cross(edges & base).sum(), cross(base).sum()),
        "gini": gini(edges.sum(axis=1)),
        "rho": spearman(capitalisation, edges.sum(axis=1))[0],
    }


def agreement(first: np.ndarray, second: np.ndarray, threshold: float) -> dict[str, float]:
    """How two sets of t-values agree: between coins, on own lags, and on who the hubs are."""
    pairs = ~np.eye(len(first), dtype=bool)
    a, b = (cross(np.abs(t) > threshold) for t in (first, second))
    return {
        "cross_rho": spearman(first[pairs], second[pairs])[0],
        "own_rho": spearman(first.diagonal(), second.diagonal())[0],
        "hub_rho": spearman(a.sum(axis=1), b.sum(axis=1))[0],
        "shared_edges": (a & b).sum(),
        "chance_edges": a.sum() * b.sum() / pairs.sum(),
    }


def rolling_degrees(sample: Sample, window: int, threshold: float) -> dict[str, pd.DataFrame]:
    """Cross-coin out-degrees in evenly spaced windows of observations, by each window's end."""
    needed = len(sample.regressors) + 2
    if not needed <= window <= sample.n:
        raise InputError(
            f"window is {window}, but this VAR needs at least {needed} observations, "
            f"and the sample has {sample.n}."
        )
    ends = np.unique(np.linspace(window, sample.n, WINDOWS).round().astype(int))
    degrees: dict[str, list[np.ndarray]] = {"classical": [], "robust": []}
    for end in Progress(ends, "Windows"):
        for errors, found in both_tests(sample.subset(slice(end - window, end))).items():
            degrees[errors].append(cross(np.abs(found.t_values) > threshold).sum(axis=1))
    times = sample.index[sample.rows[ends - 1]]
    return {errors: pd.DataFrame(rows, times, sample.names) for errors, rows in degrees.items()}
