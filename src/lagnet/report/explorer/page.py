"""The explorer's file: its template, script and styles, plotly.js and the data, all inline."""

import json
import zlib
from base64 import b64encode
from dataclasses import dataclass, field
from html import escape
from importlib.metadata import version
from io import BytesIO
from pathlib import Path
from string import Template
from typing import Any

import numpy as np
import pandas as pd
from PIL import Image
from plotly.offline import get_plotlyjs

from lagnet.io.formulas import inert
from lagnet.networks.metrics.degrees import cross
from lagnet.networks.result import Network
from lagnet.report.explorer.views import View, describe_views

FOLDER = Path(__file__).parent
MOST_DOTS = 400  # along a side of the picture of a classical network


@dataclass(frozen=True)
class Noise:
    """A classical network, and what its test finds in markets with no lead between series."""

    title: str
    observed: np.ndarray  # source x target
    example: np.ndarray  # the edges of one such market
    counts: np.ndarray  # the number of edges in each such market
    p: float  # how often noise gives as many edges


@dataclass(frozen=True)
class Plate:
    """A figure that a stage has drawn."""

    section: str
    png: Path
    caption: str


@dataclass(frozen=True)
class Page:
    title: str
    about: str  # what the data is
    views: list[View]  # the page opens on the first
    facts: dict[Any, list[tuple[str, str]]] = field(default_factory=dict)  # by series
    noise: list[Noise] = field(default_factory=list)
    plates: list[Plate] = field(default_factory=list)
    simulated: bool = False
    credit: str = ""


def explore_network(network: Network, path: str | Path) -> Path:
    """Write one HTML file that shows a network in a browser, offline.

    Parameters
    ----------
    network : Network
        The page opens on its edges, and the reader can then choose a false discovery rate.
    path : str or Path
        The file to write. Its folder is made if need be.

    Returns
    -------
    Path
        The file.

    Examples
    --------
    >>> import tempfile, lagnet
    >>> from lagnet.market.simulate import simulate_market
    >>> returns = lagnet.log_returns(simulate_market(coins=6, hours=600).prices)
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     explore_network(lagnet.network(returns), f"{folder}/network.html").name
    'network.html'
    """
    about = f"{len(network.names):,} series and {network.nobs:,} observations."
    return write_page(Page("Lead-lag network", about, [View(network)]), path)


def write_page(page: Page, path: str | Path) -> Path:
    members = (name for view in page.views for name in view.network.names)
    names = pd.Index([*dict.fromkeys([*members, *page.facts])], dtype=object, tupleize_cols=False)
    data = {
        "names": [*map(str, names)],
        "csvNames": [inert(str(name)) for name in names],
        "facts": [page.facts.get(name, []) for name in names],
        "views": describe_views(page.views, names),
        "noise": [*map(_describe_noise, page.noise)],
    }
    text = json.dumps(data, allow_nan=False, separators=(",", ":"))
    html = Template(_read("page.html")).substitute(
        title=escape(page.title),
        about=escape(page.about),
        credit=escape(f"Made with lagnet {version('lagnet')} and plotly.js. {page.credit}"),
        simulated=_SIMULATED if page.simulated else "",
        summary=page.views[0].network.summary()._repr_html_(),
        plates=_plates(page.plates),
        styles=_read("page.css"),
        data=b64encode(zlib.compress(text.encode())).decode(),
        plotly=get_plotlyjs(),
        script=_read("charts.js") + _read("page.js"),
    )
    path = Path(path).expanduser()
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(html, encoding="utf-8", newline="\n")
    return path


_SIMULATED = '<p id="simulated">Simulated data: this page describes no real market.</p>'


def _read(name: str) -> str:
    return (FOLDER / name).read_text(encoding="utf-8")


def _describe_noise(noise: Noise) -> dict[str, Any]:
    low, high = np.quantile(noise.counts, [0.025, 0.975]).round()
    return {
        "title": noise.title,
        "series": len(noise.observed),
        "observed": _dots(cross(noise.observed)),
        "example": _dots(cross(noise.example)),
        "counts": noise.counts.tolist(),
        "mean": round(noise.counts.mean()),
        "low": low,
        "high": high,
        "p": noise.p,
    }


def _dots(edges: np.ndarray) -> dict[str, Any]:
    """The edges as packed bits, with the series that lead most first. Many series are thinned."""
    order = np.argsort(-edges.sum(axis=1), kind="stable")
    order = order[np.linspace(0, len(order) - 1, min(len(order), MOST_DOTS)).round().astype(int)]
    bits = b64encode(np.packbits(edges[np.ix_(order, order)]).tobytes()).decode()
    return {"count": int(edges.sum()), "side": len(order), "bits": bits}


def _plates(plates: list[Plate]) -> str:
    sections: dict[str, str] = {}
    for plate in plates:
        with Image.open(plate.png) as image:  # a palette makes it much smaller
            image.convert("RGB").quantize(method=Image.Quantize.MAXCOVERAGE).save(
                small := BytesIO(), "png"
            )
        source = f"data:image/png;base64,{b64encode(small.getvalue()).decode()}"
        first_sentence = escape(plate.caption.split(". ")[0])
        sections[plate.section] = sections.get(plate.section, "") + (
            f'<figure><div class="scrolls" tabindex="0"><img src="{source}" alt="{first_sentence}">'
            f"</div><figcaption>{escape(plate.caption)}</figcaption></figure>"
        )
    return "".join(
        f'<section class="card plates"><h2>{escape(title)}</h2>{figures}</section>'
        for title, figures in sections.items()
    )
