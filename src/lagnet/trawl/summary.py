"""What the tables and figures show of a fit whose time is in steps."""

from typing import Any

import numpy as np
import pandas as pd

from lagnet.trawl.fit import TrawlFit, fit_trawl, rank_trawls
from lagnet.trawl.model import TrawlModel

MODEL_DRAWS = 200_000
HELD_OUT = 0.25
CLOSE = 0.1  # between the data's correlation and the model's


def describe(counts: pd.DataFrame) -> pd.DataFrame:
    """The summary statistics of Veraart's table, and the variance."""
    table = counts.describe().T.assign(variance=counts.var())
    names = {"min": "Minimum", "25%": "Lower\nquartile", "50%": "Median", "mean": "Mean"}
    names |= {"75%": "Upper\nquartile", "max": "Maximum", "variance": "Variance"}
    table = table[list(names)].astype({"min": int, "max": int})
    return table.rename(columns=names).reset_index(names="Series")


def candidates(counts: pd.DataFrame, trawl: str, **options: Any) -> list[TrawlFit]:
    """Every trawl, best first, or the one that is named."""
    if trawl == "auto":
        return rank_trawls(counts, **options)
    return [fit_trawl(counts, trawl, **options)]


def comparison(fits: list[TrawlFit]) -> pd.DataFrame:
    """A row for each fit. Correlations are those of the first two series."""
    rows = []
    for fit in fits:
        row = {
            "Trawl": fit.model.shapes[0].label,
            "BIC above\nthe best": round(fit.bic - fits[0].bic, 1),
            "Squared error in\nautocorrelations": fit.misfit,
        }
        if len(fit.counts.names) > 1:
            row["Correlation"] = fit.correlation().iloc[0, 1]
            row |= {"Ceiling": fit.ceiling.iloc[0, 1], "Binds": fit.binds}
        rows.append(row)
    return pd.DataFrame(rows)


def estimates(intervals: pd.DataFrame) -> pd.DataFrame:
    """Intervals without an optimiser's last digits, which differ between machines."""
    table = intervals[["estimate", "lower", "upper"]].map(lambda value: float(f"{value:.3g}"))
    table = table.round(9).astype(object).where(table.notna(), "withheld")
    return table.reset_index().rename(columns=str.capitalize)


def withheld(intervals: pd.DataFrame) -> dict[str, Any]:
    """The numbers that tell a reader whether intervals are withheld, and why."""
    reasons = intervals["withheld"][intervals["withheld"] != ""].unique()
    return {"some_withheld": len(reasons) > 0, "withheld": " ".join(reasons)}


def misfits(fit: TrawlFit, draws: int, seed: int) -> bool:
    """Whether the first two series' correlation is far from the model's, and from its paths'."""
    if len(fit.counts.names) < 2:
        return False
    seen = fit.counts.correlation()[0, 1]
    if not abs(seen - fit.model.correlation()[0, 1]) > CLOSE:
        return False
    with np.errstate(invalid="ignore"):  # a path can be constant
        drawn = [path.correlation()[0, 1] for path in fit.paths(draws, seed)]
    lower, upper = np.nanquantile(drawn, [0.025, 0.975], method="weibull")
    return not lower <= seen <= upper


def held_out_scores(counts: pd.DataFrame, horizons: list[int], **options: Any) -> pd.DataFrame:
    """Choose and fit a model on the early rows, and score its forecasts of the rest."""
    split = round(len(counts) * (1 - HELD_OUT))
    fit = candidates(counts.iloc[:split], **options)[0]
    scores = {horizon: fit.score(counts.iloc[split:], horizon) for horizon in horizons}
    return pd.concat(scores, names=["horizon", "series"]).reset_index()


def pictures(fit: TrawlFit, seed: int = 0) -> dict[str, Any]:
    """The first two series beside the model, in arrays of bounded size."""
    values = fit.counts.values[:, :2]
    drawn = fit.model.draw_pairs(MODEL_DRAWS, seed)
    reach = max(fit.recipe.lags, min(100, len(values) // 10))
    lags = range(-reach, reach + 1)
    block = -(-len(values) // 1000)
    data = {
        "names": list(map(str, fit.counts.names[:2])),
        "fitted_lags": fit.recipe.lags,
        "block": block,
        "series": pd.DataFrame(values).groupby(np.arange(len(values)) // block).mean().to_numpy(),
        "points": _points(fit.model, np.random.default_rng(seed)),
        "sample": np.array([fit.counts.correlation(lag)[:2, :2] for lag in lags]),
        "model": np.array([fit.model.correlation(lag)[:2, :2] for lag in lags]),
        "margins": {str(i): _margin(seen, drawn[:, i]) for i, seen in enumerate(values.T)},
    }
    both = values[np.isfinite(values).all(axis=1)]
    if values.shape[1] == 2 and len(both):
        edges = [_edges(series, 24) for series in both.T]
        seen, expected = (np.histogramdd(pairs, edges)[0] for pairs in (both, drawn))
        expected *= len(both) / MODEL_DRAWS
        data["joint"] = {"x": edges[0], "y": edges[1], "seen": seen, "expected": expected}
    return data


def _edges(series: np.ndarray, most: int) -> np.ndarray:
    """Bins of equally many whole numbers over all but the rarest counts."""
    low, high = np.quantile(series, [0.002, 0.998]).round()
    width = (high - low) // most + 1
    return np.arange(low, high + width + 1, width) - 0.5


def _margin(seen: np.ndarray, drawn: np.ndarray) -> dict[str, np.ndarray]:
    seen = seen[np.isfinite(seen)]
    edges = _edges(seen, 50)
    tail = np.geomspace(0.5 / len(seen), 0.5, 60)
    levels = np.union1d(tail, 1 - tail)
    return {
        "edges": edges,
        "shares": np.array([np.histogram(part, edges)[0] / len(part) for part in (seen, drawn)]),
        "quantiles": np.array([np.quantile(part, levels) for part in (drawn, seen)]),
    }


def _points(model: TrawlModel, rng: np.random.Generator) -> dict[str, np.ndarray]:
    """A few hundred simulated events of the first series, and its trawl at time 0."""
    shape, rate = model.shapes[0], model.event_rate(model.common + model.own[0], [0])
    window = min(max(shape.lifetime(np.array([0.02]))[0], 40 / rate), 250 / rate)
    size = rng.poisson(1.2 * window * rate)
    time, height = window * rng.uniform(-1, 0.2, size), rng.random(size)
    ages = window * np.linspace(0, 1, 200) ** 3
    return {
        "events": np.array([time, height, model.marks(rng, size, [0])[:, 0]]),
        "caught": (time <= 0) & (height <= shape.height(np.abs(time))),
        "curve": np.array([-ages, shape.height(ages)]),
    }
