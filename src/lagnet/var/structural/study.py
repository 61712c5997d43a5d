"""A worked example whose truth is known."""

import numpy as np
import pandas as pd

from lagnet.errors import MOST_SIMULATED, check_count
from lagnet.panel.recursions import propagate

# The process of the tutorial "An Introduction to Structural Vector Autoregression (SVAR)".
TUTORIAL_LAG = np.array([[0.3, 0.12, 0.69], [0, 0.3, 0.48], [0.24, 0.24, 0.3]])
TUTORIAL_IMPACT = np.array([[1, 0, 0], [-0.14, 1, 0], [-0.06, 0.39, 1]])


def tutorial_series(seed: int, length: int = 500) -> pd.DataFrame:
    """Three simulated series that follow `TUTORIAL_LAG` and `TUTORIAL_IMPACT`."""
    check_count("length", length, most=MOST_SIMULATED // 3)
    series = np.random.default_rng(seed).standard_normal((length + 1, 3))
    series[1:] = series[1:] @ TUTORIAL_IMPACT.T
    return pd.DataFrame(propagate(series, TUTORIAL_LAG.T[None]), columns=["S1", "S2", "S3"])
