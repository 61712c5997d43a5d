"""The first two series of counts beside their model, in arrays of bounded size, to draw."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from lagnet.trawl.fit import TrawlFit
from lagnet.trawl.model import TrawlModel

MODEL_DRAWS = 200_000


@dataclass(frozen=True)
class Histogram:
    edges: list[np.ndarray]  # for each axis
    seen: np.ndarray
    expected: np.ndarray


@dataclass(frozen=True)
class Events:
    """Simulated events of the first series, and its trawl at time 0."""

    time: np.ndarray
    height: np.ndarray
    mark: np.ndarray
    caught: np.ndarray
    curve: np.ndarray  # times and heights


@dataclass(frozen=True)
class Pictures:
    names: list[str]
    lags: int  # that the fit used
    block: int  # the steps that each row of `series` averages
    series: np.ndarray
    events: Events
    seen_correlations: np.ndarray  # lag x series x series, for lags either side of zero
    model_correlations: np.ndarray
    margins: list[Histogram]
    quantiles: list[np.ndarray]  # the model's and the data's
    joint: Histogram | None


def pictures(fit: TrawlFit, seed: int = 0) -> Pictures:
    values = fit.counts.values[:, :2]
    drawn = fit.model.draw_pairs(MODEL_DRAWS, seed)
    reach = max(fit.recipe.lags, min(100, len(values) // 10))
    lags, block = range(-reach, reach + 1), -(-len(values) // 1000)
    pairs = [(seen[np.isfinite(seen)], drawn[:, i]) for i, seen in enumerate(values.T)]
    both = values[np.isfinite(values).all(axis=1)]
    return Pictures(
        list(map(str, fit.counts.names[:2])),
        fit.recipe.lags,
        block,
        pd.DataFrame(values).groupby(np.arange(len(values)) // block).mean().to_numpy(),
        _events(fit.model, np.random.default_rng(seed)),
        np.array([fit.counts.correlation(lag)[:2, :2] for lag in lags]),
        np.array([fit.model.correlation(lag)[:2, :2] for lag in lags]),
        [_histogram(seen[:, None], model[:, None], 50) for seen, model in pairs],
        [_quantiles(seen, model) for seen, model in pairs],
        _histogram(both, drawn, 24) if values.shape[1] == 2 and len(both) else None,
    )


def _histogram(seen: np.ndarray, drawn: np.ndarray, most_bins: int) -> Histogram:
    edges = [_edges(series, most_bins) for series in seen.T]
    counted, expected = (np.histogramdd(rows, edges)[0] for rows in (seen, drawn))
    return Histogram(edges, counted, expected * len(seen) / len(drawn))


def _edges(series: np.ndarray, most: int) -> np.ndarray:
    """Bins of equally many whole numbers over all but the rarest counts."""
    low, high = np.quantile(series, [0.002, 0.998]).round()
    width = (high - low) // most + 1
    return np.arange(low, high + width + 1, width) - 0.5


def _quantiles(seen: np.ndarray, drawn: np.ndarray) -> np.ndarray:
    tail = np.geomspace(0.5 / len(seen), 0.5, 60)
    return np.array([np.quantile(part, np.union1d(tail, 1 - tail)) for part in (drawn, seen)])


def _events(model: TrawlModel, rng: np.random.Generator) -> Events:
    shape, rate = model.shapes[0], model.event_rate(model.common + model.own[0], [0])
    window = min(max(shape.lifetime(np.array([0.02]))[0], 40 / rate), 250 / rate)
    size = rng.poisson(1.2 * window * rate)
    time, height = window * rng.uniform(-1, 0.2, size), rng.random(size)
    ages = window * np.linspace(0, 1, 200) ** 3
    caught = (time <= 0) & (height <= shape.height(np.abs(time)))
    marks = model.marks(rng, size, [0])[:, 0]
    return Events(time, height, marks, caught, np.array([-ages, shape.height(ages)]))
