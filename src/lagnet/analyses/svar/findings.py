"""The numbers and tables of the structural VARs."""

from typing import Any

import numpy as np
import pandas as pd

from lagnet.analyses.svar.analysis import Example, Leaders, Model, Structural
from lagnet.inference.rank_correlation import spearman
from lagnet.report.findings import Findings, Table

EXAMPLE = {
    "row": "Row",
    "column": "Column",
    "true_a": "True\nA",
    "a": "A-model\nestimate",
    "a_error": "A-model\nstd. error",
    "true_b": "True\nB",
    "b": "B-model\nestimate",
    "b_error": "B-model\nstd. error",
}
ERRORS = {
    "robust": "The standard errors come from a jackknife of long blocks. They allow for heavy "
    "tails and changing volatility, and are scaled so that 1.96 of them give a 95% interval.",
    "classical": "The standard errors assume normal shocks of constant variance.",
}


def findings(found: Structural) -> Findings:
    leaders = found.leaders
    numbers = _inference(leaders) | _model(leaders) | _responses(leaders) | _connectedness(found)
    estimates = _printable(leaders.estimates)
    tables = {
        "svar_estimates": Table(
            estimates.set_axis(["Entry", "Estimate", "Standard error"], axis=1),
            "The leading coins' structural model. B is in units of log return. "
            + ERRORS[leaders.errors],
            most_rows=15,
        ),
        "svar_connectedness": _spillovers(leaders),
    }
    if found.example:
        numbers |= {f"example_{key}": value for key, value in _example(found.example).items()}
        tables["svar_example"] = Table(
            _printable(found.example.entries).rename(columns=EXAMPLE),
            "The tutorial's example, on simulated data: the free entries of A and of B.",
            dict.fromkeys(EXAMPLE.values(), 3),
        )
    return Findings(numbers, tables)


def _printable(table: pd.DataFrame) -> pd.DataFrame:
    return table.astype(object).where(table.notna(), "withheld")


def _inference(model: Model) -> dict[str, Any]:
    statistic, df, p = model.test or [np.nan] * 3
    return {
        "observations": model.observations,
        "robust": model.errors == "robust",
        "overidentified": model.test is not None,
        "tested": not np.isnan(p),
        "lr": statistic,
        "df": df,
        "p": p,
        "rejected": p < 0.05,
        "some_withheld": bool(model.withheld),
        "withheld": model.withheld,
    }


def _example(example: Example) -> dict[str, Any]:
    _, lower, upper = example.responses.banded
    inside = ((lower <= example.truth) & (example.truth <= upper))[lower < upper]
    covered = inside.mean() if len(inside) else np.nan
    return _inference(example) | {"banded": len(inside) > 0, "covered_share": covered}


def _model(leaders: Leaders) -> dict[str, Any]:
    settings, names = leaders.settings, leaders.responses.names
    return {
        "coins": ", ".join(names),
        "first": names[0],
        "pair": len(names) == 2,
        "named": bool(settings.coins),
        "sizes_known": leaders.capitalisations_known,
        "lags": settings.lags,
        "steps": settings.steps,
        "draws": settings.draws,
        "block": leaders.block,
        "long_run": settings.long_run,
        "cholesky": not (settings.A or settings.B or settings.long_run),
        "failed": leaders.responses.failed,
        "any_failed": leaders.responses.failed > 0,
    }


def _responses(leaders: Leaders) -> dict[str, Any]:
    values, *band = leaders.responses.banded
    others = ~np.eye(values.shape[1], dtype=bool)
    lower, upper = (end[1 : 1 + leaders.settings.lags, others] for end in band)
    in_model, by_ordering = leaders.shares_of_others()
    return {
        "own_impact": 100 * values[0, 0, 0],
        "least_impact": 100 * values[0, 1:, 0].min(),
        "most_impact": 100 * values[0, 1:, 0].max(),
        "largest_later": 100 * np.abs(values[1:, 1:, 0]).max(),
        "at_once_share": (values[0] ** 2).sum() / (values**2).sum(),
        "banded": np.isfinite(lower).any(),
        "pairs": np.isfinite(lower).sum(),
        "clear_pairs": ((lower > 0) | (upper < 0)).sum(),
        "orderings": len(by_ordering),
        "first_share": in_model[0],
        "first_least_share": by_ordering[:, 0].min(),
        "first_most_share": by_ordering[:, 0].max(),
        "ordering_matters": np.ptp(by_ordering, axis=0).max() > 0.1,
    }


def _connectedness(found: Structural) -> dict[str, Any]:
    numbers: dict[str, Any] = {"market_coins": len(found.sent)}
    for name, tables in (
        ("connectedness", found.leaders.connectedness),
        ("market", found.leaders.market),
    ):
        totals = [table.at["to others", "from others"] for table in tables.values()]
        numbers[f"{name}_at_once_share"], numbers[f"{name}_share"] = totals
    for errors, degrees in found.degrees.items():
        sent = found.sent.to_numpy().round(10)  # so that rounding errors do not break ties
        numbers[f"{errors}_rho"], numbers[f"{errors}_p"] = spearman(sent, degrees)
    rho, p = numbers["classical_rho"], numbers["classical_p"]
    return numbers | {"comparable": not np.isnan(rho), "related": p < 0.05, "agree": rho > 0}


def _spillovers(leaders: Leaders) -> Table:
    steps, names = leaders.settings.steps, leaders.responses.names
    table = (100 * leaders.connectedness[steps]).set_axis([*names, "From\nothers"], axis=1)
    table.insert(0, "Variance\nof", [*names, "To others", "Net"], allow_duplicates=True)
    return Table(
        table,
        f"Connectedness over {steps} bars, in per cent: the share of each row's variance that "
        "comes from each column. The last entry of the row 'To others' is total connectedness.",
        dict.fromkeys(table, 1),
    )
