import numpy as np
import pandas as pd
import pytest
import scipy
from frictions import ragged, unpredictable

import lagnet
from lagnet.leaders.replication import compare_periods


@pytest.fixture(scope="module")
def periods():
    """C0 to C1 lasts, C2 to C3 reverses, C4 to C5 loses its target, and C6 to C7 is new."""
    returns = unpredictable(0, 8000, 10)
    past, later = returns.shift(fill_value=0), np.arange(8000) >= 4000
    for source, effect in {0: 0.2, 2: 0.2 - 0.4 * later, 4: 0.2, 6: 0.25 * later}.items():
        returns[f"C{source + 1}"] += effect * past[f"C{source}"]
    return returns[~later], returns[later].drop(columns="C5").assign(
        new=returns.C9[::-1].values[:4000]
    )


def test_edges_are_tested_again_on_the_shared_coins(periods):
    first, later = periods
    found = lagnet.network(first, level=0.01).replicate(later.iloc[:, ::-1])
    table = found.table.set_index("source").sort_index()
    assert table.same_sign.to_dict() == table.significant.to_dict() == {"C0": True, "C2": False}
    assert (found.same_sign_share, found.significant_share, found.untested) == (0.5, 0.5, 1)
    assert found.sign_p_value == pytest.approx(scipy.stats.binom.sf(0, 2, 0.5))
    expected = lagnet.network(later.drop(columns="new")).t_values.at["C0", "C1"]
    assert table.later_t_value["C0"] == pytest.approx(expected)
    assert "50% keep their sign" in repr(found.summary())
    assert len(found.plot().axes) == 2


def test_the_effects_that_changed_are_found(periods):
    changes = compare_periods(*periods, level=0.01).changes
    assert [*zip(changes.source, changes.target, strict=True)] == [("C2", "C3"), ("C6", "C7")]


def test_a_network_without_edges_has_nothing_to_test():
    found = compare_periods(*(unpredictable(1, 600, 4).iloc[k : k + 300] for k in (0, 300)))
    assert found.table.empty
    assert "no edge to test" in repr(found.summary())
    assert len(found.plot().axes) == 1


def test_bad_periods_are_refused(periods):
    first, later = periods
    for other, words in [
        (first[3000:], "overlap"),
        (later.add_prefix("X"), "share at least 2"),
        (later[:30], "51 consecutive"),
    ]:
        with pytest.raises(lagnet.InputError, match=words):
            compare_periods(first, other)


def test_rows_that_chose_the_edges_do_not_test_them(caplog):
    returns, other = unpredictable(2, 2000, 5), unpredictable(3, 2000, 5)
    net = lagnet.network(returns[:1200], threshold=1)
    fresh = net.replicate(returns[1200:]).table
    assert not caplog.text
    for start in 0, 700, 1199:
        assert net.replicate(returns[start:]).table.equals(fresh)
        assert f"leaves out {1200 - start} rows" in caplog.text
    with pytest.raises(lagnet.InputError, match="same returns"):
        net.replicate(returns[200:900])
    assert net.replicate(other[:1200]).later.nobs == net.nobs


def test_bars_of_another_length_are_refused():
    returns = unpredictable(2, 2000, 5).set_axis(pd.date_range("2021", periods=2000, freq="h"))
    with pytest.raises(lagnet.InputError, match=r"hour, but .* 4 hours"):
        lagnet.network(returns[:1000]).replicate(returns[1000:].resample("4h").sum())


@pytest.mark.slow
def test_chance_gives_what_is_stated():
    changed, tables = [], []
    for seed in range(300):
        returns = unpredictable(seed, 4000, 15)
        first, later = (ragged(half, seed) for half in (returns[:2000], returns[2000:]))
        tables.append(lagnet.network(first, threshold=1.5).replicate(later).table)
        for half in first, later:
            half["C1"] += 0.15 * half.C0.shift(fill_value=0)
        changed.append(len(compare_periods(first, later).changes) > 0)
    same, again = (
        np.concatenate([t[key] for t in tables]).mean() for key in ("same_sign", "significant")
    )
    print(f"\nSame sign {same:.1%}, significant {again:.1%}, any change {np.mean(changed):.1%}")
    assert same == pytest.approx(0.5, abs=0.02)
    assert again == pytest.approx(0.05, abs=0.01)
    assert np.mean(changed) <= 0.07
