"""Row weights from past market volatility, which stop a few turbulent rows from choosing links."""

import numpy as np
import pandas as pd

HALF_LIVES = (2, 12, 72)  # in rows


def volatility_weights(errors: np.ndarray) -> np.ndarray | None:
    """One over a forecast of the variance that all series share, or None if it is not worth having.

    The forecast mixes a constant with earlier rows' mean square and squared mean. The weights have
    a geometric mean of 1, so weighted and unweighted criteria are likelihoods of the same data.
    """
    scaled = errors / np.abs(errors).mean(axis=0)
    size, market = (scaled**2).mean(axis=1), scaled.mean(axis=1) ** 2
    recent = [pd.Series(size).ewm(halflife=rows).mean() for rows in HALF_LIVES]
    known = np.column_stack([np.ones(len(size)), market, size, *recent])
    past = np.vstack([known.mean(axis=0), known[:-1]])
    shares = np.full(past.shape[1], 1 / past.shape[1])
    for _ in range(100):  # multiplicative steps to the Gaussian likelihood's non-negative maximum
        weights = 1 / (past @ shares)
        shares *= ((size * weights**2) @ past) / (weights @ past)
    weights /= np.exp(np.log(weights).mean())
    # Judged by BIC as if for one series, since the series move together.
    gain = len(size) * np.log(size.sum() / (size @ weights))
    return weights if gain > (len(shares) - 1) * np.log(len(size)) else None
