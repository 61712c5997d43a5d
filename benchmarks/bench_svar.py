"""Structural VARs beside R's vars and statsmodels, on series of order 1, which suit both."""

import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd
from harness import Row, megabytes, panel, seconds
from statsmodels.tsa.vector_ar.svar_model import SVAR

import lagnet
from lagnet.panel.recursions import propagate

DRAWS = 200


def vars_seconds(series, a, b):
    """For a fit and for bands, or None without R and its package."""
    if not shutil.which("Rscript"):
        print("Rscript is not on PATH, so vars is not timed.", file=sys.stderr)
        return None
    with tempfile.TemporaryDirectory() as folder:
        files = [Path(folder, f"{k}.csv") for k in range(3)]
        for file, table in zip(files, (series, a, b), strict=True):
            pd.DataFrame(table).to_csv(file, index=False, na_rep="NA")
        done = subprocess.run(
            ["Rscript", Path(__file__).with_suffix(".R"), *files],
            env=os.environ | {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"},
            capture_output=True,
            text=True,
        )
    if done.returncode:
        print(f"vars is not timed:\n{done.stderr}", file=sys.stderr)
        return None
    return [*map(float, done.stdout.split())]


def statsmodels_seconds(series, a, b):
    """Its bands are timed for a tenth of the draws, and scaled up."""
    a, b = (np.where(np.isnan(m), "E", np.nan_to_num(m).astype(int).astype(str)) for m in (a, b))

    def fit():
        return SVAR(series.to_numpy(), "AB", A=a.copy(), B=b.copy()).fit(maxlags=2, solver="bfgs")

    model = fit()
    return seconds(fit), 10 * seconds(lambda: model.sirf_errband_mc(repl=DRAWS // 10, steps=10), 1)


def comparison(width, kind):
    rng = np.random.default_rng(0)
    a, b = np.eye(width) + np.tril(np.full((width, width), np.nan), -1), np.diag([np.nan] * width)
    if kind == "over-identified":
        a[2:, 1] = 0
    if kind == "effects in both A and B":  # lagnet climbs from 12 starts, the peers from one
        a[2:, 1:], b[3, 2] = np.eye(4)[2:, 1:], np.nan
    mixing = np.linalg.inv(np.where(np.isnan(a), rng.uniform(-0.3, 0.3, a.shape), a))
    shocks = rng.standard_normal((502, width)) @ mixing.T
    series = pd.DataFrame(propagate(shocks, np.array([[0.3], [0.1]]))).add_prefix("S")
    fit = lagnet.fit_var(series, 2)
    once = seconds(lambda: lagnet.fit_svar(fit, a, b).A_se, 20)
    bands = seconds(lambda: lagnet.fit_svar(fit, a, b).irf(10, DRAWS), 5)
    peers = {"vars": vars_seconds(series, a, b), "statsmodels": statsmodels_seconds(series, a, b)}
    for peer, times in peers.items():
        if times:
            size = f"{kind}, {width} x 500"
            yield Row(f"AB fit with standard errors, {size}", once, peer, times[0], "2")
            yield Row(f"Bands from {DRAWS} draws, {size}", bands, peer, times[1], "20")


def rows():
    yield from comparison(4, "just identified")
    yield from comparison(4, "over-identified")
    yield from comparison(4, "effects in both A and B")
    yield from comparison(10, "just identified")
    fit = lagnet.fit_var(panel(10, 87_600), 2)
    values = np.ascontiguousarray(fit.sample.values)
    base = seconds(lambda: [values[lag : lag - 3].T @ values[3:] for lag in range(3)])

    def work():
        return lagnet.fit_svar(fit).irf(10, DRAWS)

    task, floor = f"Bands from {DRAWS} draws, Cholesky, 10 x 87,600", "the draws' lagged products"
    yield Row(task, seconds(work, 1), floor, DRAWS * base, floor=True, megabytes=megabytes(work))
