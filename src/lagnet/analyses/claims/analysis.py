"""The original paper's claims, judged by their stated rules."""

import re
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd
import yaml

from lagnet.inference.multiple_testing import exceedance

CLAIMS = Path(__file__).with_name("claims.yaml")


@dataclass(frozen=True)
class Claim:
    claim: str
    printed: str  # what the original gives
    shows: list[str]  # the numbers of the statistics stage to tabulate
    holds: str  # the rule, over those numbers
    strength: str | None = None  # what is tested against the null; larger favours the claim


@dataclass(frozen=True)
class Judgement:
    values: list[float]
    holds: bool | None  # None where a number of the rule is undefined


@dataclass(frozen=True)
class Verdict:
    claim: Claim
    authors: Judgement
    study: Judgement
    p_value: float  # of its strength against the null markets; NaN if it cannot be tested


def run(
    authors: dict[str, float],
    study: dict[str, float],
    null: pd.DataFrame | None = None,
    claims: list[Claim] | None = None,
) -> list[Verdict]:
    """Judge each claim by the numbers of the authors' networks, and by those of a study."""
    claims = claims or [Claim(**entry) for entry in yaml.safe_load(CLAIMS.read_bytes())]
    return [
        Verdict(claim, _judge(claim, authors), _judge(claim, study), _p_value(claim, study, null))
        for claim in claims
    ]


def _evaluate(expression: str, numbers: dict[str, float]) -> float:
    """NaN if any number in the expression is undefined."""
    names = set(re.findall(r"[a-z]\w+", expression)) - {"and"}
    values = {name: float(numbers.get(name, np.nan)) for name in names}
    undefined = np.isnan(list(values.values())).any()
    return np.nan if undefined else float(pd.DataFrame([values]).eval(expression).iloc[0])


def _judge(claim: Claim, numbers: dict[str, float]) -> Judgement:
    truth = _evaluate(claim.holds, numbers)
    values = [numbers.get(key, np.nan) for key in claim.shows]
    return Judgement(values, None if np.isnan(truth) else bool(truth))


def _p_value(claim: Claim, numbers: dict[str, float], null: pd.DataFrame | None) -> float:
    if claim.strength is None or null is None:
        return np.nan
    draws = null.eval(claim.strength).to_numpy(dtype=float)
    return float(exceedance(draws, _evaluate(claim.strength, numbers)))
