"""What the totals would be under two nulls, and how far net positions can be trusted."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from functools import cached_property, partial
from itertools import chain, islice
from math import ceil

import numpy as np
from scipy.special import stdtrit

from lagnet.errors import InputError, LeftOut
from lagnet.inference.multiple_testing import exceedance
from lagnet.progress import Progress
from lagnet.spillovers.decomposition import Measures
from lagnet.spillovers.model import CALL, PASS, SECOND
from lagnet.spillovers.penalised import Penalised
from lagnet.spillovers.problem import MOST_WORK, Estimates, Problem
from lagnet.spillovers.replicates import (
    block_length,
    resampled,
    reweighted,
    unrelated,
    without_spillovers,
)
from lagnet.spillovers.time_varying import TimeVarying
from lagnet.spillovers.windows import CACHED, cut
from lagnet.var.structural.responses import directions, total_share

NULLS = ["total", "lagged", "independent"]
REPLICATES, WINDOWS = 199, 6  # unless `replicates` is stated
TIE = 1e-9  # points within which a replicate equals the estimate
QUICK, PATIENT = 3 * SECOND, 20 * SECOND


@dataclass(frozen=True)
class Bootstrap:
    problem: Problem
    found: Estimates
    kind: str
    stated: int | None  # the replicates that the user asked for, in every window
    level: float
    seed: int

    @cached_property
    def lagged(self) -> np.ndarray:
        if self.problem.decomposition.lagged:
            return self.found.measures.lagged
        plain = self.problem.plain()
        return plain.estimate(plain.fits(), len(plain.spans)).measures.lagged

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
            partial(without_spillovers, kind=self.kind),
            lambda found: np.c_[total_share(found.tables) - found.simultaneous, found.lagged],
        )
        # Replicates give what the lags add. Their own simultaneous part is biased in short samples.
        flipped[..., 0] += self.found.measures.simultaneous[windows]
        apart = self._draw(unrelated, lambda found: total_share(found.tables)[:, None])
        draws = np.concatenate([flipped, apart], axis=2).transpose(1, 2, 0).clip(0, 100)
        total = total_share(self.found.measures.tables[windows])
        seen = np.c_[total, self.lagged[windows], total]
        ends = np.nanquantile(draws, [self.level / 2, 1 - self.level / 2], axis=2, method="weibull")
        p_values = np.vectorize(exceedance, signature="(n),()->()")(draws, seen - TIE)
        return np.stack([seen, np.nanmean(draws, axis=2), *ends, p_values], axis=2)

    def net(self) -> np.ndarray:
        """Window x series x (estimate, standard error, lower, upper)."""
        windows, count = self.plan()
        net = directions(self.found.measures.tables[windows])[2]
        if isinstance(model := self.problem.model, TimeVarying):
            draws = self._draw(reweighted, lambda found: directions(found.tables)[2])
            blocks = np.full((len(windows), 1), 2 / max(1 - model.decay, 1e-3))
        else:
            replicates = partial(resampled, kind=self.kind)
            draws = self._draw(replicates, lambda found: directions(found.tables)[2], repeats=True)
            lengths = np.ptp(self.problem.spans[windows], axis=1)
            blocks = np.array([[length / block_length(length, self.kind)] for length in lengths])
        errors = np.nanstd(draws, axis=0, ddof=1) * np.sqrt(blocks / (blocks - 1))
        reach = errors * stdtrit(1 / (1 / (blocks - 1) + 1 / (count - 1)), 1 - self.level / 2)
        return np.stack([net, errors, net - reach, net + reach], axis=2)

    def _draw(
        self,
        replicates: Callable[[Problem, int, int], Iterable[Problem]],
        statistics: Callable[[Measures], np.ndarray],
        repeats: bool = False,
    ) -> np.ndarray:
        """Replicate x window x statistic. A replicate that cannot be fitted is NaN.

        `repeats` says that a replicate may hold a row several times.
        """
        (windows, count), drawn = self.plan(), []
        windows = windows[:1] if isinstance(self.problem.model, TimeVarying) else windows
        for k in Progress(windows, "Windows"):
            part = _part(self.problem, k)
            if repeats and isinstance(part.model, Penalised):
                # Repeated rows would lie in several folds, so the penalties are not chosen again.
                part = replace(part, model=replace(part.model, penalty=self.found.penalties[k]))
            size, paths = len(part.spans), map(Problem.fits, replicates(part, self.seed, count))
            together = max(1, CACHED // (size * len(part.sample.names) ** 2))
            values = []
            try:
                for done in Progress(range(0, count, together), "Replicates"):
                    number = min(together, count - done)
                    fits = chain.from_iterable(islice(paths, number))
                    values.append(statistics(part.estimate(fits, number * size).measures))
            except InputError as error:
                raise LeftOut(f"There are no bands or intervals. In a replicate: {error}") from None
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


def _part(problem: Problem, window: int) -> Problem:
    """What one replicate refits: one window, or the whole filter."""
    problem = problem.plain()
    if isinstance(problem.model, TimeVarying):
        return problem
    sample = cut(problem.sample, *problem.spans[window])
    return replace(problem, sample=sample, spans=np.array([[0, sample.n]]))


def _replicate_work(problem: Problem) -> float:
    """Roughly how many operations one replicate of all three kinds takes, in one window."""
    part = _part(problem, -1)
    return 3 * part.work() + 30 * PASS * part.sample.values.size + 200 * CALL
