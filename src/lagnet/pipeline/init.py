"""`lagnet init`: a small project that builds at once."""

import json
import os
import shutil
from importlib.metadata import distribution
from pathlib import Path

from lagnet import __version__
from lagnet.errors import InputError, listing
from lagnet.pipeline.paths import HOME

TEMPLATE = HOME / "workflow/template"


def init_project(folder: Path, data: dict[str, Path]) -> str:
    """Write a project, or nothing if that would overwrite a file. `data` is by setting."""
    files = {
        Path(
            *(part.replace("dot-", ".") for part in file.relative_to(TEMPLATE).parts)
        ): file.read_bytes()
        for file in TEMPLATE.rglob("*")
        if file.is_file() and "__pycache__" not in file.parts
    }
    files[Path("requirements.txt")] = _requirement().encode()
    places, copies = dict[str, Path](), dict[Path, Path]()
    for setting, path in data.items():
        if not path.exists():
            raise InputError(f"{path} does not exist.")
        if folder.resolve().is_relative_to(path.resolve()):
            raise InputError(f"The project cannot lie inside {path}, which is its input.")
        if path.resolve().is_relative_to(folder.resolve()):
            places[setting] = path.resolve().relative_to(folder.resolve())
        else:
            places[setting] = Path("data", path.resolve().name)
            if copies.setdefault(places[setting], path) != path:
                raise InputError(f"Two of the inputs are named {path.name}. Rename one.")
    if places:
        if not places.keys() & {"prices", "returns"}:
            raise InputError("--capitalisation needs --prices or --returns.")
        lines = [
            f"{key}: {json.dumps(path.as_posix(), ensure_ascii=False)}"
            for key, path in places.items()
        ]
        lines += ["# series: stock  # the word for a series in captions and figures"]
        files[Path("studies/market.yaml")] = "\n".join([*lines, ""]).encode()
    if taken := [folder / name for name in (*files, *copies) if os.path.lexists(folder / name)]:
        raise InputError(
            f"Nothing was written, since these exist already: {listing(sorted(taken))}."
        )
    for name in *files, *copies:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
    for name, content in files.items():
        with (folder / name).open("xb") as file:
            file.write(content)
    for name, path in copies.items():
        (shutil.copytree if path.is_dir() else shutil.copyfile)(path, folder / name)
    copied = "".join(f"\nCopied {path} to {folder / name}." for name, path in copies.items())
    return f"Wrote a project in {folder}. Build it there with `lagnet run`.{copied}"


def _requirement() -> str:
    """The very copy that is running, by its address: a package index may have another lagnet."""
    origin = json.loads(distribution("lagnet").read_text("direct_url.json") or "{}")
    if repository := origin.get("vcs_info"):
        return f"lagnet @ {repository['vcs']}+{origin['url']}@{repository['commit_id']}\n"
    if not origin:
        return f"lagnet=={__version__}\n"
    return (
        f"# This is lagnet=={__version__}, from a place on one machine. For co-authors and CI,\n"
        "# give an address that they can reach: lagnet @ git+https://HOST/PATH@COMMIT\n"
        f"lagnet @ {origin['url']}\n"
    )
