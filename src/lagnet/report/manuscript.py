"""A manuscript and the results that it quotes, as files of plain LaTeX that compile alone."""

import json

from lagnet.report.latex import escape
from lagnet.report.nouns import Noun
from lagnet.report.pruning import closing_list, pruned
from lagnet.report.quotable import Quotable
from lagnet.report.quoting import Quoter
from lagnet.report.sources import TAG, Source

BEGIN = r"\begin{document}"
PLACES = "lines.json"  # in the archive: the file and line that each line of main.tex came from


def users_manuscript(source: Source, results: Quotable) -> dict[str, bytes]:
    """Every name must have a value. Nothing of the prose is changed."""
    quoter = Quoter(source, results, strict=True)
    text = quoter.resolve(source.text)
    if quoter.files:
        text = text.replace(BEGIN, r"\usepackage{graphicx,booktabs,array}" + BEGIN, 1)
    places = [source.place(line) for line in text.splitlines()]
    files = {"main.tex": TAG.sub("", text).encode(), PLACES: json.dumps(places).encode()}
    return files | quoter.files | _attachments(source)


def shipped_manuscript(source: Source, results: Quotable, noun: Noun) -> dict[str, bytes]:
    """The report or the replication, in the study's words, without what has nothing to say."""
    quoter, printed = Quoter(source, results, strict=False), Noun(*map(escape, vars(noun).values()))
    text = quoter.resolve(printed.reword(TAG.sub("", source.text)))
    preamble, _, body = text.partition(BEGIN)
    body = pruned(body).replace(r"\omissions", closing_list(quoter.omissions))
    return {"main.tex": (preamble + BEGIN + body).encode()} | quoter.files | _attachments(source)


def _attachments(source: Source) -> dict[str, bytes]:
    return {name: file.read_bytes() for name, file in source.attachments.items()}
