"""Connectedness beside its peers: `pip install diebold-yilmaz scikit-learn` to time those two.

The other peers' seconds were recorded on another machine. They are scaled by the time that
diebold-yilmaz takes here over the time that it took there.
"""

import warnings
from functools import partial
from importlib.util import find_spec

import pandas as pd
from harness import SHARED, Row, megabytes, panel, real_returns, seconds

import lagnet

RECORDED = {  # the fastest peer, its seconds at the three sizes, and the target
    "Rolling": ("diebold-yilmaz", (2.5, 2.3, 4.9), "15"),
    "Rolling bands": ("pyconnectedness", (33, 31, 28), "5"),
    "Rolling quantile 0.05": ("R's ConnectednessApproach", (22, 154, 927), "15"),
}
OPTIONS = {}, {"bands": [7, 30]}, {"model": "quantile", "quantile": 0.05}
TIME_VARYING, GLMNET = {4: 4.3, 10: 7.9, 20: 30}, {100: 35, 171: 104}
PART = 100  # windows on which the peer is timed


def diebold_yilmaz_seconds(data, lags, window):
    import diebold_yilmaz as peer

    values = data.to_numpy().copy()

    def work():
        for start in range(PART):
            responses, sigma, _ = peer.fit_var(values[start : start + window], lags, horizon=10)
            peer.connectedness(responses, sigma, 10)

    return seconds(work) * (len(values) - window + 1) / PART


def scikit_learn_seconds(data, equations=2):
    """The same folds and the same grid, on a few equations."""
    from sklearn.linear_model import LassoCV

    x, y = data.to_numpy()[:-1], data.to_numpy()[1:]
    x, model = (x - x.mean(axis=0)) / x.std(axis=0), LassoCV(alphas=50, cv=10)
    work = seconds(lambda: [model.fit(x, y[:, k]) for k in range(equations)], 1)
    return work * data.shape[1] / equations


def rows():
    warnings.simplefilter("ignore")
    returns = real_returns()[1]
    returns = returns.loc[:, returns.count() > 0.99 * returns.count().max()]
    returns = returns.dropna().reset_index(drop=True)
    file = SHARED / "reference/connectedness/dy2012_input.csv"
    small = pd.read_csv(file, index_col=0, parse_dates=True) if file.exists() else panel(4, 2771)
    sizes = (small, 4, 200), (returns.iloc[:2000, :20], 1, 200), (returns.iloc[:2000, :50], 1, 500)
    there = RECORDED["Rolling"][1]
    here = (
        [diebold_yilmaz_seconds(*size) for size in sizes] if find_spec("diebold_yilmaz") else there
    )
    scale = sum(here) / sum(there)
    recorded = f"as recorded, times {scale:.2f}"

    for (task, (peer, times, target)), options in zip(RECORDED.items(), OPTIONS, strict=True):
        beside = here is not there and not options
        times = here if beside else [scale * time for time in times]
        for (data, lags, window), theirs in zip(sizes, times, strict=True):
            work = partial(lagnet.connectedness, data, lags, window=window, **options)
            label = f"{task}, {data.shape[1]} series, window {window}"
            against = peer if beside else f"{peer}, {recorded}"
            yield Row(label, seconds(work, 1 if options else 3), against, theirs, target)
    for width, theirs in TIME_VARYING.items():
        # The peer filters all 2,000 rows, so the training rows come on top.
        data = returns.iloc[:2200, :width]
        work = partial(lagnet.connectedness, data, model="tvp", training=200)
        label, against = f"Time-varying, {width} series", f"R's ConnectednessApproach, {recorded}"
        yield Row(label, seconds(work), against, scale * theirs, "40", megabytes=megabytes(work))
    for width, theirs in GLMNET.items():
        data = returns.iloc[:, :width]
        ours = seconds(partial(lagnet.connectedness, data, model="lasso"), 1)
        label = f"Lasso with 10 folds, {data.shape[1]} series"
        yield Row(label, ours, f"R's glmnet, {recorded}", scale * theirs, "5")
        if find_spec("sklearn"):
            yield Row(label, ours, "scikit-learn", scikit_learn_seconds(data), "5")
