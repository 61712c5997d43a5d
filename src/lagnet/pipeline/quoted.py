"""Gathering what a manuscript can quote from the files that studies and a user's steps wrote."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any

from lagnet.analyses.settings import General
from lagnet.report.nouns import Noun
from lagnet.report.quotable import Quotable

FACTS = "prices", "returns", "source", "document", "title", "authors", "series", "threshold"
STEPS = Path("results/steps")  # holds a folder for each step of the user's own


def add_study(
    results: Quotable, study: str, general: General, files: Iterable[Path], prefix: str
) -> None:
    """`files` are among the study's numbers and captions. `general` must hold the `FACTS`."""
    noun, authors = Noun.of(general.series), general.authors
    facts = {name: general.origin == name for name in ("simulated", "published", "binance")}
    about = {"name": study, "title": general.title, "threshold": general.threshold}
    about["authors"] = " and ".join(filter(None, [", ".join(authors[:-1]), *authors[-1:]]))
    about |= {"replication": general.document == "replication", "of_coins": noun == Noun()}
    results.values |= {f"{prefix}study.{key}": value for key, value in (facts | about).items()}
    for file in files:
        if file.parent.name == "numbers":
            results.add_findings(file, prefix + file.stem, prefix, noun)
        else:
            results.add_figures(file, Path("figures", study), prefix, noun)


def general_settings(settings: dict[str, Any]) -> General:
    """The `FACTS` of a study, from all its settings."""
    return General(**{key: settings[key] for key in FACTS})


def add_step(results: Quotable, folder: Path) -> None:
    results.add_findings(folder / "numbers.json", folder.name, f"{folder.name}.", Noun())
    results.add_figures(folder / "captions.json", folder, f"{folder.name}.", Noun())
