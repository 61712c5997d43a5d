"""The check that a control is more than a combination of the series that it is to explain."""

from dataclasses import replace

import numpy as np

from lagnet.errors import InputError, listing
from lagnet.regression.dependence import check_residuals
from lagnet.regression.least_squares import least_squares
from lagnet.regression.moments import lagged_moments
from lagnet.regression.ragged import filled
from lagnet.regression.sample import Sample

EXPLAINED = 0.8  # the share of a control that the series must explain before it is suspect
CANCELLED = 0.1  # and the most that is left of their own noise in the combination that does so


def check_controls(sample: Sample) -> None:
    """Refuse a control that the panel's own series determine, such as their mean.

    Holding it fixed passes each series' own lags on to all the others, which shows as edges. A wide
    panel also explains a true common factor almost exactly, but there each series' own noise adds
    up, while in a control made from the series it cancels.
    """
    spare = sample.n - len(sample.names) - len(sample.exog_names) - 1
    if not len(sample.exog_names) or spare < 10:
        return
    present = replace(filled(sample), lags=0)
    moments = lagged_moments(present)
    fit = least_squares(present, moments)
    check_residuals(fit.rss, np.diag(moments.yy), list(sample.names))
    errors = moments.yy - moments.xy.T @ fit.coefficients
    combinations = np.linalg.solve(errors + np.diag(1e-10 * fit.rss), fit.coefficients.T).T
    strength = np.vecdot(combinations, fit.coefficients)
    explained = strength / (strength + np.diag(fit.inverse))
    cancels = strength < CANCELLED * (spare / sample.n) ** 2 * (combinations**2 @ fit.rss)
    if (made := cancels & (explained > EXPLAINED)).any():
        raise InputError(
            f"The control {listing(sample.exog_names[made])} is a combination of the panel's own "
            "series at the same time, as their mean or an index of them is. Holding it fixed "
            "would make false edges. Leave it out: weighted_var allows for the market by itself."
        )
