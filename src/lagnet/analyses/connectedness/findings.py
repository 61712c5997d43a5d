"""The stage's numbers and tables. Shares are fractions, and points are points of per cent."""

from contextlib import suppress
from typing import Any

import numpy as np
import pandas as pd

from lagnet.analyses.connectedness.analysis import Spillovers
from lagnet.errors import LeftOut, listing
from lagnet.report.findings import Findings, Table
from lagnet.spillovers.result import Connectedness
from lagnet.var.structural.responses import connectedness

MOST_COLUMNS = 10  # of the table that a page can print
NULL_ROWS = {
    "total": ("Total", "No lagged spillovers"),
    "lagged": ("Lagged part", "No lagged spillovers"),
    "independent": ("Total", "Unrelated series"),
}


def findings(found: Spillovers) -> Findings:
    whole, settings = found.whole, found.settings
    numbers = {
        "coins": len(whole.names),
        "names": listing(whole.names),
        "series": settings.series,
        "step": found.step,
        "lags": settings.lags,
        "horizon": settings.horizon,
        **_whole(whole),
    }
    for name in "rolling", "frequencies", "quantiles", "volatilities":
        numbers[f"has_{name}"] = not isinstance(part := getattr(found, name), LeftOut)
        if isinstance(part, LeftOut):
            numbers[f"{name}_reason"] = str(part)
    wholes = {whole.kind: whole}
    if isinstance(found.rolling, Connectedness):
        numbers |= _rolling(found.rolling)
    if isinstance(found.frequencies, Connectedness):
        numbers |= _frequencies(found.frequencies)
    if isinstance(found.quantiles, pd.DataFrame):
        numbers |= _quantiles(found.quantiles)
    if isinstance(found.volatilities, Connectedness):
        wholes["volatilities"] = found.volatilities
        numbers |= {f"volatility_{key}": value for key, value in _whole(found.volatilities).items()}
    tables = {"connectedness_table": _table(whole), "connectedness_net_positions": _net(whole)}
    with suppress(LeftOut):
        tables["connectedness_nulls"] = _nulls(wholes)
    return Findings(numbers, tables)


def _whole(whole: Connectedness) -> dict[str, Any]:
    net = whole.net
    numbers = {
        "observations": whole.observations,
        "total_share": whole.total / 100,
        "corrected_share": whole.corrected_total / 100,
        "simultaneous_share": whole.simultaneous / 100,
        "lagged_share": whole.lagged / 100,
        "added_by_lags_points": whole.total - whole.simultaneous,
        "mostly_simultaneous": whole.simultaneous > 0.9 * whole.total,
        "sender": str(net.idxmax()),
        "sender_points": net.max(),
        "receiver": str(net.idxmin()),
        "receiver_points": -net.min(),
        "has_null": False,
    }
    with suppress(LeftOut):
        null, intervals = whole.null, whole.net_intervals
        for name, row in null.iterrows():
            numbers |= {f"{name}_null_{end}_share": row[end] / 100 for end in ("lower", "upper")}
            numbers[f"{name}_p"] = row.p_value
        numbers |= {
            "has_null": True,
            "replicates": whole.replicates,
            "lags_matter": null.p_value["lagged"] <= whole.level,
            "total_beyond_null": null.p_value["total"] <= whole.level,
            "related": null.p_value["independent"] <= whole.level,
            "clear_senders": (intervals.lower > 0).sum(),
            "clear_receivers": (intervals.upper < 0).sum(),
        }
    return numbers


