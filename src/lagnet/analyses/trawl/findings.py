"""The numbers and tables of a trawl fit, with time in steps.

Fitted values are rounded, since an optimiser's last digits differ between machines.
"""

from typing import Any

import pandas as pd

from lagnet.analyses.trawl.analysis import CLOSE, Trawls
from lagnet.errors import LeftOut
from lagnet.report.findings import Findings, Table
from lagnet.trawl.fit import TrawlFit

DEPENDENCE = {
    "independent": "independent factors",
    "common": "one common factor",
    "common_plus_own": "a common factor and a factor of each series' own",
}


def findings(found: Trawls) -> Findings:
    numbers = _source(found) | _fit(found) | _dependence(found) | _skill(found.scores)
    tables = {
        "trawl_summary": _summary(found.counts),
        "trawl_choice": _choice(found.fits),
        "trawl_parameters": _parameters(found.intervals),
    }
    if not isinstance(found.scores, LeftOut):
        tables["trawl_forecasts"] = _forecasts(found.scores)
    return Findings(numbers, tables)


def _source(found: Trawls) -> dict[str, Any]:
    settings, names, messages = found.settings, found.counts.columns, bool(found.settings.messages)
    return {
        "panel": not (settings.counts or messages),
        "messages": messages,
        "quantile_share": settings.quantile,
        "start": settings.start * messages,
        "end": settings.end * messages,
        "seconds": settings.seconds * messages,
        "offered": found.offered,
        "rows": len(found.counts.dropna(how="all")),
        "series": len(names),
        "subset": len(names) < found.offered,
        "several": len(names) > 1,
        "first": names[0],
        "second": names[:2][-1],
    }


def _fit(found: Trawls) -> dict[str, Any]:
    settings, fit, intervals = found.settings, found.fits[0], found.intervals
    shape, acf = fit.model.shapes[0], fit.counts.acf(settings.lags)[0]
    reasons = intervals["withheld"][intervals["withheld"] != ""].unique()
    return {
        "negbin": settings.marginal == "negbin",
        "dependence": DEPENDENCE[settings.dependence],
        "pairwise": settings.method == "pairwise",
        "lags": settings.lags,
        "chosen": len(found.fits) > 1,
        "shape": shape.label,
        "acf_first": acf[0],
        "acf_last": acf[-1],
        "model_acf_first": round(shape.acf(1), 3),
        "model_acf_last": round(shape.acf(settings.lags), 3),
        "draws": settings.draws,
        "fitted_draws": intervals["draws"].iloc[0],
        "some_failed": intervals["draws"].iloc[0] < settings.draws,
        "some_withheld": len(reasons) > 0,
        "withheld": " ".join(reasons),
    }


def _dependence(found: Trawls) -> dict[str, Any]:
    fit, pair = found.fits[0], (0, min(found.counts.shape[1] - 1, 1))
    seen, fitted = fit.counts.correlation()[pair], fit.correlation().iloc[pair]
    two_stage, highest = found.two_stage.correlation().iloc[pair], fit.marginal_ceiling.iloc[pair]
    return {
        "correlation": seen,
        "model_correlation": round(fitted, 3),
        "two_stage_correlation": round(two_stage, 3),
        "mended": fitted - two_stage > 0.01,
        "ceiling": round(fit.ceiling.iloc[pair], 3),
        "marginal_ceiling": round(highest, 3),
        "binds": fit.binds,
        "close": abs(seen - fitted) <= CLOSE,
        "misfit": found.misfit,
        "beyond_model": seen - highest > CLOSE,
    }


def _skill(scores: pd.DataFrame | LeftOut) -> dict[str, Any]:
    if isinstance(scores, LeftOut):
        return {"scored": False, "unscored": str(scores)}
    next_step = scores[scores.horizon == 1]
    gain = 1 - (next_step.ranked_score / next_step.marginal_ranked_score).mean()
    return {
        "scored": True,
        "unscored": "",
        "gain_share": round(gain, 3),
        "gains": gain > 0.01,
        "log_gains": (next_step.marginal_log_score - next_step.log_score).mean() > 0,
    }


def _summary(counts: pd.DataFrame) -> Table:
    table = counts.describe().T.assign(variance=counts.var())
    names = {"min": "Minimum", "25%": "Lower\nquartile", "50%": "Median", "mean": "Mean"}
    names |= {"75%": "Upper\nquartile", "max": "Maximum", "variance": "Variance"}
    table = table[list(names)].astype({"min": int, "max": int})
    return Table(table.rename(columns=names).reset_index(names="Series"), "The counts per step.")


def _choice(fits: list[TrawlFit]) -> Table:
    rows, caption = [], "The trawls that were fitted, best first."
    for fit in fits:
        row = {
            "Trawl": fit.model.shapes[0].label,
            "BIC above\nthe best": round(fit.bic - fits[0].bic, 1),
            "Squared error in\nautocorrelations": fit.misfit,
        }
        if several := len(fit.counts.names) > 1:
            row["Correlation"] = fit.correlation().iloc[0, 1]
            row |= {"Ceiling": fit.ceiling.iloc[0, 1], "Binds": fit.binds}
        rows.append(row)
    caption += (
        several * " The correlation and its ceiling are the model's, for the first two series."
    )
    return Table(pd.DataFrame(rows).round(4), caption, {"BIC above\nthe best": 1})


def _parameters(intervals: pd.DataFrame) -> Table:
    table = intervals[["estimate", "lower", "upper"]].map(lambda value: float(f"{value:.3g}"))
    table = table.round(9).astype(object).where(table.notna(), "withheld")
    return Table(
        table.reset_index().rename(columns=str.capitalize),
        "Estimates with 95% bootstrap intervals, with time in steps. The variance is the mean "
        "times one plus the dispersion. The rows own and common are the factors' intensities, and "
        "acf_1 is the autocorrelation at one step. The other rows of a series shape its trawl.",
    )


def _forecasts(scores: pd.DataFrame) -> Table:
    headings = {name: name.capitalize().replace("_", "\n", 1).replace("_", " ") for name in scores}
    return Table(
        scores.round(3).rename(columns=headings),
        "Mean scores of forecasts in the last quarter of the rows, for the model and for its "
        "marginal law alone. The horizon is in steps. Lower is better.",
    )
