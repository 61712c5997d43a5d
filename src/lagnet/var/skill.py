"""How good forecasts are, with block-bootstrap intervals."""

from math import ceil, sqrt

import numpy as np
import pandas as pd

from lagnet.errors import InputError, check_count
from lagnet.market.weights import Weights, market_weights


def skill(
    targets: pd.DataFrame,
    forecasts: dict[str, pd.DataFrame],
    weights: Weights = None,
    horizon: int = 1,
    replicates: int = 999,
    seed: int = 0,
) -> pd.DataFrame:
    """Each model's weighted correlation and R-squared against zero, with 95% intervals.

    Both pool all assets and times. The circular bootstrap draws blocks of whole rows, as long as
    the square root of their number or four horizons, whichever is more.
    """
    check_count("replicates", replicates)
    shares, scores = market_weights(weights, targets.columns).to_numpy(), {}
    for name, table in forecasts.items():
        y, f = targets.reindex(table.index).to_numpy(), table[targets.columns].to_numpy()
        scored = ~np.isnan(y + f)
        y, f = np.where(scored, y, 0), np.where(scored, f, 0)
        products = (scored, 1.0), (y, 1), (f, 1), (y, y), (f, f), (y, f)
        by_time = np.column_stack([(a * b) @ shares for a, b in products])[scored.any(axis=1)]
        n = len(by_time)
        if n < 10 * horizon:
            raise InputError(f"Only {n} rows of the test period have a target and a forecast.")
        length = max(4 * horizon, ceil(sqrt(n)))
        running = np.vstack([np.zeros(6), by_time, by_time[:length]]).cumsum(axis=0)
        starts = np.random.default_rng(seed).integers(n, size=(replicates, round(n / length)))
        draws = np.array([(running[at + length] - running[at]).sum(axis=0) for at in starts])
        scores[name] = {"times": n}
        for measure, value in _measures(np.vstack([running[n], draws])).items():
            low, high = np.quantile(value[1:], [0.025, 0.975])
            scores[name] |= {measure: value[0], f"{measure}_low": low, f"{measure}_high": high}
    return pd.DataFrame.from_dict(scores, orient="index")


def _measures(sums: np.ndarray) -> dict[str, np.ndarray]:
    with np.errstate(divide="ignore", invalid="ignore"):
        _, y, f, yy, ff, yf = sums.T / sums[:, 0]
        correlation = (yf - y * f) / np.sqrt((yy - y * y) * (ff - f * f))
        return {"correlation": correlation, "r2": (2 * yf - ff) / yy}
