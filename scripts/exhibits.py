# %% [markdown]
# # A stage's figures and tables
# Each figure is drawn by the function of its name in the stage's `figures.py`.

# %%
from importlib import import_module

from lagnet.pipeline.exhibits import write_figure, write_report_caption, write_table
from lagnet.pipeline.job import current_job
from lagnet.report.findings import read_json, write_json

job = current_job("exhibits")
tables, captions = read_json(job.input["numbers"]).get("tables", {}), {}

# %%
for sheet, tex in zip(job.output["csv"], job.output["tex"], strict=True):
    captions[sheet.stem] = write_table(tables.get(sheet.stem), sheet, tex)
for pdf, png in zip(job.output["pdf"], job.output["png"], strict=True):
    draw = getattr(import_module(job.arguments["drawer"]), pdf.stem)
    captions[pdf.stem] = write_figure(
        draw, job.input["result"], pdf, png, job.arguments["simulated"]
    )

# %%
for path in job.output["report_captions"]:
    write_report_caption(path, captions[path.stem])
write_json(job.output["captions"], captions)
