"""The table of claims, and how many of them hold."""

import numpy as np
import pandas as pd

from lagnet.analyses.claims.analysis import Judgement, Verdict
from lagnet.report.findings import Findings, Table

ABSENT = "–"
WORDS = {True: "yes", False: "no", None: ABSENT}


def findings(verdicts: list[Verdict], level: float) -> Findings:
    holding = [verdict for verdict in verdicts if verdict.study.holds]
    numbers = {
        "count": len(verdicts),
        "authors_tested": sum(verdict.authors.holds is not None for verdict in verdicts),
        "authors_hold": sum(bool(verdict.authors.holds) for verdict in verdicts),
        "tested": sum(verdict.study.holds is not None for verdict in verdicts),
        "hold": len(holding),
        "null_tested": sum(not np.isnan(verdict.p_value) for verdict in holding),
        "exceed": sum(verdict.p_value <= level for verdict in holding),
    }
    rows = [_row(number, verdict, level) for number, verdict in enumerate(verdicts, 1)]
    caption = (
        "The original's claims: the value that it prints, the value from its published networks, "
        "and the value in this study under the classical test. The last column tests whether the "
        "claimed effect is larger than in the null markets. A claim holds ‘as noise’ if it meets "
        "its rule but does not exceed them. A dash marks what cannot be tested. "
        "Pairs of values for the other networks are for correlation, then transfer entropy."
    )
    table = Table(pd.DataFrame(rows), caption, widths={"Claim (rule)": 0.37, "Printed": 0.1})
    return Findings(numbers, {"claims": table})


def _row(number: int, verdict: Verdict, level: float) -> dict[str, str]:
    p = verdict.p_value
    return {
        "Claim (rule)": f"({number}) {verdict.claim.claim}",
        "Printed": verdict.claim.printed,
        "Authors'\nnetworks": _values(verdict.authors),
        "Holds\nthere": WORDS[verdict.authors.holds],
        "This\nstudy": _values(verdict.study),
        "Holds\nhere": "as noise"
        if verdict.study.holds and p > level
        else WORDS[verdict.study.holds],
        "Exceeds\nnull (p)": ABSENT if np.isnan(p) else f"{WORDS[p <= level]} ({p:.3f})",
    }


def _values(judgement: Judgement) -> str:
    shown = [
        ABSENT if np.isnan(value) else "<0.001" if 0 < value < 1e-3 else f"{value:z.3g}"
        for value in judgement.values
    ]
    return ABSENT if set(shown) == {ABSENT} else ", ".join(shown).replace("-", "−")
