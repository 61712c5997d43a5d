"""Compile the manuscript: with TeX where it is installed, else with pandoc and Typst."""

import os
import re
import shutil
import subprocess
from pathlib import Path

from lagnet.errors import InputError

PACKAGES = [
    "lmodern",
    "geometry",
    "amsmath",
    "graphicx",
    "booktabs",
    "natbib",
    "caption",
    "hyperref",
]
LAYOUT = "protect|centering|footnotesize|maketitle|appendix|biblio|setlength|clearpage|raggedright"


def has_tex() -> bool:
    """Whether latexmk, pdflatex and every package of the manuscript are installed."""
    if not all(map(shutil.which, ("latexmk", "pdflatex", "kpsewhich"))):
        return False
    found = subprocess.run(["kpsewhich", *(f"{p}.sty" for p in PACKAGES)], capture_output=True)
    return found.returncode == 0


def compile_with_tex(folder: Path) -> Path:
    if not has_tex():
        raise InputError(
            f"engine is latex, which needs latexmk, pdflatex and {', '.join(PACKAGES)}."
        )
    command = ["latexmk", "-pdf", "-interaction=nonstopmode", "-halt-on-error", "-Werror", "main"]
    undated = os.environ | {"SOURCE_DATE_EPOCH": "0", "FORCE_SOURCE_DATE": "1"}
    done = subprocess.run(command, cwd=folder, env=undated, capture_output=True, errors="replace")
    if done.returncode:
        log = (folder / "main.log").read_text(errors="replace")
        causes = re.findall(
            r"^(?:!|.*Warning: (?:Reference|Citation|Label)).*(?:\n.+){0,4}", log, re.M
        )
        raise RuntimeError("LaTeX failed:\n" + ("\n".join(causes) or done.stdout[-2000:]))
    return folder / "main.pdf"


def compile_with_typst(folder: Path, support: Path) -> Path:
    """`support` holds the Lua filter and the Typst template."""
    import pypandoc
    import typst

    command = [
        *(pypandoc.get_pandoc_path(), "main.tex", "--output=main.typ", "--wrap=none", "--verbose"),
        *(f"--lua-filter={support / 'filter.lua'}", f"--template={support / 'template.typ'}"),
    ]
    done = subprocess.run(command, cwd=folder, capture_output=True, errors="replace")
    # pandoc drops a command that it does not know, such as a misspelt number, with a mere note.
    lost = re.findall(
        rf".*(?:WARNING|Skipped '\\(?!{LAYOUT})).*",
        done.stderr,
    )
    if done.returncode or lost:
        raise RuntimeError("pandoc failed:\n" + ("\n".join(lost) or done.stderr))
    typst.compile(folder / "main.typ", folder / "main.pdf", ignore_system_fonts=True, timestamp=0)
    return folder / "main.pdf"
