"""`lagnet inspect`: how a file or folder is read, and what the screen would do with it."""

import logging
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from logging.handlers import BufferingHandler
from pathlib import Path
from typing import Any

import pandas as pd
import yaml

from lagnet.analyses.reading.settings import CapitalisationReadSettings, ReadSettings
from lagnet.analyses.returns import analysis
from lagnet.analyses.returns.settings import ScreenSettings
from lagnet.analyses.settings import General
from lagnet.errors import InputError, check_choice, listing
from lagnet.io.tables import read_fields
from lagnet.market.capitalisation import CONFLICTS, by_date
from lagnet.market.read import describe
from lagnet.pipeline.study import Study, load_study

KINDS = "prices", "returns", "capitalisation"


def inspect_path(
    path: str | Path, kind: str = "prices", study: str | None = None, config: Sequence[str] = ()
) -> str:
    """An account of a file or folder under a study's settings and some KEY=VALUE overrides."""
    check_choice("kind", kind, KINDS)
    overrides = _overrides(config) | {"study": study or "custom"}
    settings = load_study(overrides | dict.fromkeys(KINDS) | {kind: str(path)}, Path.cwd())
    facts = _sizes(settings) if kind == "capitalisation" else _market(settings)
    return "\n".join(
        f"{f'{part.capitalize()}:' if part else '':<14}{words}" for part, words in facts
    )


def _overrides(config: Sequence[str]) -> dict[str, Any]:
    """Both read={value: Close} and read.value=Close. Values stay text, as in a study file."""
    overrides: dict[str, Any] = {}
    for entry in config:
        key, equals, text = entry.partition("=")
        if not equals:
            raise InputError(f"--config takes KEY=VALUE, not {entry!r}.")
        try:
            value = yaml.load(text, yaml.BaseLoader)
        except yaml.YAMLError:
            raise InputError(f"--config {key}: {text!r} is not valid YAML.") from None
        section, _, name = key.partition(".")
        value, earlier = {name: value} if name else value, overrides.get(section)
        both = isinstance(value, dict) and isinstance(earlier, dict)
        overrides[section] = overrides[section] | value if both else value
    return overrides


def _market(study: Study) -> Iterator[tuple[str, str]]:
    general = study[General]
    market = analysis.read_market(general.prices, general.returns, study[ReadSettings])
    yield from market.facts.items()
    yield "gaps", _gaps(market.table)
    yield from (("warning", line) for line in market.notes[1:])
    with _warnings() as records:
        try:
            screening = analysis.screened(market, study[ScreenSettings])
            rows, kept = screening.sample.dropna(how="all").shape
            verdict = f"keeps {kept:,} of {market.table.shape[1]:,} series, with {rows:,} returns"
        except InputError as error:
            verdict = f"would stop. {error}"
    yield "screening", verdict
    yield from (("", record.getMessage()) for record in records)


def _gaps(table: pd.DataFrame) -> str:
    """Empty cells between a series' first and last values, and series that span less than all."""
    known = table.notna()
    listed = known.cummax() & known[::-1].cummax()[::-1]
    empty = (listed & ~known).sum().loc[lambda count: count > 0].sort_values(ascending=False)
    worst = listing((f"{name} {count:,}" for name, count in empty.items()), 4)
    parts = [f"empty cells within series: {empty.sum():,} ({worst})" if len(empty) else ""]
    for row, words in (0, "start late"), (-1, "end early"):
        parts.append(f"series that {words}: {n}" if (n := (~known.iloc[row]).sum()) else "")
    return "; ".join(filter(None, parts)) or "no empty cell"


def _sizes(study: Study) -> Iterator[tuple[str, str]]:
    path = str(study[General].capitalisation)
    reading = read_fields(path, ["capitalisation"], study[CapitalisationReadSettings])
    table = by_date(reading.tables["capitalisation"], path)
    yield from (fact for fact in describe(reading).items() if fact[0] not in ("rows", "bar"))
    yield "dates", listing(table.columns, 8)
    yield from (("warning", line) for line in reading.account["warning"])
    if conflicts := table.attrs.get(CONFLICTS):
        places = listing(f"{coin} at {date}" for coin, date in conflicts)
        yield "conflicts", f"{places}. Each stops only a study that uses it."


@contextmanager
def _warnings() -> Iterator[list[logging.LogRecord]]:
    """Collect the library's warnings, which would otherwise go to the terminal out of order."""
    logger, handler = logging.getLogger("lagnet"), BufferingHandler(1000)
    handler.setLevel(logging.WARNING)
    logger.addHandler(handler)
    try:
        yield handler.buffer
    finally:
        logger.removeHandler(handler)
