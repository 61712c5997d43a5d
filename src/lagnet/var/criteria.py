"""Information criteria: the logarithm of a residual variance, plus a penalty for each equation."""

from typing import Any

import numpy as np

from lagnet.regression.dependence import checked_cholesky

CRITERIA = ("aic", "bic", "hqc", "fpe")


def penalty(criterion: str, parameters: Any, n: int) -> Any:
    """What an equation with so many parameters adds. For "fpe", to the criterion's logarithm."""
    if criterion == "fpe":
        return np.log((n + parameters) / (n - parameters))
    return parameters * {"aic": 2, "bic": np.log(n), "hqc": 2 * np.log(np.log(n))}[criterion] / n


def log_determinant(covariance: np.ndarray, names: Any) -> float:
    """Of a residual covariance. If it is singular, the error names the dependent series."""
    return 2 * float(np.log(np.diag(checked_cholesky(covariance, list(names)))).sum())
