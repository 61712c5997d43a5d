"""The stage's figures, which are those of `Connectedness.plot`."""

from lagnet.analyses.connectedness.analysis import Spillovers, available
from lagnet.report.plots import connectedness as plots
from lagnet.report.style import Drawing


def connectedness_total(found: Spillovers) -> Drawing:
    return plots.draw_total(available(found.rolling))


def connectedness_net(found: Spillovers) -> Drawing:
    return plots.draw_net(available(found.rolling))


def connectedness_network(found: Spillovers) -> Drawing:
    return plots.draw_network(found.whole)


def connectedness_bands(found: Spillovers) -> Drawing:
    return plots.draw_bands(available(found.frequencies))


def connectedness_quantiles(found: Spillovers) -> Drawing:
    return plots.draw_quantiles(available(found.rolling), available(found.quantiles))
