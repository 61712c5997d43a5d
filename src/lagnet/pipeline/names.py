"""`lagnet names`: what a manuscript can quote from the results in the working folder."""

from pathlib import Path
from textwrap import shorten

from lagnet.analyses.settings import General
from lagnet.errors import InputError
from lagnet.pipeline.quoted import STEPS, add_step, add_study
from lagnet.pipeline.study import load_study
from lagnet.report.quotable import Quotable


def listed_names(containing: str = "") -> str:
    results = Quotable()
    files = {file.stem: file for file in sorted(Path().glob("studies/*.y*ml"))}
    for study in sorted(
        {*files, *(folder.parent.name for folder in Path().glob("results/*/numbers"))}
    ):
        general = (
            load_study({"study": files[study]}, Path.cwd())[General] if study in files else None
        )
        built = sorted(Path("results", study).glob("numbers/*.json"))
        built += sorted(Path("results", study).glob("captions/*.json"))
        add_study(results, study, general or General(), built, f"{study}.")
        if not general:
            results.values = {
                k: v for k, v in results.values.items() if not k.startswith(f"{study}.study.")
            }
    for file in sorted(STEPS.glob("*/numbers.json")):
        add_step(results, file.parent)
    lines = {rf"\result{{{name}}}": _shown(value) for name, value in results.values.items()}
    lines |= {rf"\{e.kind}{{{name}}}": _shown(e.caption) for name, e in results.exhibits.items()}
    if not (lines := {name: text for name, text in lines.items() if containing in name}):
        raise InputError("No result here has such a name. Build a study first: lagnet run")
    hint = "Only what has been built is listed."
    if files:
        hint += " For all of a study: lagnet run {0}_numbers {0}_figures".format(next(iter(files)))
    return "\n".join([*(f"{name:<58} {text}" for name, text in lines.items()), hint])


def _shown(value: object) -> str:
    if value is None:
        return "(no value)"
    return f"{value:.4g}" if isinstance(value, float) else shorten(str(value), 60)
