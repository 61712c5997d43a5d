"""The planted benchmark, and the stage that reports it."""

import numpy as np
import pandas as pd
import pytest
from builds import findings, lagnet_run

import lagnet
from lagnet.analyses.estimators import planted
from lagnet.market.simulate import market_noise


def simulated(steps, coins):
    return pd.DataFrame(market_noise(np.random.default_rng(7), steps, coins))


def test_score_of_a_case_worked_by_hand():
    effects, t_values = np.zeros((2, 1, 4, 4))
    effects[0, 0, :] = effects[0, 1, 0] = 1  # four edges and a self-loop
    t_values[0, 0], t_values[0, 2, 0], t_values[0, 3, 0] = [99, 9, -8, 5], 6, 1
    score = planted.score(t_values, effects)
    assert (score.recall, score.false_edge_rate, score.false_discovery_rate) == (0.5, 1 / 8, 0.25)
    assert np.array_equal(score.precisions[[100, 140, 160]], [1, 0.75, np.nan], equal_nan=True)


def test_markets_hold_the_effects_that_they_report():
    noise = planted.benchmark_noise(simulated(2000, 60))
    returns, effects = next(planted.planted_markets(noise, "hub", 1))
    values = returns.to_numpy()
    shocks = values[1:] - values[:-1] @ effects
    assert np.allclose(np.sort(np.abs(shocks)), np.sort(np.abs(noise[1:])))
    assert (effects[0] > 0).mean() > 0.6
    assert [len(e) for _, e in planted.planted_markets(noise, "small", 1)] == [20] * 3


def test_noise_is_bounded_whatever_the_column_order():
    returns = simulated(9000, 210)
    noise = planted.benchmark_noise(returns)
    assert noise.shape == (8760, 200)
    assert np.allclose(noise, planted.benchmark_noise(returns.iloc[:, ::-1]))
    with pytest.raises(lagnet.InputError, match="at least 10 series and 1,000 observations"):
        planted.benchmark_noise(returns.iloc[:, :3])


def test_weighted_var_finds_known_pairs_in_2021(real_returns):
    edges = lagnet.network(real_returns, "weighted_var", control="fdr").adjacency
    for parent, token in ("VET", "VTHO"), ("THETA", "TFUEL"), ("SOL", "SRM"):
        assert edges.loc[parent, token]


def test_stage(tmp_path):
    lagnet_run(tmp_path, "estimators", extends="demo", simulation={"coins": 12, "hours": 8760})
    found = findings(tmp_path, "estimators")
    numbers = found["numbers"]
    assert numbers["random_recall"] > numbers["random_rank_recall"] > numbers["classical_recall"]
    assert numbers["own_discoveries"] == len(found["tables"]["estimators_edges"]["rows"]) > 0
    assert (tmp_path / "figures/trial/estimators_curves.pdf").exists()


@pytest.mark.slow
@pytest.mark.parametrize(
    ("panel", "variant", "replicates", "gain"),
    [
        ("2021", "random", 10, 2),
        ("2021", "positive", 10, 1.8),
        ("2021", "hub", 10, 1.8),
        ("2021", "small", 10, 1.5),
        ("2021, 20 coins", "random", 60, 1.4),
        ("2021, 20 coins", "hub", 60, 1.2),
        ("2021, 10 coins", "hub", 100, 1),
        ("2021, half the year", "positive", 6, 2),
        ("Simulated", "random", 6, 1.8),
        ("Simulated", "hub", 6, 1.8),
    ],
)
def test_accuracy_on_fresh_seeds(real_returns, panel, variant, replicates, gain):
    """Prints the rows of the table in docs/methods/estimators.md."""
    seed = 90210
    noise = planted.benchmark_noise(
        simulated(8760, 171) if panel == "Simulated" else real_returns, seed
    )
    part = {"20 coins": np.s_[:, :20], "10 coins": np.s_[:, :10], "half the year": np.s_[-4380:]}
    noise = noise[part.get(panel.removeprefix("2021, "), ...)]
    scores = planted.compare(noise, variant, replicates, seed)
    ours, ranks, selection = (scores[t] for t in ("Weighted VAR", "Rank VAR", "Causation entropy"))
    cells = [f"{score.recall:.2f}" for score in scores.values()]
    cells += [f"{ours.recall / ranks.recall:.2f}", f"{ours.false_edge_rate:.2%}"]
    cells += [f"{ours.false_discovery_rate:.1%}"]
    print(f"\ncausation_entropy: false discoveries {selection.false_discovery_rate:.1%}")
    print(f"| {' | '.join([panel, planted.VARIANTS[variant], *cells])} |")
    assert ours.recall >= gain * ranks.recall
    assert max(ours.false_edge_rate, selection.false_edge_rate) <= 0.014
    assert max(ours.false_discovery_rate, selection.false_discovery_rate) <= planted.LEVEL
