# %% [markdown]
# # Counts from a file
# A table of counts, or the submissions and deletions among an order book's messages.

# %%
from lagnet.errors import InputError, listing
from lagnet.market.read import read_panel
from lagnet.pipeline.inputs import save_manifest
from lagnet.pipeline.job import current_job
from lagnet.pipeline.store import save
from lagnet.trawl.sources import count_messages

job = current_job("trawl_counts")
table, messages = job.settings["counts"], job.settings["messages"]
if table and messages:
    raise InputError("Set trawl.counts or trawl.messages, not both.")

# %%
if messages:
    clock = {key: job.settings[key] for key in ("start", "end", "seconds")}
    counts, facts = count_messages(messages, **clock), clock
else:
    counts, facts = read_panel(table), {}
series = job.settings["series"] or list(counts.columns[:4])
if absent := [name for name in series if name not in counts]:
    raise InputError(f"trawl.series names {listing(absent)}, but the file has {listing(counts)}.")

# %%
facts |= {"messages": bool(messages), "offered": counts.shape[1]}
save(job.output["counts"], {"counts": counts[series], "facts": facts})
save_manifest(job.output["manifest"], {table or messages: "user"})
