import pickle

import numpy as np
import pandas as pd
import pytest

import lagnet
from lagnet.analyses.networks import analysis
from lagnet.analyses.networks.settings import NetworkSettings
from lagnet.networks.registry import METHODS


@pytest.fixture(scope="module")
def estimates():
    returns = pd.DataFrame(np.random.default_rng(0).normal(size=(300, 120)))
    return next(analysis.run(returns, ["var"]))


def test_the_networks_share_their_rows_and_are_those_of_the_library():
    returns = pd.DataFrame(np.random.default_rng(0).normal(size=(300, 4)))
    returns.iloc[100:150, 0] = np.nan
    complete = returns.dropna().reindex(returns.index)
    for found in analysis.run(returns, [*METHODS]):
        for net in found.by_errors.values():
            assert (net.observations == 248).all(axis=None)
            alone = lagnet.network(complete, net.method, net.errors, control="threshold")
            pd.testing.assert_frame_equal(net.t_values, alone.t_values)


@pytest.mark.parametrize("rows", [1, 2, 6])
def test_too_few_rows_are_refused(rows):
    returns = pd.DataFrame(np.random.default_rng(0).normal(size=(rows, 4)))
    with pytest.raises(lagnet.InputError, match="observations"):
        next(analysis.run(returns, ["var"]))


def test_only_wide_panels_are_abridged_and_only_by_default():
    assert [NetworkSettings().abridges(series) for series in (1000, 1001)] == [False, True]
    assert not NetworkSettings(full_files=True).abridges(5000)


def test_single_precision_keeps_the_edges_in_under_half_the_space(estimates):
    small = analysis.in_single_precision(estimates)
    assert len(pickle.dumps(small)) < len(pickle.dumps(estimates)) / 2
    for errors, net in estimates.by_errors.items():
        found = small.by_errors[errors].edges()
        pd.testing.assert_frame_equal(found, net.edges(), check_dtype=False, rtol=1e-5)


def test_an_abridged_list_is_the_start_of_the_whole_one(estimates, caplog):
    net = estimates.by_errors["robust"]
    assert analysis.strongest(net) is net
    whole = net.at_threshold(0)
    found = analysis.strongest(whole).edges(own_lags=True)
    pd.testing.assert_frame_equal(found, whole.edges(own_lags=True).head(10_000))
    assert "10,000 strongest edges of 14,400" in caplog.text
