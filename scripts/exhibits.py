# %% [markdown]
# # A stage's figures and tables
# Each figure is drawn by the function of its name in the stage's `figures.py`.

# %%
from functools import cache
from importlib import import_module

from lagnet.analyses.settings import General
from lagnet.errors import LeftOut
from lagnet.pipeline.exhibits import write_figure, write_report_caption, write_table
from lagnet.pipeline.job import current_job
from lagnet.pipeline.store import load
from lagnet.report.findings import read_json, write_json
from lagnet.report.nouns import Noun

job = current_job("exhibits")
noun, result = (
    Noun.of(job.settings(General).series),
    cache(lambda: load(job.input["result"], object)),
)

# %%
tables, captions = read_json(job.input["numbers"]).get("tables", {}), {}
reasons: dict[str, str] = {}
for sheet, tex in zip(job.output["csv"], job.output["tex"], strict=True):
    captions[sheet.stem] = write_table(tables.get(sheet.stem), sheet, tex, noun)
for pdf, png in zip(job.output["pdf"], job.output["png"], strict=True):
    draw = getattr(import_module(job.arguments["drawer"]), pdf.stem)
    outcome = write_figure(lambda: draw(result()), pdf, png, job.arguments["simulated"], noun)  # noqa: B023
    captions[pdf.stem] = None if isinstance(outcome, LeftOut) else outcome
    reasons |= {pdf.stem: str(outcome)} if isinstance(outcome, LeftOut) else {}

# %%
for path in job.output["report_captions"]:
    write_report_caption(path, captions[path.stem])
write_json(job.output["captions"], captions | {"left out": reasons})
