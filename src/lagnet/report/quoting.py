"""The commands by which a manuscript quotes results, turned into plain LaTeX. See projects.md."""

import operator
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from lagnet.errors import InputError
from lagnet.report import latex
from lagnet.report.quotable import Quotable, unknown
from lagnet.report.sources import TAG, VERBATIM, Source

ARGUMENTS = {"result": 1, "pvalue": 1, "counted": 3, "when": 3, "fig": 1, "tab": 1, "omitted": 2}
MISSING = "\x03"  # stands for a value that the data does not define
COMPARISONS = {
    **{"<=": operator.le, ">=": operator.ge, "!=": operator.ne},
    **{"<": operator.lt, ">": operator.gt, "=": operator.eq},
}
_MARK = "\x04"  # on both sides of what a command became
_NAME = re.compile(r"(?<![\w.])(?![\d.]+(?![\w.]))\w[\w.-]*")
_SPACE = re.compile(r"(?:[ \t]*%?(?:\x01\d+\x02)?\n)?[ \t]*")


def _commands(source: Source) -> re.Pattern[str]:
    r"""A manuscript that has a `\fig` of its own keeps it, and writes ours as `\lagnetfig`."""
    own = re.findall(r"\\(?:(?:re)?newcommand\*?|providecommand|def)\{?\\(\w+)", source.text)
    names = [f"lagnet{name}" if name in own else f"(?:lagnet)?{name}" for name in ARGUMENTS]
    options = r"(?![a-zA-Z])(?P<star>\*?)(?:\[(?P<option>(?:[^\]{}]|\{(?:[^{}]|\{[^}]*\})*\})*)\])?"
    return re.compile(rf"{VERBATIM}|\\(?P<name>{'|'.join(names)}){options}")


def mentions(source: Source) -> Iterator[tuple[str, str]]:
    """Every name that the manuscript quotes, with its place, whatever its conditions come to."""
    for match in _commands(source).finditer(source.text):
        group = re.compile(r"\s*\{([^}]*)\}").match(source.text, match.end())
        if match["name"] and group and not match["name"].endswith("omitted"):
            place = source.place(source.text[match.end() :])
            yield from ((name, place) for name in _NAME.findall(TAG.sub("", group[1])))


