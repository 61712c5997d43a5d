"""The stage's figures, which the results' own `plot` methods share."""

from typing import TypeVar

from lagnet.analyses.leaders.analysis import Leaders
from lagnet.errors import LeftOut
from lagnet.report.plots.delay import draw_delay
from lagnet.report.plots.forecast import draw_forecast
from lagnet.report.plots.horizons import draw_horizons
from lagnet.report.plots.replication import draw_replication
from lagnet.report.style import Drawing

T = TypeVar("T")


def leaders_delay(found: Leaders) -> Drawing:
    return draw_delay(_done(found.delay))


def leaders_horizons(found: Leaders) -> Drawing:
    if len((horizons := _done(found.horizons)).table) < 2:
        raise LeftOut("There is only one bar length to show.")
    return draw_horizons(horizons)


def leaders_replication(found: Leaders) -> Drawing:
    if (halves := _done(found.halves)).table.empty:
        raise LeftOut("The first half has no edge to test again.")
    return draw_replication(halves, "first half", "second half")


def leaders_forecast(found: Leaders) -> Drawing:
    test = _done(found.forecast)
    return draw_forecast(test.forecaster, test.gains)


def _done(part: T | LeftOut) -> T:
    if isinstance(part, LeftOut):
        raise part
    return part
