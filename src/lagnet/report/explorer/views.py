"""A network as the page's data: the rules that a reader can choose, their edges and pictures."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd
from scipy import special

from lagnet.networks.metrics.degrees import cross
from lagnet.networks.registry import METHODS, TITLES
from lagnet.networks.result import Network
from lagnet.report.plots.network import lay_out, stroke_widths
from lagnet.report.plots.network_layout import routes

LEVELS = 0.001, 0.005, 0.01, 0.02, 0.05, 0.1, 0.2
MOST_ROWS = 140_000  # of all the page's networks together; a row takes about 20 bytes
SCREENS = {"wide": (780, 500), "narrow": (330, 40)}  # pixels across, and the most arrows
PIXELS = 1.7  # for each point of the printed figure


@dataclass(frozen=True)
class View:
    network: Network  # the page first shows it under its own rule
    role: str = ""  # such as "audited"
    movable: bool = True  # whether the reader may choose among false discovery rates
    bounce: np.ndarray | None = None  # source x target: whether noise in prices could explain it

    @property
    def title(self) -> str:
        errors = f"{self.network.errors} errors"
        return ", ".join(filter(None, [TITLES[self.network.method], self.role or errors]))


def describe_views(views: list[View], names: pd.Index) -> list[dict[str, Any]]:
    """The views as plain data, in which a series is its place in `names`.

    They share MOST_ROWS evenly, and what one does not need goes to the others.
    """
    found = [_candidates(view) for view in views]
    described, left = {}, MOST_ROWS
    for done, k in enumerate(np.argsort([len(rows) for rows, _ in found], kind="stable")):
        rows, about = found[k]
        rows = rows[: left // (len(views) - done)]
        left -= len(rows)
        rows = rows.assign(**{end: names.get_indexer(rows[end]) for end in ("source", "target")})
        described[k] = about | _pictures(rows, about["rules"], names) | {"columns": _columns(rows)}
    return [described[k] for k in range(len(views))]


def _candidates(view: View) -> tuple[pd.DataFrame, dict[str, Any]]:
    """The strongest pairs that some rule makes edges. Bit k of `rules` is set if rule k does."""
    network = view.network
    size = np.nan_to_num(np.abs(network.estimate.t_values), nan=-1)
    np.fill_diagonal(size, -1)
    cut = np.partition(size, -MOST_ROWS, axis=None)[-MOST_ROWS] if size.size > MOST_ROWS else 0
    strongest = replace(network, selected=size >= max(cut, 0))
    rows = strongest.edges()
    places = tuple(network.names.get_indexer(rows[end]) for end in ("source", "target"))

    chosen = {}
    for level in sorted({*LEVELS, network.level}) if view.movable else ():
        rule = replace(network, control="fdr", level=level).rule
        chosen[rule] = strongest.q_values.to_numpy() <= level
    chosen[network.rule] = network.selected
    counts = {rule: int(cross(edges).sum()) for rule, edges in chosen.items()}
    rules = sorted(chosen, key=counts.__getitem__)
    rows["rules"] = sum(chosen[rule][places].astype(int) << k for k, rule in enumerate(rules))
    if view.bounce is not None:
        rows["bounce"] = view.bounce[places]
    freedom = np.broadcast_to(network.estimate.df, size.shape)[places]
    rows["critical"] = special.stdtrit(freedom, 0.975).round(3)

    first = rows[:1].astype({"source": str, "target": str})[["source", "target", "q_value"]]
    return rows[rows.rules > 0], {
        "title": view.title,
        "notes": _notes(network),
        "observations": network.nobs,
        "series": len(network.names),
        "pairs": int((size >= 0).sum()),
        "rules": [{"words": rule, "count": counts[rule]} for rule in rules],
        "opening": rules.index(network.rule),
        "strongest": next(iter(first.to_dict("records")), None),
        "members": [*map(str, network.names)],
    }


def _notes(network: Network) -> list[str]:
    notes = {
        "The classical test flags too many pairs when volatility moves together, so many of "
        "these edges may be noise.": network.errors == "classical",
        "Effects are between ranks, and are not in the data's units.": (
            METHODS[network.method].in_ranks
        ),
        f"An effect is the sum over {network.lags} lags. The test is of all lags together, so an "
        "edge's interval can include zero.": network.lags > 1,
    }
    return [note for note, applies in notes.items() if applies]


def _columns(rows: pd.DataFrame) -> dict[str, list[Any]]:
    """Five significant digits, and null for a number that JSON cannot hold."""

    def rounded(cells: pd.Series) -> list[Any]:
        if cells.dtype.kind != "f":
            return cells.tolist()
        return [float(f"{cell:.5g}") if np.isfinite(cell) else None for cell in cells.tolist()]

    return {str(name): rounded(cells) for name, cells in rows.items()}


def _pictures(rows: pd.DataFrame, rules: list[dict[str, Any]], names: pd.Index) -> dict[str, Any]:
    """Each rule's picture for each screen. Rules that draw the same arrows share one."""
    places: dict[tuple[int, ...], int] = {}
    pictured = []
    for k, rule in enumerate(rules):
        edges = np.flatnonzero(rows.rules.to_numpy() >> k & 1).tolist()
        shown = {
            screen: places.setdefault((width, *edges[:most]), len(places))
            for screen, (width, most) in SCREENS.items()
            if edges
        }
        pictured.append(rule | shown)
    pictures = [_picture(rows, drawn, names, width) for width, *drawn in places]
    return {"rules": pictured, "pictures": pictures}


def _picture(rows: pd.DataFrame, drawn: list[int], names: pd.Index, width: int) -> dict[str, Any]:
    edges = rows.iloc[drawn]
    edges = edges.assign(source=names[edges.source], target=names[edges.target])
    series = len({*edges.source, *edges.target})
    font = 7 if series <= 70 and width > 400 else 6 if series <= 150 else 5.5
    picture = lay_out(edges, font, width / PIXELS, 520, any_script=True)
    effects = edges.coefficient.to_numpy()

    def pixels(points: np.ndarray, digits: int | None = None) -> list[Any]:
        scaled = (PIXELS * points).round(digits or 0)
        return (scaled if digits else scaled.astype(int)).tolist()

    return {
        "width": width,
        "height": round(PIXELS * picture.height),
        "series": names.get_indexer(picture.names).tolist(),
        "labels": picture.labels,
        "leaders": picture.leaders.astype(int).tolist(),
        "boxes": pixels(np.hstack([picture.centres, picture.sizes])),
        "rows": drawn,
        "paths": pixels(routes(picture.pairs, picture.centres, picture.sizes, 3).reshape(-1, 6)),
        "widths": pixels(stroke_widths(effects, effects), 1),
    }
