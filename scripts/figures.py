# %% [markdown]
# # A stage's figures
# Each figure is drawn by the function of its name in the stage's module of figures.

# %%
from importlib import import_module

from lagnet.pipeline.job import LeftOut, current_job
from lagnet.pipeline.store import load
from lagnet.report.style import blank, save_figure

job = current_job("figures")
names = job.settings["names"]

# %%
try:
    data = load(job.input["plots"])
    drawn = [getattr(import_module(job.settings["drawer"]), name)(data) for name in names]
except LeftOut as reason:
    drawn = [blank(f"Left out. {reason}") for _ in names]

# %%
for figure, pdf, png in zip(drawn, job.output["pdf"], job.output["png"], strict=True):
    save_figure(figure, pdf, png, job.settings["simulated"])
