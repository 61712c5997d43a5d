"""What all settings have in common, and those at the top level of a study file."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated, Any, ClassVar, Literal, Self, get_args

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    ValidationInfo,
    field_validator,
    model_validator,
)

from lagnet.errors import InputError, LeftOut


def _from_origin(path: Path, info: ValidationInfo) -> Path:
    """A relative path counts from where the user stands, which `load_study` gives as context."""
    return Path(os.path.normpath(info.context / path.expanduser())) if info.context else path


def _distinct(items: list[Any]) -> list[Any]:
    if len(set(items)) < len(items):
        raise ValueError("each entry may be there only once")
    return items


def _listed(value: Any) -> Any:
    return [value] if isinstance(value, str) else value


Word = Annotated[str, Field(min_length=1, max_length=30)]
File = Annotated[Path, BeforeValidator(str), AfterValidator(_from_origin)]
Distinct = AfterValidator(_distinct)
Day = Annotated[str, BeforeValidator(str), Field(pattern=r"^\d{4}-\d\d-\d\d$")]
Time = Annotated[str, BeforeValidator(str), Field(pattern=r"^\d{4}-\d\d-\d\d([T ]\d\d:\d\d)?$")]


class Section(BaseModel):
    """A section of a study file. Its docstring and descriptions make the manual's page."""

    model_config = ConfigDict(
        extra="forbid",
        allow_inf_nan=False,
        coerce_numbers_to_str=True,
        defer_build=True,
    )
    key: ClassVar[str]  # its name in a study file

    @field_validator("*", mode="before")
    @classmethod
    def _from_text(cls, value: Any, info: ValidationInfo) -> Any:
        """Study files are read as text, so that a ticker such as ON or 1E5 stays a ticker."""
        field = cls.model_fields[str(info.field_name)]
        if value in ("", "null", "~") and type(None) in get_args(field.annotation):
            return None
        if value == "" and field.default == {}:
            return {}
        if field.annotation is float and isinstance(value, str) and "/" in value:
            top, bottom = map(float, value.split("/"))
            return top / bottom if bottom else value
        return value

    @contextmanager
    def optional(self, *settings: str) -> Iterator[None]:
        """Leave the analysis out if the data does not suit it, unless the user chose `settings`."""
        try:
            yield
        except InputError as error:
            if self.model_fields_set & set(settings):
                raise
            raise LeftOut(str(error)) from error


class General(Section):
    """The top level of a study file. The first four are also flags of `lagnet run`."""

    key = "general"
    data: File = Field(
        Path("data"),
        validate_default=True,
        description="The folder of raw inputs. What is there is used and never changed. "
        "What is missing is downloaded.",
    )
    prices: File | None = Field(None, description="Your prices, a file or a folder.")
    returns: File | None = Field(None, description="Your log returns, in place of prices.")
    capitalisation: File | None = Field(None, description="Your capitalisations.")
    source: Literal["files", "simulated", "binance", "published"] = Field(
        "files", description="Where prices come from when neither `prices` nor `returns` is set."
    )
    seed: int = Field(0, ge=0, description="The seed of every random step.")
    threshold: float = Field(
        2.57, gt=0, description="A pair is an edge when its |t| is above this."
    )
    leave_out: list[str] = Field([], description="Optional stages to skip.")
    document: Literal["report", "replication"] | None = Field(
        None,
        description="What the PDF is: a `report` about the data, or the `replication` of the "
        "original paper. By default it is the report, unless the source is simulated or published.",
    )
    title: str | None = Field(None, max_length=300, description="The PDF's title.")
    authors: Annotated[list[str], BeforeValidator(_listed)] = Field(
        [], description="The PDF's authors."
    )
    series: Annotated[list[Word], BeforeValidator(_listed)] = Field(
        [],
        max_length=2,
        description="The word for a series, such as `stock`, or with its plural, such as "
        "`[index, indices]`. By default it is `series` for your own files, and otherwise `coin`.",
    )
    engine: Literal["auto", "latex", "typst"] = Field(
        "auto",
        description="What compiles the paper. `auto` takes LaTeX where it is installed, "
        "and otherwise Typst.",
    )

    @model_validator(mode="after")
    def _one_input(self) -> Self:
        if self.prices and self.returns:
            raise ValueError("Give either prices or returns, not both")
        return self

    @model_validator(mode="after")
    def _suit_the_source(self) -> Self:
        """These defaults are set without counting as stated."""
        if (self.document, self.origin) == ("report", "published"):
            raise ValueError("A report needs prices, and the study published has none")
        usual = "replication" if self.origin in ("simulated", "published") else "report"
        word = "series" if self.origin == "files" else "coin"
        vars(self).update(document=self.document or usual, series=self.series or [word])
        return self

    @property
    def origin(self) -> str:
        """The source that counts: the user's own files come before the study's."""
        return "files" if self.prices or self.returns else self.source