def _rolling(path: Connectedness) -> dict[str, Any]:
    total = path.total
    numbers = {
        "window": path.window,
        "windows": len(total),
        "windows_left_out": len(path.left_out),
        "rolling_mean_share": total.mean() / 100,
        "rolling_least_share": total.min() / 100,
        "rolling_least_date": str(total.idxmin())[:10],
        "rolling_greatest_share": total.max() / 100,
        "rolling_greatest_date": str(total.idxmax())[:10],
        "rolling_simultaneous_share": path.simultaneous.mean() / 100,
        "rolling_lagged_share": path.lagged.mean() / 100,
        "tested_windows": 0,
    }
    with suppress(LeftOut):
        lagged, unrelated = (path.null.xs(name, level=1) for name in ("lagged", "independent"))
        numbers |= {
            "tested_windows": len(lagged),
            "windows_where_lags_matter": (lagged.p_value <= path.level).sum(),
            "rolling_lagged_null_share": lagged["mean"].mean() / 100,
            "rolling_independent_null_share": unrelated["mean"].mean() / 100,
        }
    return numbers


def _frequencies(path: Connectedness) -> dict[str, Any]:
    parts, within, numbers = path.bands.mean() / 100, path.within_bands.mean() / 100, {}
    for name, band in ("short", parts.index[0]), ("long", parts.index[-1]):
        numbers[f"{name}_band"], numbers[f"{name}_band_share"] = band, parts[band]
        numbers[f"{name}_band_within_share"] = within[band]
    return numbers


def _quantiles(totals: pd.DataFrame) -> dict[str, Any]:
    means, numbers = totals.mean() / 100, {"quantile_windows": len(totals)}
    middle = np.abs(means.index - 0.5).argmin()
    for name, place in ("low", 0), ("middle", middle), ("high", -1):
        numbers[f"{name}_quantile"] = means.index[place]
        numbers[f"{name}_quantile_share"] = means.iloc[place]
    return numbers


def _table(whole: Connectedness) -> Table:
    names = whole.names.map(str)
    table = connectedness(whole.table.to_numpy(), names).set_axis([*names, "From\nothers"], axis=1)
    cut = ""
    if len(names) > MOST_COLUMNS:
        table = table.iloc[np.r_[:MOST_COLUMNS, -2, -1], np.r_[:MOST_COLUMNS, -1]]
        cut = f" The first {MOST_COLUMNS} coins are shown, and the margins count all {len(names)}."
    decimals = dict.fromkeys(table, 1)
    table.insert(0, "Variance\nof", [*table.index[:-2], "To others", "Net"], allow_duplicates=True)
    return Table(
        table,
        f"Connectedness of {whole.kind} over {whole.horizon} steps, in per cent: the share of each "
        "row's forecast error variance that is attributed to each column. The last entry of the "
        f"row ‘To others’ is the total.{cut}",
        decimals,
    )


def _net(whole: Connectedness) -> Table:
    table = pd.DataFrame({"To others": whole.to_others, "From others": whole.from_others})
    table["Net"], ends = whole.net, ""
    with suppress(LeftOut):
        table[["Lower", "Upper"]] = whole.net_intervals[["lower", "upper"]]
        ends = ", with 95% intervals from a block bootstrap"
    return Table(
        table.sort_values("Net", ascending=False).rename_axis("Coin").reset_index(),
        f"Net positions in points{ends}. A coin that is more correlated with the others stands "
        "higher, even if it leads none of them.",
        dict.fromkeys(table, 1),
        most_rows=20,
    )


def _nulls(wholes: dict[str, Connectedness]) -> Table:
    rows = [
        (kind.capitalize(), *NULL_ROWS[str(name)], row.estimate, row.lower, row.upper, row.p_value)
        for kind, whole in wholes.items()
        for name, row in whole.null.iterrows()
    ]
    decimals = {"Estimate": 2, "Lower": 2, "Upper": 2, "p": 3}
    return Table(
        pd.DataFrame(rows, columns=["Series", "Measure", "Null", *decimals]),
        "Connectedness in per cent, beside 95% bands of what each null gives. The lagged part is "
        "the total with the errors' correlations set to zero. The first null gives each row of "
        "errors a random sign and keeps each coin's own memory. The second shifts each coin in "
        "time by its own amount. The p-values are one-sided.",
        decimals,
    )
