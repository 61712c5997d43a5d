"""What a user can say outright about a file, and the account of how it was read."""

import codecs
import shlex
from dataclasses import dataclass, field
from typing import Annotated, Any, ClassVar, Literal, Self
from zoneinfo import ZoneInfo

import yaml
from pydantic import (
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    NonNegativeInt,
    ValidationError,
    field_validator,
)

from lagnet.errors import InputError

_OneOrMore = BeforeValidator(lambda v: [*v] if isinstance(v, list | tuple) else [v])
Names = Annotated[list[str], _OneOrMore]


class ReadOptions(BaseModel):
    """The arguments of `read_prices`, which are also the keys of a study's `read` section."""

    model_config = ConfigDict(extra="forbid", coerce_numbers_to_str=True, defer_build=True)
    key: ClassVar[str] = "read"  # the section that messages name

    time: Names | None = Field(
        None,
        description="The column of times; or those of a date and a time of day; or those of a "
        "year, a month and a day. A column is given by its heading, or by its number from 1.",
    )
    symbol: str | None = Field(None, description="The column that names each row's series.")
    value: str | list[str] | None = Field(
        None,
        description="The column of values. A list gives the columns of a wide table, one a "
        "series, and `all` takes every column of numbers.",
    )
    header: Annotated[list[NonNegativeInt], _OneOrMore] | None = Field(
        None,
        description="The line or lines of the header, counted from 1, or 0 if there is none. In a "
        "file of several tables, only the table under it is read.",
    )
    sheet: Names | None = Field(None, description="The sheet or sheets of a workbook to read.")
    delimiter: str | None = Field(
        None, min_length=1, max_length=1, description="The character between cells."
    )
    decimal: Literal[".", ","] | None = Field(None, description="The decimal mark.")
    day_first: bool | None = Field(None, description="Whether 01/02/2021 is the first of February.")
    missing: Names | None = Field(
        None, description="Further codes for a missing value, such as -99.99."
    )
    encoding: str | None = Field(
        None,
        description="The encoding of text, such as cp1251 or gbk. UTF-8, UTF-16 and cp1252 need "
        "no setting.",
    )
    zone: str | None = Field(
        None,
        description="The time zone, such as Europe/Paris, of times that have none. Daily bars "
        "that are stamped in UTC take their date in this zone.",
    )
    day_start: bool | None = Field(
        None,
        description="Whether a daily value is that of the day's start, and so the close of the "
        "day before. By default only in CoinGecko's older exports.",
    )
    ticks: bool | None = Field(
        None,
        description="Whether the rows are trades, so that the last of equal times counts. By "
        "default they are if one column of prices is stamped at uneven seconds.",
    )

    @field_validator("encoding", "zone")
    @classmethod
    def _exists(cls, name: str | None, info: Any) -> str | None:
        try:
            if name is not None:
                (ZoneInfo if info.field_name == "zone" else codecs.lookup)(name)
        except (LookupError, OSError):
            raise ValueError(f"There is no such {info.field_name}") from None
        return name

    @classmethod
    def of(cls, settings: dict[str, Any]) -> Self:
        """Check a function's arguments."""
        try:
            return cls.model_validate(settings)
        except ValidationError as invalid:
            error = invalid.errors()[-1]
        problem = error["msg"].removeprefix("Value error, ")
        raise InputError(f"{error['loc'][0]}={error['input']!r} cannot be used. {problem}.")

    def advice(self, **example: object) -> str:
        """Words that name some settings, with a command's flag that can be pasted."""
        given = self.model_dump(exclude_none=True) | example
        text = yaml.dump(given, default_flow_style=True, allow_unicode=True, width=10_000)
        names = " and ".join(f"{self.key}.{name}" for name in example)
        return f"set {names}, as in --config {shlex.quote(f'{self.key}={text.strip()}')}"


@dataclass
class Account:
    """What was understood of some files. Each entry is there once, in the order met."""

    parts: dict[str, dict[str, None]] = field(default_factory=dict)

    def add(self, part: str, *entries: str) -> None:
        self.parts.setdefault(part, {}).update(dict.fromkeys(entries))

    def __getitem__(self, part: str) -> list[str]:
        """One of: layout, time, symbol, value, ignored, warning."""
        return [*self.parts.get(part, ())]
