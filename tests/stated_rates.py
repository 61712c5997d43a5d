"""Holding a table of the manual to the rates that a simulation study measures."""

import re

import numpy as np

from lagnet.pipeline.paths import HOME


def check_row(page, labels, rates):
    """Print a row, and check that the page has it to a point, which allows for another machine."""
    start = "| " + " | ".join(labels) + " |"
    print("\n" + start, *(f"{rate:.0%} |" for rate in rates))
    lines = (HOME / f"docs/methods/{page}.md").read_text(encoding="utf-8").splitlines()
    row = "".join(line.removeprefix(start) for line in lines if line.startswith(start))
    stated = [int(number) for number in re.findall(r"(\d+)%", row)]
    assert len(stated) == len(rates), f"{page}.md has no such row"
    np.testing.assert_allclose(100 * np.array(rates), stated, atol=1)
