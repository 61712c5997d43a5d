"""The error for input that cannot give a valid result, and checks that raise it."""

from collections.abc import Collection, Iterable
from math import ceil, inf
from numbers import Integral, Real

MOST_DRAWS = 100_000  # of any bootstrap
MOST_SIMULATED = 200_000_000  # values of a simulated table


class InputError(ValueError):
    """A `ValueError` for input that cannot give a valid result. It names the cause."""


class LeftOut(InputError):
    """The data cannot support an optional analysis. The workflow goes on, and says why."""


def listing(names: Iterable[object], most: int = 12) -> str:
    """Join names for a message, cutting a long list short."""
    words = [str(name) for name in names]
    rest = f" and {len(words) - most} more" if len(words) > most else ""
    return ", ".join(words[:most]) + rest


def check_choice(setting: str, value: object, choices: Collection[str]) -> None:
    if not isinstance(value, str) or value not in choices:
        raise InputError(f"{setting} must be one of {', '.join(choices)}, not {value!r}.")


def check_count(setting: str, value: object, least: int = 1, most: float = inf) -> None:
    if isinstance(value, bool) or not isinstance(value, Integral) or int(value) < least:
        raise InputError(f"{setting} must be a whole number of at least {least}, not {value!r}.")
    if int(value) > most:
        raise InputError(f"{setting} is {value:,}, which is above its limit of {most:,}.")


def check_level(level: object) -> None:
    if not (isinstance(level, Real) and 0 < float(level) < 1):
        raise InputError(f"level must lie between 0 and 1, not {level!r}.")


def check_replicates(replicates: int, level: float, setting: str = "replicates") -> None:
    """Refuse too few replicates: the smallest p-value is 1 / (replicates + 1)."""
    needed = ceil(1 / level - 1e-9) - 1
    if replicates < needed:
        raise InputError(
            f"{setting} is {replicates}, but a test at level {level:g} needs at least {needed}."
        )
