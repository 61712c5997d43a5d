"""The trawl stage's figures."""

from lagnet.analyses.trawl.analysis import Trawls
from lagnet.report.plots import trawl
from lagnet.report.style import Drawing


def trawl_series(found: Trawls) -> Drawing:
    return trawl.draw_series(found.pictures)


def trawl_correlations(found: Trawls) -> Drawing:
    return trawl.draw_correlations(found.pictures)


def trawl_margins(found: Trawls) -> Drawing:
    return trawl.draw_margins(found.pictures)


def trawl_joint(found: Trawls) -> Drawing:
    return trawl.draw_joint(found.pictures)
