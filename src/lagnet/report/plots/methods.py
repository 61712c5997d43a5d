"""How each estimator looks in a figure."""

from typing import Any

from lagnet.networks.registry import METHODS
from lagnet.report.style import COLOURS, DASHES


def method_line(method: str) -> dict[str, Any]:
    """A colour and dashes. Neither runs out, and no two of the first 32 estimators share both."""
    place = list(METHODS).index(method)
    return {"color": COLOURS[place % 8], "ls": DASHES[(place + place // 8) % 4]}
