# %% [markdown]
# # Capitalisations, and the account of the data's quality
# A coin with no capitalisation stays in the networks. Only the capitalisation statistics lack it.

# %%
import sys

import pandas as pd

from lagnet.errors import listing
from lagnet.market.capitalisation import choose_capitalisation, read_capitalisation
from lagnet.pipeline.findings import Table, save_findings
from lagnet.pipeline.inputs import save_manifest
from lagnet.pipeline.job import current_job
from lagnet.pipeline.store import load, save

job = current_job("capitalisation")
screening, file = load(job.input["screening"]), job.settings["capitalisation"]
numbers, coverage = screening["numbers"], screening["coverage"]

# %%
by_date, date = choose_capitalisation(
    coverage.index,
    load(job.input["provided"]) if "provided" in job.input else None,
    read_capitalisation(file) if file else None,
    (numbers["start"], numbers["end"]),
    job.settings["date"],
)
chosen = by_date[date] if date else pd.Series(float("nan"), coverage.index)
lacking = chosen.index[chosen.isna()] if date else chosen.index[:0]
if len(lacking):
    print(f"No capitalisation at {date}: {listing(lacking)}.", file=sys.stderr)

# %%
unsized = {"Coin": lacking, "Reason": "kept, but has no capitalisation"}
unsized = pd.DataFrame(unsized | {"Coverage (%)": 100 * coverage[lacking].to_numpy()})
exclusions = pd.concat([screening["exclusions"], unsized])
reasons = exclusions["Reason"].str.replace(r"^(duplicate|copy) of .*", r"\1", regex=True)
groups = exclusions["Coin"].groupby(reasons.to_numpy(), sort=False)
summary = pd.DataFrame(
    [(reason, len(coins), listing(sorted(coins), 60)) for reason, coins in groups],
    columns=["Reason", "Number", "Coins"],
)

# %%
save(job.output["capitalisation"], {"by_date": by_date, "date": date, "chosen": chosen})
save_manifest(job.output["manifest"], {file: "supplied by the user"} if file else {})
save_findings(
    job.output["numbers"],
    numbers
    | {
        "sized": bool(date),
        "size_date": date,
        "unsized": len(lacking),
        "any_unsized": len(lacking) > 0,
    },
    {
        "returns_reasons": Table(summary, widths={"Coins": 0.58}),
        "returns_exclusions": Table(exclusions, {"Coverage (%)": 1}, most_rows=8),
        "returns_faults": Table(screening["faults"], most_rows=10),
        "returns_doubtful": Table(screening["doubtful"], {"Change in price (%)": 0}, most_rows=6),
    },
)
