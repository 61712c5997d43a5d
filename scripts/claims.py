# %% [markdown]
# # The claims table
# The authors' column comes from the `published` study's committed numbers, so it needs no download.

# %%
import yaml

from lagnet.pipeline.findings import Table, load_numbers, save_findings
from lagnet.pipeline.home import HOME
from lagnet.pipeline.job import current_job
from lagnet.pipeline.store import load
from lagnet.report.claims import ABSENT, judge

job = current_job("claims")
claims = yaml.safe_load((HOME / "paper/claims.yaml").read_bytes())
study = load_numbers(job.input["statistics"])
authors = load_numbers(HOME / job.settings["authors"]) if job.settings["authors"] else study
null = load(job.input["audit"])["null"] if "audit" in job.input else None

# %%
table = judge(claims, authors, study, null, job.settings["level"])
there, here, exceeds = (table.iloc[:, k] for k in (3, 5, 6))
numbers = {
    "count": len(table),
    "authors_tested": (there != ABSENT).sum(),
    "authors_hold": (there == "yes").sum(),
    "tested": (here != ABSENT).sum(),
    "hold": (here == "yes").sum(),
    "null_tested": ((here == "yes") & (exceeds != ABSENT)).sum(),
    "exceed": ((here == "yes") & exceeds.str.startswith("yes")).sum(),
}
widths = {"Claim (rule)": 0.37, "Printed": 0.1}
save_findings(job.output["numbers"], numbers, {"claims": Table(table, widths=widths)})
