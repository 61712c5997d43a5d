"""Every model against the values of R's packages, to 1e-6 points."""

import json

import numpy as np
import pandas as pd
import pytest

import lagnet
from lagnet.spillovers.time_varying import Prior

pytestmark = pytest.mark.filterwarnings("ignore:The .* is explosive")


class Case:
    def __init__(self, folder, name):
        self.stem, self.name, self.lags = folder / name, name, 4 if name == "dy2012" else 1
        self.data = pd.read_csv(f"{self.stem}_input.csv", index_col=0, parse_dates=True)

    def json(self, part):
        return json.loads(self.stem.with_name(f"{self.name}_{part}.json").read_text())

    def path(self, part):
        table = pd.read_csv(f"{self.stem}_{part}.csv", index_col="row")
        return table.set_axis(self.data.index[table.index - 1])

    def fit(self, **options):
        return lagnet.connectedness(self.data, self.lags, **options)


@pytest.fixture(params=["dy2012", "crypto8"])
def case(request, shared):
    return Case(shared / "reference/connectedness", request.param)


def close(ours, theirs):
    np.testing.assert_allclose(ours, theirs, rtol=0, atol=1e-6)


def check_table(found, expected):
    names = {"table": "table", "to": "to_others", "from": "from_others", "net": "net"}
    names |= {"npdc": "net_pairwise", "tci": "total", "ctci": "corrected_total"}
    for theirs, ours in names.items():
        close(getattr(found, ours), expected[theirs])


def check_path(found, expected):
    close(found.total.loc[expected.index], expected.tci)
    close(found.net.loc[expected.index], expected.drop(columns="tci"))


def test_whole_sample(case):
    expected, found = case.json("static"), case.fit()
    check_table(found, expected["generalised"])
    check_table(case.fit(shocks="cholesky"), expected["cholesky"])
    close(found.lagged, 100 - np.diag(expected["fc_no_corr_n_ahead_9"]).mean())
    assert case.name != "dy2012" or round(found.total, 1) == 12.6


def test_rolling(case):
    found = case.fit(window=200)
    assert len(found.total) == len(case.data) - 199
    check_path(found, case.path("rolling"))


@pytest.mark.parametrize(
    ("shocks", "terms"), [("generalised", 100), ("cholesky", 100), ("generalised", 1000)]
)
def test_bands(case, shocks, terms):
    expected = case.json("frequency")[f"{shocks}_{terms}_terms"]
    found = case.fit(bands=[7, 30], horizon=terms, shocks=shocks)
    close(list(found.band_tables.values()), expected["tables"])
    close(found.bands, expected["absolute"])
    close(found.within_bands, expected["within"])


@pytest.mark.parametrize("quantile", [0.05, 0.5, 0.95])
def test_quantiles(case, quantile):
    expected = case.json("quantile")[str(quantile)]
    check_table(case.fit(model="quantile", quantile=quantile), expected["centred"])
    check_table(case.fit(model="quantile", quantile=quantile, centred=False), expected["uncentred"])


def test_rolling_bands_and_quantiles(case):
    expected = case.path("rolling_bands_quantiles")
    expected = expected[case.data.index.get_indexer(expected.index) % 20 == 19]
    assert len(expected) >= 10
    found = case.fit(window=200, step=20, bands=[7, 30])
    close(found.bands.loc[expected.index], expected.iloc[:, :3])
    for quantile, column in zip([0.05, 0.5, 0.95], expected.columns[3:], strict=True):
        found = case.fit(window=200, step=20, model="quantile", quantile=quantile, centred=False)
        close(found.total.loc[expected.index], expected[column])


@pytest.mark.parametrize("name", ["lasso", "elastic_net"])
def test_penalised(case, name):
    expected = case.json("penalised")[name]
    found = case.fit(model="lasso", penalty=expected["lambda"], l1_ratio=expected["alpha"])
    check_table(found, expected["generalised"])


def minnesota(data, lags, gamma):
    width = data.shape[1]
    variances = np.tile(np.repeat(gamma / np.arange(1, lags + 1) ** 2, width), width)
    return Prior(data.mean(), np.zeros((width, width * lags)), np.diag(variances), data.cov(), 0.1)


def test_time_varying_from_a_minnesota_prior(case):
    found = case.fit(model="tvp", prior=minnesota(case.data, case.lags, 0.1))
    check_path(found, case.path("tvp_minnesota").iloc[case.lags :])


def test_time_varying_from_a_fitted_prior(case):
    fit = lagnet.fit_var(case.data.iloc[:200].reset_index(drop=True))
    covariance = np.kron(np.eye(len(fit.names)), fit.inverse)
    sigma = fit.errors.T @ fit.errors / fit.nobs
    prior = Prior(case.data.mean(), fit.slopes.T, covariance, sigma, 0.1)
    found = lagnet.connectedness(case.data, model="tvp", decay=0.99, prior=prior)
    check_path(found, case.path("tvp_bayes").iloc[1:])


def test_time_varying_when_updates_explode(shared):
    case = Case(shared / "reference/connectedness", "crypto8")
    data = case.data.iloc[:120]
    found = lagnet.connectedness(data, 2, model="tvp", prior=minnesota(data, 2, 4))
    check_path(found, case.path("tvp_unstable").iloc[2:])
