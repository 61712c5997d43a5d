"""The VAR by least squares, in each window."""

from collections.abc import Iterator

import numpy as np
from scipy.linalg import lapack

from lagnet.regression.dependence import DEPENDENT
from lagnet.regression.sample import Sample
from lagnet.spillovers.model import CALL, PASS, Fit, Model
from lagnet.spillovers.windows import window_moments


class LeastSquares(Model):
    title = "VAR"
    instead = "Use a larger step, or fewer series or lags."

    def fits(self, sample: Sample, spans: np.ndarray) -> Iterator[Fit | None]:
        for moments in window_moments(sample, spans):
            slopes, pivots = np.zeros(moments.xy.shape), np.zeros(moments.x_mean.shape)
            for k, (xx, xy) in enumerate(zip(moments.xx, moments.xy, strict=True)):
                factor, solution, failed = lapack.dposv(xx.T, xy, lower=True)
                if not failed:
                    slopes[k], pivots[k] = solution, factor.diagonal()
            sigmas = moments.yy - moments.xy.mT @ slopes
            sound = (pivots**2 > DEPENDENT * moments.xx.diagonal(0, 1, 2)).all(axis=1)
            sound &= (sigmas.diagonal(0, 1, 2) > DEPENDENT * moments.yy.diagonal(0, 1, 2)).all(1)
            for k, solved in enumerate(sound.tolist()):
                yield Fit(slopes[k], sigmas[k]) if solved else None

    def work(self, sample: Sample, spans: np.ndarray) -> float:
        columns, length = len(sample.regressors) + len(sample.names), np.ptp(spans[0])
        rows = min(len(spans) * length, length + np.sqrt(length) * np.ptp(spans[:, 1]))
        each = columns**3 + 3 * PASS * columns**2 + 10 * CALL
        return 150 * CALL + rows * columns * (columns + 4 * PASS) + len(spans) * each
