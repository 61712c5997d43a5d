"""A manuscript's LaTeX files as one text, which remembers where each line came from."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from lagnet.errors import InputError

TAG = re.compile("\x01(\\d+)\x02")  # ends each line, with its place in `Source.lines`
VERBATIM = (
    r"\\begin\{(?P<kind>verbatim|lstlisting|minted)\*?\}[\s\S]*?\\end\{(?P=kind)\*?\}"
    r"|\\verb\*?(?P<mark>[^\w\s]).*?(?P=mark)|\\(?:url|href)\{[^}]*\}|\\[\\%]"
)
_COMMENT = re.compile(f"{VERBATIM}|(?P<comment>%[^\x01\n]*)")
_INPUT = re.compile(VERBATIM + r"|\\(?P<command>input|include)\{(?P<name>[^}#]*)\}")
_PICTURE = re.compile(r"(\\includegraphics\*?(?:\[[^\]]*\])*\{)([^}#]*)\}")
STYLES = ".cls", ".sty", ".bst", ".clo", ".cfg", ".def", ".bbx", ".cbx", ".ldf"


@dataclass
class Source:
    main: Path
    text: str = ""  # without comments, and with every `\\input` in place
    lines: list[tuple[Path, int]] = field(default_factory=list)
    read: list[Path] = field(default_factory=list)
    attachments: dict[str, Path] = field(default_factory=dict)  # by their names in the archive

    def place(self, text: str) -> str:
        """The file and line on which a part of the text, taken up to its end, begins."""
        tag = TAG.search(text)
        file, line = self.lines[int(tag[1]) if tag else -1]
        return f"{file}, line {line}"


def read_source(main: Path) -> Source:
    """Read a manuscript, and find the pictures, bibliographies and styles that it needs."""
    source, folder = Source(main), main.parent
    source.text = _with_pictures(source, _inlined(source, main, ()))
    lists = re.findall(r"\\(?:bibliography|addbibresource)\{([^}]*)\}", source.text)
    for name in (name.strip() for names in lists for name in names.split(",")):
        if file := _find(folder, name, ["", ".bib"]):
            inside = _archived(source, file, "bibliographies").removesuffix(".bib")
            pattern = rf"(\\(?:bibliography|addbibresource)\{{[^}}]*?){re.escape(name)}"
            inside += ".bib" * name.endswith(".bib")
            source.text = re.sub(pattern, lambda m, new=inside: m[1] + new, source.text)  # type: ignore[misc]
    for file in sorted(folder.rglob("*")):
        if file.suffix in STYLES:
            _archived(source, file, "")
    return source


def _inlined(source: Source, file: Path, chain: tuple[Path, ...]) -> str:
    if file in chain:
        raise InputError(f"{file} includes itself.")
    try:
        lines = file.read_text(encoding="utf-8-sig").splitlines()
    except UnicodeError:
        raise InputError(f"{file} is not UTF-8 text. Save it as UTF-8.") from None
    source.read.append(file)
    tagged = "".join(f"{line}\x01{len(source.lines) + k}\x02\n" for k, line in enumerate(lines))
    source.lines += [(file, k + 1) for k in range(len(lines))]

    def included(match: re.Match[str]) -> str:
        if not (match["name"] and (part := _find(source.main.parent, match["name"], [".tex", ""]))):
            return match[0]  # TeX may find it among its own files
        text = _inlined(source, part, (*chain, file))
        if match["command"] == "include":
            return rf"\clearpage {text}\clearpage "
        return re.sub(
            r"(?:(?<!\\)%)?(\x01\d+\x02)\n$", r"\1 ", text
        )  # its last line ends no paragraph

    return _INPUT.sub(included, _COMMENT.sub(lambda m: "%" if m["comment"] else m[0], tagged))


def _with_pictures(source: Source, text: str) -> str:
    paths = re.search(r"\\graphicspath\{((?:\s*\{[^}]*\})*)", text)
    folders = ["", *re.findall(r"\{([^}]*)\}", paths[1] if paths else "")]

    def found(name: str) -> Iterator[Path | None]:
        suffixes = ["", ".pdf", ".png", ".jpg", ".jpeg", ".eps"]
        return (_find(source.main.parent / folder, name, suffixes) for folder in folders)

    def attached(match: re.Match[str]) -> str:
        file = next(filter(None, found(match[2])), None)
        return f"{match[1]}{_archived(source, file, 'pictures')}}}" if file else match[0]

    return _PICTURE.sub(attached, text)


def _find(folder: Path, name: str, suffixes: list[str]) -> Path | None:
    return next(filter(Path.is_file, (folder / f"{name.strip()}{end}" for end in suffixes)), None)


def _archived(source: Source, file: Path, elsewhere: str) -> str:
    """A file's name in the archive. One from outside the manuscript's folder goes `elsewhere`."""
    path = file.relative_to(source.main.parent) if file.is_relative_to(source.main.parent) else file
    if ".." in path.parts or path.is_absolute():
        path = Path(elsewhere, f"{len(source.attachments)}-{file.name}")
    source.attachments[path.as_posix()] = file
    return path.as_posix()
