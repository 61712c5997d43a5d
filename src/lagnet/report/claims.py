"""The original paper's claims, judged by their stated rules."""

import re

import numpy as np
import pandas as pd

from lagnet.inference.multiple_testing import exceedance

ABSENT = "–"


def judge(
    claims: list[dict], authors: dict, study: dict, null: pd.DataFrame | None, level: float
) -> pd.DataFrame:
    """One row a claim: its values and verdicts, and whether it exceeds the null's replicates."""
    rows = []
    for number, claim in enumerate(claims, 1):
        rows.append(
            {
                "Claim (rule)": f"({number}) {claim['claim']}",
                "Printed": claim["printed"],
                "Authors'\nnetworks": _values(claim["shows"], authors),
                "Holds\nthere": _verdict(claim["holds"], authors),
                "This\nstudy": _values(claim["shows"], study),
                "Holds\nhere": _verdict(claim["holds"], study),
                "Exceeds\nnull (p)": _exceeds(claim.get("strength"), study, null, level),
            }
        )
    return pd.DataFrame(rows)


def _evaluate(expression: str, numbers: dict) -> float:
    """NaN if any number in the expression is undefined."""
    names = set(re.findall(r"[a-z]\w+", expression)) - {"and"}
    values = {name: float(numbers.get(name, np.nan)) for name in names}
    undefined = np.isnan(list(values.values())).any()
    return np.nan if undefined else float(pd.DataFrame([values]).eval(expression).iloc[0])


def _verdict(rule: str, numbers: dict) -> str:
    return {1.0: "yes", 0.0: "no"}.get(_evaluate(rule, numbers), ABSENT)


def _values(keys: list[str], numbers: dict) -> str:
    values = [numbers.get(key, np.nan) for key in keys]
    shown = [ABSENT if np.isnan(v) else "<0.001" if 0 < v < 1e-3 else f"{v:z.3g}" for v in values]
    return ABSENT if set(shown) == {ABSENT} else ", ".join(shown).replace("-", "−")


def _exceeds(strength: str | None, study: dict, null: pd.DataFrame | None, level: float) -> str:
    if strength is None or null is None:
        return ABSENT
    p = exceedance(null.eval(strength).to_numpy(dtype=float), _evaluate(strength, study))
    return ABSENT if np.isnan(p) else f"{'yes' if p <= level else 'no'} ({p:.3f})"