@dataclass
class Quoter:
    """Unless it is `strict`, an absent value becomes MISSING and an absent exhibit is left out."""

    source: Source
    results: Quotable
    strict: bool
    files: dict[str, bytes] = field(default_factory=dict)  # the figures and tables that are shown
    omissions: list[tuple[str, str]] = field(default_factory=list)  # what, and why
    _rest: str = ""  # the text from the current command on

    def resolve(self, text: str) -> str:
        """A line that held nothing but commands goes, since a blank one would end a paragraph."""
        emptied = re.compile(rf"^[ \t]*{_MARK}(?:[ \t{_MARK}]|{TAG.pattern})*\n", re.M)
        return emptied.sub("", self._resolved(text)).replace(_MARK, "")

    def _resolved(self, text: str, after: str = "") -> str:
        parts, at, pattern = [], 0, _commands(self.source)
        while match := pattern.search(text, at):
            if not match["name"]:
                parts.append(text[at : (at := match.end())])
                continue
            parts.append(text[at : match.start()])
            name, at, groups = match["name"].removeprefix("lagnet"), match.end(), []
            self._rest = text[at:] + after
            for _ in range(ARGUMENTS[name]):
                start, at = self._group(text, at, name)
                groups.append(text[start : at - 1])
            tag = TAG.search(text, at)
            parts += _MARK, self._command(name, match, groups, tag[0] if tag else after), _MARK
        return "".join([*parts, text[at:]])

    def _command(self, name: str, match: re.Match[str], groups: list[str], after: str) -> str:
        key, option = TAG.sub("", groups[0]).strip(), match["option"]
        if name == "when":
            return self._resolved(groups[1 if self._holds(key) else 2], after)
        if name == "omitted":
            self.omissions.append((key, self.resolve(groups[1])))
            return ""
        if name in ("fig", "tab"):
            return self._float(name, key, match["star"], option and self._resolved(option, after))
        if (value := self._value(key)) is None:
            if self.strict:
                why = self.results.why_absent(key) or "The data does not define it."
                raise self._error(rf"{key} has no value. {why} Guard it with \when{{{key}}}.")
            return MISSING
        if name != "result" and isinstance(value, str):
            raise self._error(rf"\{name} needs a number, but {key} is text.")
        if name == "counted":
            return latex.counted(value, groups[1], groups[2], capital=bool(match["star"]))
        if option and not option.isdigit():
            raise self._error(rf"\{name}[{option}] takes a number of decimals.")
        decimals = int(option) if option else None
        return latex.p_value(value) if name == "pvalue" else latex.quoted(key, value, decimals)

    def _holds(self, condition: str) -> bool:
        """A truth, a count above zero, an exhibit that exists, or a comparison."""
        left, sign, right = [*re.split("(<=|>=|!=|<|>|=)", condition, maxsplit=1), "", ""][:3]
        if not sign:
            return condition in self.results.exhibits or bool(self._value(condition))
        first, second = (self._operand(side.strip()) for side in (left, right))
        return first is not None and second is not None and COMPARISONS[sign](first, second)

    def _operand(self, text: str) -> float | None:
        value = self._value(text) if _NAME.match(text) else text
        try:
            return None if value is None else float(value)
        except (TypeError, ValueError):
            raise self._error(f"{text} is no number, so it cannot be compared.") from None

    def _value(self, key: str) -> Any:
        if self.strict and key not in self.results.values and self.results.why_absent(key) is None:
            raise self._error(unknown(key, [*self.results.values, *self.results.exhibits]))
        return self.results.values.get(key)

    def _float(self, kind: str, key: str, star: str, caption: str | None) -> str:
        exhibit, why = self.results.exhibits.get(key), self.results.why_absent(key)
        if exhibit is None or exhibit.kind != kind:
            if not self.strict:
                self.omissions += [("figure", latex.escape(why))] if why else []
                return ""
            if why is not None:
                raise self._error(
                    rf"{key} has nothing to show. {why} Guard it with \when{{{key}}}."
                )
            if exhibit:
                raise self._error(rf"{key} is shown with \{exhibit.kind}, not \{kind}.")
            raise self._error(unknown(key, [*self.results.exhibits]))
        labelled = rf"\caption{{{caption or latex.escape(exhibit.caption)}}}\label{{{kind}:{key}}}"
        if kind == "fig":
            self.files[file := f"figures/{key}.pdf"] = exhibit.content.read_bytes()
            body = rf"\includegraphics[width=\linewidth]{{{file}}}{labelled}"
        else:
            table = latex.tabular(exhibit.content, exhibit.noun)
            self.files[file := f"tables/{key}.tex"] = table.encode()
            body = rf"\footnotesize\setlength{{\tabcolsep}}{{4pt}}{labelled}\input{{{file}}}"
        name = {"fig": "figure", "tab": "table"}[kind] + star
        return rf"\begin{{{name}}}[!{'tp' if star else 'htbp'}]\centering{body}\end{{{name}}}"

    def _group(self, text: str, at: int, name: str) -> tuple[int, int]:
        """Where the content of the next group in braces starts, and where the group has ended."""
        start = space.end() if (space := _SPACE.match(text, at)) else at
        depth = 0
        if text.startswith("{", start):
            for brace in re.compile(r"\\.|[{}]").finditer(text, start):
                depth += {"{": 1, "}": -1}.get(brace[0], 0)
                if not depth:
                    return start + 1, brace.end()
        raise self._error(rf"\{name} is written \{name}{'{...}' * ARGUMENTS[name]}.")

    def _error(self, problem: str) -> InputError:
        return InputError(f"{self.source.place(self._rest)}: {problem}")
