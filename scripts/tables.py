# %% [markdown]
# # A stage's tables
# Each as CSV at full precision and as LaTeX. A table that the stage did not make is empty.

# %%
import csv

from lagnet.io.spreadsheets import inert
from lagnet.pipeline.findings import read_json
from lagnet.pipeline.job import current_job
from lagnet.report.latex import tabular

job = current_job("tables")
tables = read_json(job.input["numbers"]).get("tables", {})

# %%
for name, sheet, tex in zip(
    job.settings["names"], job.output["csv"], job.output["tex"], strict=True
):
    table = tables.get(name, {"columns": ["Left out"], "rows": []})
    headings = [heading.replace("\n", " ") for heading in table["columns"]]
    with sheet.open("w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows(map(inert, row) for row in [headings, *table["rows"]])
    tex.write_text(tabular(table) if name in tables else "Left out.\n", encoding="utf-8")
