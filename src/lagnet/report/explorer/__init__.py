"""One HTML file in which a reader explores networks, with no server and no internet."""

from lagnet.report.explorer.page import explore_network

__all__ = ["explore_network"]
