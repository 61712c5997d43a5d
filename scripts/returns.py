# %% [markdown]
# # Screened log returns
# Returns never span a gap and nothing is filled. Every coin that is left out has a reason.

# %%
import sys

from lagnet.errors import InputError
from lagnet.market import quality
from lagnet.market.read import read_panel, read_prices_and_evidence
from lagnet.market.screen import screen
from lagnet.pipeline.inputs import save_manifest
from lagnet.pipeline.job import current_job
from lagnet.pipeline.store import load, save

job = current_job("returns")
settings = job.settings
files, is_prices = settings["files"], not settings["returns"]
if not files and "prices" not in job.input:
    raise InputError("Give either --prices or --returns, or a study with a source.")
if not files:
    table = load(job.input["prices"])
    evidence = load(job.input["evidence"]) if "evidence" in job.input else {}
else:
    table, evidence = (
        read_prices_and_evidence(files[0]) if is_prices else (read_panel(files[0]), {})
    )

# %%
choices = {
    key: value for key, value in settings.items() if key not in ("files", "returns", "state")
}
screening = screen(table, is_prices, **choices, **evidence)
numbers = quality.summary(screening) | {
    "chose_coverage": settings["min_coverage"] is None,
    "least_share": settings["min_coverage"],
    "drops_faults": settings["drop_faults"],
    "from_prices": is_prices,
}
for line in quality.notices(screening, numbers):
    print(line, file=sys.stderr)

# %%
save(job.output["returns"], screening.sample)
save(job.output["plots"], quality.picture(screening))
save(
    job.output["screening"],
    {
        "numbers": numbers,
        "coverage": screening.coverage.drop([*screening.reasons]),
        "exclusions": quality.exclusions(screening),
        "faults": quality.faults(screening),
        "doubtful": quality.doubtful(screening),
    },
)
if files:
    save_manifest(job.output["manifest"], dict.fromkeys(files, "supplied by the user"))
