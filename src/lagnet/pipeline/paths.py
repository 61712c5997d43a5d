"""Where the workflow's own files are: in the package if it is installed, else in the checkout."""

from pathlib import Path

PACKAGE = Path(__file__).resolve().parents[1]
HOME = PACKAGE / "_home" if (PACKAGE / "_home").is_dir() else PACKAGE.parents[1]
PROJECT_RULES = str(HOME / "workflow/project.smk")  # what a project's Snakefile includes
LAYERS = [  # the package's folders, each of which imports only those before it
    *("io", "panel", "market", "regression", "inference", "var", "networks", "leaders"),
    *("spillovers", "trawl", "report", "analyses", "pipeline"),
]


def is_project(folder: Path) -> bool:
    snakefile = folder / "Snakefile"
    return snakefile.is_file() and b"PROJECT_RULES" in snakefile.read_bytes()
