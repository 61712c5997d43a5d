# %% [markdown]
# # Structural VARs: the tutorial's example and the leading coins
# In every matrix a row responds and a column is a shock.

# %%
import numpy as np
import pandas as pd

from lagnet.io.spreadsheets import write_csv
from lagnet.pipeline.job import current_job
from lagnet.pipeline.store import load, save
from lagnet.var.fit import fit_var
from lagnet.var.structural import study
from lagnet.var.structural.bootstrap import default_block
from lagnet.var.structural.fit import Paths, fit_svar
from lagnet.var.structural.pattern import from_names
from lagnet.var.structural.responses import ordering_shares, responses

job = current_job("svar_models")
settings = job.settings
steps, draws, seed, block = (settings[key] for key in ("steps", "draws", "seed", "block"))
returns, sizes = load(job.input["returns"]), load(job.input["capitalisation"])["chosen"]


def banded(paths: Paths) -> np.ndarray:
    return np.stack([paths.values, paths.lower, paths.upper])


# %% [markdown]
# The tutorial's example, simulated afresh. Its code fixes the shocks' variances at one.

# %%
example = fit_var(study.tutorial_series(seed), trend="n")
unit_lower = np.eye(3) + np.tril(np.full((3, 3), np.nan), -1)
a_model, b_model = fit_svar(example, unit_lower, np.eye(3)), fit_svar(example, B=unit_lower)
example_paths = b_model.irf(12, draws, seed)
below, truth = np.tril_indices(3, -1), study.TUTORIAL_IMPACT
columns = {
    "True\nA": np.linalg.inv(truth),
    "A-model\nestimate": a_model.A,
    "A-model\nstd. error": a_model.A_se,
    "True\nB": truth,
    "B-model\nestimate": b_model.B,
    "B-model\nstd. error": b_model.B_se,
}
tutorial = {
    "table": pd.DataFrame(
        {"Row": example.names[below[0]], "Column": example.names[below[1]]}
        | {heading: np.asarray(matrix)[below] for heading, matrix in columns.items()}
    ),
    "names": list(example.names),
    "responses": banded(example_paths),
    "truth": responses(study.TUTORIAL_LAG.T[None], truth, 12),
    "observations": example.nobs,
}

# %% [markdown]
# The leading coins, and the connectedness of the wider market.

# %%
order = study.by_size(returns, sizes)
with job.optional("coins", "leading", "lags", "A", "B", "long_run", "block", "iterations"):
    data = study.named(returns, settings["coins"] or order[: settings["leading"]])
    fit = fit_var(data, settings["lags"])
    A = from_names("svar.A", settings["A"], fit.names, diagonal=1.0)
    B = from_names("svar.B", settings["B"], fit.names, diagonal=np.nan)
    model = fit_svar(
        fit, A, B, settings["long_run"], settings["iterations"], errors=settings["errors"]
    )
    paths = model.irf(steps, draws, seed, block=block)
    summed = model.irf(steps, draws, seed, block=block, cumulative=True)
    shares = model.fevd(steps, draws, seed, block=block)
    market = study.market_connectedness(returns[order[: settings["market_coins"]]], steps)

# %%
frames = {"value": paths, "cumulative": summed, "share": shares}
sheet = pd.concat(
    [p.to_frame().set_axis([k, f"{k}_lower", f"{k}_upper"], axis=1) for k, p in frames.items()],
    axis=1,
)
write_csv(job.output["responses"], sheet.reset_index())
numbers = {key: settings[key] for key in ("lags", "steps", "draws", "long_run")} | {
    "named": bool(settings["coins"]),
    "sizes_known": sizes[fit.names].notna().all(),
    "cholesky": A is None and B is None and not settings["long_run"],
    "observations": fit.nobs,
    "block": block or default_block(fit),
    "failed": paths.failed,
    "connectedness_at_once_share": model.connectedness(1).iat[-2, -1],
    "market_at_once_share": market[1].iat[-2, -1],
    "market_share": market[steps].iat[-2, -1],
}
numbers |= study.inference_numbers(b_model, example_paths, prefix="example_")
numbers |= study.inference_numbers(model, paths, summed, shares)
stored = {
    "tutorial": tutorial,
    "numbers": numbers,
    "names": list(fit.names),
    "estimates": model.summary()[["entry", "estimate", "std_error"]],
    "responses": banded(paths),
    "shares": shares.values[-1],
    "orderings": ordering_shares(fit.coefficients, model.sigma, steps, seed),
    "connectedness": model.connectedness(steps).to_numpy(),
    "sent": market[steps].iloc[-2, :-1],
}
save(job.output["models"], stored)
