"""Each series' autoregression on its own lags, with the constant and the controls taken out."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from lagnet.regression.dependence import (
    DEPENDENT,
    check_residuals,
    check_varies,
    checked_cholesky,
    checked_inverse,
)
from lagnet.regression.moments import Moments
from lagnet.regression.sample import Sample


@dataclass(frozen=True)
class OwnLags:
    """Moments net of the controls, with axes lag(s), then source, then target."""

    sample: Sample
    moments: Moments
    exog_inverse: np.ndarray
    xx: np.ndarray
    xy: np.ndarray
    yy: np.ndarray
    gram: np.ndarray  # lag x lag x series: a series' lags with each other
    inverse: np.ndarray
    coefficients: np.ndarray  # lag x series
    rss: np.ndarray

    def chunks(self) -> Iterator[tuple[np.ndarray, np.ndarray, np.ndarray]]:
        """Pieces of the lags and the responses net of the controls, and the controls' leverage.

        Their axes are lag x series x time, series x time, and time.
        """
        moments, size = self.moments, self.sample.lags * len(self.yy)
        for _, x, y in self.sample.chunks():
            x -= moments.x_mean
            y -= moments.y_mean
            past, exog = x[:, :size], x[:, size:]
            influence = exog @ self.exog_inverse
            if exog.size:
                past -= influence @ moments.xx[size:, :size]
                y -= influence @ moments.xy[size:]
            leverage = 1 / moments.n + (influence * exog).sum(axis=1)
            yield past.T.reshape(self.sample.lags, -1, len(y)), y.T, leverage

    def residuals(self, past: np.ndarray, present: np.ndarray) -> np.ndarray:
        return present - np.einsum("ajt,aj->jt", past, self.coefficients)


def own_lags(sample: Sample, moments: Moments) -> OwnLags:
    lags, names = sample.lags, list(sample.names)
    size = lags * len(names)
    xx, xy, total = moments.xx[:size, :size], moments.xy[:size], np.diag(moments.yy)
    check_varies(np.r_[total, np.diag(xx)], names * (lags + 1))
    exog_inverse = checked_inverse(moments.xx[size:, size:], list(sample.exog_names))
    yy = total
    if len(exog_inverse):
        on_x, on_y = moments.xx[size:, :size], moments.xy[size:]
        xx = xx - on_x.T @ exog_inverse @ on_x
        xy = xy - on_x.T @ exog_inverse @ on_y
        yy = total - ((exog_inverse @ on_y) * on_y).sum(axis=0)
    xx = xx.reshape(lags, len(names), lags, len(names)).transpose(0, 2, 1, 3)
    xy = xy.reshape(lags, len(names), len(names))
    gram, score = np.einsum("abjj->abj", xx), np.einsum("ajj->aj", xy)
    weak = np.linalg.eigvalsh(gram.T)[:, 0] < DEPENDENT * np.diag(moments.xx)[: len(names)]
    for series in np.flatnonzero(weak):
        columns = np.r_[size : len(moments.xx), series : size : len(names)]
        regressors = [sample.regressors[k] for k in columns]
        checked_cholesky(moments.xx[np.ix_(columns, columns)], regressors)
    inverse = np.linalg.inv(gram.T).T
    coefficients = np.einsum("abj,bj->aj", inverse, score)
    rss = yy - (coefficients * score).sum(axis=0)
    check_residuals(rss, total, names)
    moments = replace(moments, yy=np.empty(0))  # frees a large matrix that nothing here needs
    return OwnLags(sample, moments, exog_inverse, xx, xy, yy, gram, inverse, coefficients, rss)
