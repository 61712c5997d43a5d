"""What the totals would be under two nulls, and how far net positions can be trusted."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import chain
from math import ceil

import numpy as np
import pandas as pd
from scipy.special import stdtrit

from lagnet.errors import InputError, LeftOut
from lagnet.inference.bootstrap import wild_bootstrap
from lagnet.inference.multiple_testing import exceedance
from lagnet.regression.sample import Sample, make_sample
from lagnet.spillovers.decomposition import Measures
from lagnet.spillovers.model import CALL, PASS, SECOND
from lagnet.spillovers.penalised import Penalised
from lagnet.spillovers.problem import MOST_WORK, Estimates, Problem
from lagnet.spillovers.time_varying import TimeVarying
from lagnet.spillovers.windows import cut
from lagnet.var.structural.responses import directions, total_share

KINDS = ("auto", "returns", "volatilities")
NULLS = ["total", "lagged", "independent"]
REPLICATES, WINDOWS = 199, 8  # unless `replicates` is stated
QUICK, PATIENT = 3 * SECOND, 30 * SECOND
MEMORY = 22  # own lags that a volatility keeps under the null: a month of trading days


@np.errstate(invalid="ignore")  # a constant series is refused later
def kind_of(sample: Sample) -> str:
    """Series with a clear memory of their own are taken for volatilities."""
    now, before = (sample.values[sample.rows - lag] for lag in (0, 1))
    positive = (now > 0).all(axis=0)
    now, before = now - now.mean(axis=0), before - before.mean(axis=0)
    memory = (now * before).sum(axis=0) / np.sqrt((now**2).sum(axis=0) * (before**2).sum(axis=0))
    if np.mean(positive & (memory > 0.99)) > 0.5:
        raise InputError(
            "The data look like prices: they are positive and barely move from row to row. Pass "
            "lagnet.log_returns(prices) or lagnet.log_volatility(prices). If they are not prices, "
            'state kind="volatilities".'
        )
    return "volatilities" if (memory > 0.1 + 3 / np.sqrt(sample.n)).any() else "returns"


def without_spillovers(sample: Sample, kind: str, seed: int, count: int) -> Iterator[Sample]:
    """Each series' own autoregression, driven by its errors with one random sign a row."""
    if kind == "returns":
        yield from wild_bootstrap(sample, seed, range(count))
        return
    complete = np.isfinite(sample.values).all(axis=1)
    lags = max(sample.lags, min(MEMORY, sample.n // 10))
    joined = make_sample(pd.DataFrame(sample.values[complete], columns=sample.names), lags)
    for replicate in wild_bootstrap(joined, seed, range(count)):
        values = sample.values.copy()
        values[complete] = replicate.values
        yield replace(sample, values=values)


def unrelated(sample: Sample, seed: int, count: int) -> Iterator[Sample]:
    """Each series moved round a circle of time by its own amount, which keeps all its memory."""
    complete = np.flatnonzero(np.isfinite(sample.values).all(axis=1))
    (length, width), rng = (len(complete), len(sample.names)), np.random.default_rng([seed, 1, 1])
    twice = np.tile(sample.values[complete].T, 2)
    turned = np.lib.stride_tricks.sliding_window_view(twice, length, axis=1)
    for _ in range(count):
        # Evenly spaced turns: two series that were turned alike would stay related.
        shifts = (
            np.sort(rng.integers(length // 2, size=width)) + np.arange(width) * length // 2 // width
        )
        values = np.full(sample.values.shape, np.nan)
        values[complete] = turned[np.arange(width), rng.permutation(shifts)].T
        yield replace(sample, values=values)


def block_length(equations: int) -> int:
    return ceil(equations**0.5)


def resampled(sample: Sample, seed: int, count: int) -> Iterator[Sample]:
    """Blocks of equations, each with its own lags, drawn from a circle of time."""
    block, rng = block_length(sample.n), np.random.default_rng([seed, 1, 2])
    for _ in range(count):
        starts = rng.integers(sample.n, size=(ceil(sample.n / block), 1))
        yield sample.subset((starts + np.arange(block)).ravel()[: sample.n] % sample.n)


@dataclass(frozen=True)
class Bootstrap:
    problem: Problem
    found: Estimates
    kind: str
    stated: int | None  # the replicates that the user asked for, in every window
    level: float
    seed: int

    def plan(self) -> tuple[np.ndarray, int]:
        """The windows that get bands, and the replicates for each."""
        everywhere, least = np.arange(len(self.problem.spans)), ceil(2 / self.level - 1e-9) - 1
        if self.stated == 0:
            raise LeftOut("No null band or interval was asked for: replicates is 0.")
        if self.stated:
            return everywhere, self.stated
        each = _replicate_work(self.problem)
        if least * each > PATIENT:
            raise LeftOut(
                "Null bands and intervals take long at this size, so they are on request: "
                f"state replicates={least} or more."
            )
        count = max(least, min(REPLICATES, int(QUICK / each)))
        if isinstance(self.problem.model, TimeVarying):
            return everywhere, count
        return self.problem.spread(int(np.clip(QUICK / (count * each), 1, WINDOWS))), count

    def null(self) -> np.ndarray:
        """Window x null x (estimate, mean, lower, upper, p-value)."""
        windows, _ = self.plan()
        flipped = self._draw(
            lambda sample, *draws: without_spillovers(sample, self.kind, *draws),
            lambda found: np.c_[total_share(found.tables), found.lagged],
        )
        apart = self._draw(unrelated, lambda found: total_share(found.tables)[:, None])
        draws = np.concatenate([flipped, apart], axis=2).transpose(1, 2, 0)
        total = total_share(self.found.measures.tables[windows])
        seen = np.c_[total, self.found.measures.lagged[windows], total]
        ends = np.nanquantile(draws, [self.level / 2, 1 - self.level / 2], axis=2, method="weibull")
        p_values = np.vectorize(exceedance, signature="(n),()->()")(draws, seen - 1e-9)
        return np.stack([seen, np.nanmean(draws, axis=2), *ends, p_values], axis=2)

    def net(self) -> np.ndarray:
        """Window x series x (estimate, standard error, lower, upper)."""
        if isinstance(self.problem.model, TimeVarying):
            raise LeftOut(
                "The time-varying model has no intervals for net positions, since resampling "
                "would undo the order of time. A window of the VAR has them."
            )
        windows, count = self.plan()
        net = directions(self.found.measures.tables[windows])[2]
        draws = self._draw(resampled, lambda found: directions(found.tables)[2])
        blocks = np.array([[n / block_length(n)] for n in np.ptp(self.problem.spans[windows], 1)])
        errors = np.nanstd(draws, axis=0, ddof=1) * np.sqrt(blocks / (blocks - 1))
        reach = errors * stdtrit(1 / (1 / (blocks - 1) + 1 / (count - 1)), 1 - self.level / 2)
        return np.stack([net, errors, net - reach, net + reach], axis=2)

    def _draw(
        self,
        samples: Callable[[Sample, int, int], Iterable[Sample]],
        statistics: Callable[[Measures], np.ndarray],
    ) -> np.ndarray:
        """Replicate x window x statistic. A replicate that cannot be fitted is NaN."""
        (windows, count), drawn = self.plan(), []
        for k in windows[:1] if isinstance(self.problem.model, TimeVarying) else windows:
            part = _part(self.problem, k, self.found.penalties[k])
            fits = (
                part.model.fits(one, part.spans) for one in samples(part.sample, self.seed, count)
            )
            size = len(part.spans)
            batches = (
                [(chain.from_iterable(fits), count)]
                if size == 1
                else ((path, size) for path in fits)
            )
            values = [statistics(part.estimate(*batch).measures) for batch in batches]
            drawn.append(np.concatenate(values).reshape(count, size, -1))
        draws = np.concatenate(drawn, axis=1)
        if np.isfinite(draws).mean(axis=0).min() < 0.5:
            raise LeftOut(
                "There are no bands or intervals, since most replicates cannot be fitted: a series "
                "is nearly constant, or the observations are too few."
            )
        return draws


def check_effort(problem: Problem, replicates: int) -> None:
    """Refuse replicates for every window that would not finish."""
    windows = 1 if isinstance(problem.model, TimeVarying) else len(problem.spans)
    if (most := int(MOST_WORK / (windows * _replicate_work(problem)))) < replicates:
        raise InputError(
            f"replicates is {replicates:,}, but at this size the limit is {most:,}. Use a larger "
            "step or fewer series, or leave replicates out."
        )


def _part(problem: Problem, window: int, penalties: np.ndarray | float) -> Problem:
    """What one replicate refits: a window with the penalties that it chose, or the whole filter."""
    problem = replace(problem, decomposition=replace(problem.decomposition, cuts=()))
    if isinstance(model := problem.model, TimeVarying):
        return problem
    if isinstance(model, Penalised):
        model = replace(model, penalty=penalties)
    sample = cut(problem.sample, *problem.spans[window])
    return replace(problem, sample=sample, spans=np.array([[0, sample.n]]), model=model)


def _replicate_work(problem: Problem) -> float:
    """Roughly how many operations one replicate of all three kinds takes, in one window."""
    part = _part(problem, -1, 1.0)
    return 3 * part.work() + 30 * PASS * part.sample.values.size + 200 * CALL
