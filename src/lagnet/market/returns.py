"""Log returns."""

import numpy as np
import pandas as pd

from lagnet.market.grid import steps


def log_returns(prices: pd.DataFrame) -> pd.DataFrame:
    """Log returns, NaN where one would span a gap."""
    returns = np.log(prices.where(prices > 0)).diff()
    returns.iloc[1 + np.flatnonzero(np.diff(steps(prices.index)) != 1)] = np.nan
    return returns
