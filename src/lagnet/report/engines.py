"""Compile a manuscript: with TeX where it is installed, else with pandoc and Typst."""

import json
import os
import re
import shutil
import subprocess
import tempfile
from pathlib import Path
from typing import NoReturn

from lagnet.errors import InputError
from lagnet.report.manuscript import PLACES

TYPST = Path(__file__).with_name("typst")
PACKAGES = "lmodern geometry amsmath graphicx booktabs natbib caption hyperref"
LAYOUT = (  # commands that pandoc skips without loss to the text
    "centering|raggedright|raggedbottom|noindent|maketitle|biblio|usepackage|hypersetup|protect|"
    "(footnote|script|normal)size|small|large|Large|(set|addto)(length|counter)|[vh](space|fill)|"
    "(big|med|small)skip|(clear|new)page|(page|line)break|(this)?pagestyle|FloatBarrier|sloppy|"
    "graphicspath|captionsetup|linenumbers|(double|onehalf|single)spacing|tableofcontents"
)


def compile_archive(archive: str | Path, pdf: Path, engine: str) -> None:
    with tempfile.TemporaryDirectory() as folder:
        shutil.unpack_archive(archive, folder)
        with_tex = engine == "latex" or (engine == "auto" and has_tex())
        shutil.copyfile((compile_with_tex if with_tex else compile_with_typst)(Path(folder)), pdf)


def has_tex() -> bool:
    """Whether latexmk, pdflatex and every package of the shipped documents are installed."""
    if not all(map(shutil.which, ("latexmk", "pdflatex", "kpsewhich"))):
        return False
    styles = [f"{package}.sty" for package in PACKAGES.split()]
    return subprocess.run(["kpsewhich", *styles], capture_output=True).returncode == 0


def compile_with_tex(folder: Path) -> Path:
    if not has_tex():
        raise InputError(f"engine is latex, which needs latexmk, pdflatex and {PACKAGES}.")
    options = "-pdf", "-interaction=nonstopmode", "-halt-on-error", "-file-line-error", "-Werror"
    fixed = {"SOURCE_DATE_EPOCH": "0", "FORCE_SOURCE_DATE": "1", "max_print_line": "999"}
    done = subprocess.run(
        ["latexmk", *options, "main"],
        cwd=folder,
        env=os.environ | fixed,
        capture_output=True,
        errors="replace",
    )
    if done.returncode:
        log = (folder / "main.log").read_text(errors="replace")
        errors = re.findall(r"^(?:!|\./\S+:\d+:) (?! ==>).*(?:\nl\.\d+.*)?", log, re.M)
        undefined = re.findall(r"Warning: ((?:Reference|Citation|Label) .*)", log)
        _refuse(folder, "LaTeX", errors or undefined or [done.stdout[-1500:]])
    return folder / "main.pdf"


def compile_with_typst(folder: Path) -> Path:
    import pypandoc
    import typst

    main = folder / "main.tex"
    text = main.read_text(encoding="utf-8")
    internals = re.compile(r"\\makeatletter.*?\\makeatother", re.S)
    text = internals.sub(lambda match: "\n" * match[0].count("\n"), text)
    marked = r"\\(appendix|printbibliography)\b|\\(bibliography)\{[^}]*\}"  # for the filter
    text = re.sub(marked, lambda m: rf"{m[0] * bool(m[2])}\section{{LAGNET{m[1] or m[2]}}}", text)
    main.write_text(text, encoding="utf-8")
    command = [
        *(pypandoc.get_pandoc_path(), "main.tex", "--output=main.typ", "--wrap=none", "--verbose"),
        *(f"--lua-filter={TYPST / 'filter.lua'}", f"--template={TYPST / 'template.typ'}"),
    ]
    done = subprocess.run(command, cwd=folder, capture_output=True, errors="replace")
    # pandoc drops a command that it does not know with a mere note.
    notes = re.finditer(rf"WARNING.*|Skipped '\\(?!{LAYOUT})[\s\S]*?line \d+", done.stderr)
    lost = [note[0] for note in notes]
    if done.returncode or lost:
        _refuse(folder, "Without TeX, pandoc", lost or [done.stderr])
    try:
        typst.compile(
            folder / "main.typ", folder / "main.pdf", ignore_system_fonts=True, timestamp=0
        )
    except typst.TypstError as error:
        words = re.findall(r"`<?([^`>]+)>?`|[/\\]([^/\\)]+)\)", error.message)
        lines = enumerate(text.splitlines(), 1)
        found = (k for k, line in lines if any(a in line if a else b in line for a, b in words))
        _refuse(
            folder, "Without TeX, Typst", [error.message + "".join(f", line {k}" for k in found)]
        )
    return folder / "main.pdf"


def _refuse(folder: Path, who: str, causes: list[str]) -> NoReturn:
    """Name the manuscript's own files and lines in place of those of the generated main.tex."""
    places = json.loads((folder / PLACES).read_bytes()) if (folder / PLACES).exists() else []

    def place(match: re.Match[str]) -> str:
        known = 0 < int(match[2]) <= len(places)
        return (match[1] or "") + places[int(match[2]) - 1] if known else match[0]

    line = r"""(?:\./main\.tex:|(?:"?main\.tex"? \(?|input |(, ))line )(\d+)"""
    text = re.sub(r"\nl\.\d+", " At:", re.sub(line, place, "\n".join(dict.fromkeys(causes))))
    raise InputError(f"{who} cannot compile the manuscript:\n{text}")
