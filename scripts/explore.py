# %% [markdown]
# # The explorer
# One HTML file of the study's networks. What a stage left out, the page leaves out too.

# %%
from contextlib import suppress
from pathlib import Path

from lagnet.analyses import explorer
from lagnet.analyses.audit.analysis import Audit
from lagnet.analyses.audit.settings import AuditSettings
from lagnet.analyses.leaders.analysis import Leaders
from lagnet.analyses.networks.analysis import Estimates, read_controls
from lagnet.analyses.networks.settings import NetworkSettings
from lagnet.analyses.returns.quality import Quality
from lagnet.analyses.settings import General
from lagnet.errors import LeftOut
from lagnet.pipeline.job import current_job
from lagnet.pipeline.store import load, load_table
from lagnet.regression.sample import make_sample
from lagnet.report.explorer.page import Plate, write_page
from lagnet.report.findings import read_json

job = current_job("explore")
general, model = job.settings(General), job.settings(NetworkSettings)
networks, audit, noise, leaders = [], None, [], None
for path in job.input["estimates"]:
    with suppress(LeftOut):
        networks += [*load(path, Estimates).by_errors.values()]

# %%
for path in job.input["audit"]:
    with suppress(LeftOut):
        audit = load(path, Audit)
        sample = make_sample(load_table(job.input["returns"]), model.lags, read_controls(model))
        noise = explorer.against_noise(networks, audit, sample, general.seed)
for path in job.input["leaders"]:
    with suppress(LeftOut):
        leaders = load(path, Leaders)
captions = {name: text for path in job.input["captions"] for name, text in read_json(path).items()}
plates = [
    Plate(section, png, captions[png.stem])
    for section, png in zip(job.arguments["sections"], map(Path, job.input["figures"]), strict=True)
    if captions[png.stem]
]

# %%
views = explorer.views(networks, audit, job.settings(AuditSettings), general.threshold)
quality = load(job.input["quality"], Quality)
page = explorer.study_page(
    job.study, job.arguments["source"], quality, views, leaders, noise, plates
)
write_page(page, job.output["page"])
