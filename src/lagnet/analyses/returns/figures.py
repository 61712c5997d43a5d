"""The stage's figure."""

from lagnet.analyses.returns.quality import Quality
from lagnet.report.plots.coverage import draw_coverage
from lagnet.report.style import Drawing


def returns_coverage(found: Quality) -> Drawing:
    return draw_coverage(found.map)
