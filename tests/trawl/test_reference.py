"""Against R's trawl 0.2.2, the routines of Bennedsen and others, and real counts."""

import gzip
import json

import numpy as np
import pandas as pd
import pytest

from lagnet import fit_trawl
from lagnet.trawl.fit import rank_trawls
from lagnet.trawl.likelihood import PairwiseLikelihood
from lagnet.trawl.shapes import DoubleExponential, Exponential, LongMemory, SupIG, overlap
from lagnet.trawl.sources import count_extremes, count_messages

NAMES = {"Exp": "exp", "DExp": "double_exp", "supIG": "sup_ig", "LM": "long_memory"}
NAMES |= {"IG": "sup_ig", "GAM": "long_memory"}
FAMILIES = {"Exp": Exponential, "DExp": DoubleExponential, "supIG": SupIG, "LM": LongMemory}


@pytest.fixture(scope="module")
def folder(shared):
    return shared / "reference/trawl"


@pytest.fixture(scope="module")
def r(folder):
    sim, lobster = (
        json.loads((folder / f"{n}_expected.json").read_text()) for n in ("sim", "lobster")
    )
    return sim | lobster


@pytest.fixture(scope="module")
def amazon(folder):
    return pd.read_csv(folder / "lobster_AMZN_counts_5s.csv", index_col=0)


@pytest.fixture(scope="module")
def series(folder, amazon):
    simulated = (pd.read_csv(folder / f"sim_{kind}variate.csv") for kind in ("uni", "bi"))
    return {name: table[[name]] for table in (amazon, *simulated) for name in table}


@pytest.mark.parametrize(
    ("name", "values"),
    [("Exp", [0.25]), ("DExp", [0.3, 0.1, 1]), ("supIG", [0.4, 1.5]), ("LM", [4, 2.5])],
)
def test_curves_and_autocorrelations(r, name, values):
    shape, ages = FAMILIES[name](*values), np.array(r["grid_s"])
    np.testing.assert_allclose(shape.height(ages), r[f"d_{name}"]["value"], rtol=1e-12)
    np.testing.assert_allclose(shape.acf(ages), r[f"acf_{name}"]["value"], rtol=1e-12)


@pytest.mark.parametrize("name", ["Exp", "DExp_L5", "DExp_L20", "supIG_L20", "LM_L20"])
def test_overlaps(r, name):
    family = name.split("_")[0]
    fitted = (r[f"{kind}.{name}"]["value"] for kind in ("submissions", "deletions"))
    pair = [FAMILIES[family](*[*values.values()][:-1]) for values in fitted]
    expected = r.get(f"{name}.R12") or r[f"{family}.R12"]
    assert overlap(*pair) == pytest.approx(expected["quadrature_of_min_d"], rel=1e-7)


def test_moment_fits_are_at_least_as_good(r, series):
    fits = {key: entry["sse"] for key, entry in r.items() if "sse" in entry}
    assert len(fits) == 18
    for key, theirs in fits.items():
        name, model = key.split(".")
        family, lags = model.split("_L")
        fit = fit_trawl(series[name], NAMES[family], "poisson", lags=int(lags))
        assert fit.misfit <= theirs + 1e-12, key


def test_the_two_stages_at_one_lag_give_the_same_parameters(r, series, amazon):
    simulated = pd.concat([series[f"negbin_dep_Exp_{k}"] for k in (1, 2)], axis=1)
    for counts, key in (amazon, "Exp"), (simulated, "negbin_dep_Exp"):
        ours = fit_trawl(counts, lags=1, joint=False).parameters
        common = ours["all", "common"]
        assert common == pytest.approx(r[f"{key}.dependence"]["value"]["kappa12"])
        for name in counts:
            law = r[f"{name}.Exp.marginal"]["value"]
            assert ours[name, "rate"] == pytest.approx(r[f"{name}.Exp"]["value"]["lambda"])
            assert ours[name, "dispersion"] == pytest.approx(law["a"])
            assert ours[name, "own"] + common == pytest.approx(law["m"])


@pytest.mark.parametrize("law", ["Poisson", "NB"])
@pytest.mark.parametrize("family", ["Exp", "IG", "GAM"])
def test_pairwise_likelihoods_and_their_maxima(folder, law, family):
    spread = pd.read_csv(folder / "spread_A_2020-05-04_5s.csv")
    entry = json.loads((folder / "pairwise_likelihood_expected.json").read_text())[
        f"{law}_{family}"
    ]
    p, theirs = entry["params"], entry["cl_authors_kernel"]
    shape = {
        "Exp": lambda: Exponential(p["lambda"]),
        "IG": lambda: SupIG(p["delta"], p["gamma"]),
        "GAM": lambda: LongMemory(p["alpha"], p["H_gamma"] + 1),
    }[family]()
    a = p["theta"] / (1 - p["theta"]) if law == "NB" else 0
    mean = shape.area * (p["m"] * a if a else p["v"])
    likelihood = PairwiseLikelihood(spread["y"].to_numpy(float), 10, "y")
    assert likelihood(shape.stretched(12), mean, a) == pytest.approx(theirs, abs=1e-6)
    marginal = "negbin" if a else "poisson"
    fit = fit_trawl(spread, NAMES[family], marginal, delta=1 / 12, method="pairwise")
    assert fit.log_likelihood == pytest.approx(theirs, abs=1e-3)


def test_messages_give_the_saved_counts_with_or_without_a_header(folder, amazon, tmp_path):
    file = folder / "lobster_AMZN_2012-06-21_message_1.csv.gz"
    (bare := tmp_path / "bare.csv").write_bytes(
        gzip.decompress(file.read_bytes()).split(b"\n", 1)[1]
    )
    for path in file, bare:
        pd.testing.assert_frame_equal(count_messages(path), amazon, check_names=False)


@pytest.mark.parametrize("lags", [5, 10, 20])
def test_every_trawl_reaches_the_order_books_correlation(amazon, lags):
    for fit in rank_trawls(amazon, lags=lags):
        assert fit.correlation().iloc[0, 1] == pytest.approx(0.828, abs=0.03)
    mended, plain = (fit_trawl(amazon, "double_exp", lags=lags, joint=j) for j in (True, False))
    assert plain.correlation().iloc[0, 1] < 0.3
    assert mended.misfit < 1.01 * plain.misfit


def test_extremes_of_2021_are_more_correlated_than_the_model_can_be(real_returns):
    counts = count_extremes(real_returns)
    np.testing.assert_allclose([counts.mean(), counts.var()], [[5, 3], [19, 15]], rtol=0.08)
    assert counts.corr().iloc[0, 1] == pytest.approx(0.77, abs=0.01)
    fit = rank_trawls(counts)[0]
    assert fit.binds
    assert fit.ceiling.iloc[0, 1] == pytest.approx(0.48, abs=0.01)
    assert fit.marginal_ceiling.iloc[0, 1] == pytest.approx(0.48, abs=0.01)
