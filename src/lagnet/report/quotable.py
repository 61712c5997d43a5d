"""All that a manuscript can quote, by name."""

from dataclasses import dataclass, field
from difflib import get_close_matches
from pathlib import Path
from typing import Any

from lagnet.report.findings import read_json
from lagnet.report.nouns import Noun


@dataclass(frozen=True)
class Exhibit:
    kind: str  # "fig" or "tab"
    caption: str
    content: Any  # a figure's PDF file, or a table as `Findings` stores it
    noun: Noun


@dataclass
class Quotable:
    values: dict[str, Any] = field(default_factory=dict)  # None where the data defines none
    exhibits: dict[str, Exhibit] = field(default_factory=dict)
    left_out: dict[str, str] = field(default_factory=dict)  # reasons, by stage or exhibit

    def add_findings(self, file: Path, stage: str, prefix: str, noun: Noun) -> None:
        """Its numbers are named `<stage>.<key>`, and its tables `<prefix><key>`."""
        findings = read_json(file)
        status = {"done": findings["status"] == "done", "reason": findings.get("reason")}
        for key, value in (status | findings.get("numbers", {})).items():
            text = isinstance(value, str)
            self.values[f"{stage}.{key}"] = noun.reword(value, has_names=True) if text else value
        if not status["done"]:
            self.left_out[stage] = self.values[f"{stage}.reason"]
        for name, table in findings.get("tables", {}).items():
            if any(cell is not None for row in table["rows"] for cell in row[1:] or row):
                caption = noun.reword(table["layout"]["caption"])
                self.exhibits[prefix + name] = Exhibit("tab", caption, table, noun)
            else:
                self.left_out[prefix + name] = ""

    def add_figures(self, file: Path, folder: Path, prefix: str, noun: Noun) -> None:
        """`file` holds captions by name, and under "left out" the reasons for absent figures."""
        captions = read_json(file)
        for name, reason in captions.pop("left out").items():
            self.left_out[prefix + name] = noun.reword(reason, has_names=True)
        for name, caption in captions.items():
            if caption is None:
                self.left_out.setdefault(prefix + name, "")
            elif (pdf := folder / f"{name}.pdf").is_file():
                self.exhibits[prefix + name] = Exhibit("fig", noun.reword(caption), pdf, noun)

    def why_absent(self, name: str) -> str | None:
        """The reason, if the name or its stage is known to be left out."""
        return self.left_out.get(name, self.left_out.get(name.rpartition(".")[0]))


def unknown(name: str, known: list[str]) -> str:
    """The message for a misspelt name."""
    ends = [other for other in known if other.endswith(f".{name}")]
    near = ends[:3] or get_close_matches(name, known, 1, 0.5)
    hint = f" Did you mean {' or '.join(near)}?" if near else ""
    return f"there is no result named {name}.{hint} `lagnet names` lists them."
