"""How often a market with nothing to find gives a cross-coin edge, at a false discovery rate of 5%.

With `-m slow -s`, this prints the table of docs/methods/error-rates.md.
"""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

import lagnet
from lagnet.market.screen import screen
from lagnet.market.simulate import market_noise, planted_effects
from lagnet.networks.estimators.ranks import without_spillovers
from lagnet.networks.metrics.degrees import cross
from lagnet.networks.registry import METHODS
from lagnet.panel.recursions import propagate
from lagnet.regression.sample import make_sample

CONDITIONAL = ["var", "weighted_var", "rank_var", "causation_entropy"]
RAGGED = [name for name, method in METHODS.items() if method.together]


def gaussian(rng, rows, coins):
    return rng.normal(size=(rows, coins))


def crashing(rng, rows, coins):
    """A market with crashes that last three steps, and jumps of single coins."""
    values = market_noise(rng, rows, coins)
    for start in rng.integers(rows - 3, size=1 + rows // 1000):
        exposure = rng.uniform(0.5, 1.5, coins) + 0.4 * rng.normal(size=(3, coins))
        values[start : start + 3] -= rng.uniform(5, 15, (3, 1)) * exposure
    return values + (rng.random(values.shape) < 0.003) * rng.normal(0, 15, values.shape)


def null_markets(returns, method, draws):
    """Random signs for demeaned rows, unless the method measures what signs leave as it is."""
    sample, rng = METHODS[method].sample(returns - returns.mean()), np.random.default_rng(0)
    if method == "volatility":
        return without_spillovers(sample, 0, range(draws))
    signs = (rng.choice([-1, 1], (len(returns), 1)) for _ in range(draws))
    return (replace(sample, values=sample.values * sign) for sign in signs)


def simulated_markets(kind, rows, coins, method, draws):
    for seed in range(draws):
        returns = pd.DataFrame(kind(np.random.default_rng([seed, rows]), rows, coins))
        if kind is gaussian:
            yield make_sample(returns)
        elif method == "volatility":
            yield from without_spillovers(make_sample(returns), seed, range(1))
        else:
            signs = np.random.default_rng(seed).choice([-1, 1], (rows, 1))
            yield make_sample((returns - returns.mean()) * signs)


def share_with_an_edge(markets, method):
    estimates = (METHODS[method].estimate(market, "robust") for market in markets)
    return np.mean([cross(estimate.discoveries(0.05)).any() for estimate in estimates])


def real(shared, study):
    return screen(lagnet.read_prices(shared / f"data/{study}/prices.parquet")).complete


@pytest.mark.parametrize("method", METHODS)
def test_simulated_markets(method):
    cells = (gaussian, 30, 5), (gaussian, 52, 10), (crashing, 60, 5), (crashing, 500, 20)
    shares = [share_with_an_edge(simulated_markets(*cell, method, 75), method) for cell in cells]
    assert np.mean(shares) <= 0.05 + 2 * np.sqrt(0.05 * 0.95 / 300)


@pytest.fixture(scope="module")
def first_quarter(shared):
    return real(shared, "crypto2022").loc[:"2022-03-31"].iloc[:, ::8]


@pytest.mark.parametrize("method", METHODS)
def test_a_real_quarter(first_quarter, method):
    share = share_with_an_edge(null_markets(first_quarter, method, 60), method)
    assert share <= 0.05 + 2 * np.sqrt(0.05 * 0.95 / 60)


@pytest.fixture(scope="module")
def real_cells(shared):
    cells = {}
    for year in "2022", "2023":
        returns = real(shared, f"crypto{year}")
        for quarter, rows in returns.groupby(returns.index.quarter):
            cells[f"{year}, quarter {quarter}"] = rows.iloc[:, quarter::5]
        cells[year] = returns.iloc[:, ::3]
    days = real(shared, "crypto2022").resample("D").sum()
    return cells | {
        "2022, quarter 1, every coin": real(shared, "crypto2022").loc[:"2022-03-31"],
        "2022, daily": days.iloc[:, ::6],
        "2022, quarter 2, daily": days.loc["2022-04":"2022-06"].iloc[:, ::20],
        "Five-minute bars": real(shared, "crypto5m").iloc[:, ::5],
    }


@pytest.mark.slow
@pytest.mark.parametrize("method", METHODS)
def test_the_manuals_table(real_cells, method):
    cells = {
        f"{name}, {len(returns):,} x {returns.shape[1]}": null_markets(returns, method, 400)
        for name, returns in real_cells.items()
    }
    sizes = {crashing: [(60, 5), (500, 20), (3000, 50)]}
    sizes[gaussian] = [(30, 5), (52, 10), (100, 30), (250, 50), (2000, 20)]
    for kind, shapes in sizes.items():
        for rows, coins in shapes:
            markets = simulated_markets(kind, rows, coins, method, 400)
            cells[f"{kind.__name__}, {rows:,} x {coins}"] = markets
    shares = pd.Series({name: share_with_an_edge(cell, method) for name, cell in cells.items()})
    print(f"\n{method}\n{(100 * shares).to_string()}\npooled {100 * shares.mean():.1f}")
    assert shares.mean() <= 0.06
    assert shares.max() <= 0.09


@pytest.fixture(scope="module")
def ragged_panels(shared):
    """Half of each year's late and delisted coins, with a fifteenth of the others."""
    panels = {}
    for year in "2021", "2022", "2023":
        prices = lagnet.read_prices(next((shared / f"data/crypto{year}").glob("prices.*")))
        returns = screen(prices).sample
        short = returns.count() < 0.99 * returns.count().max()
        panels[year] = returns[[*returns.columns[short][::2], *returns.columns[~short][::15]]]
    return panels


@pytest.mark.parametrize("method", RAGGED)
def test_a_real_ragged_quarter(ragged_panels, method):
    returns = ragged_panels["2022"].loc["2022-04":"2022-06"].dropna(axis=1, how="all").iloc[:, ::2]
    assert returns.notna().all(axis=1).mean() < 0.5
    share = share_with_an_edge(null_markets(returns, method, 60), method)
    assert share <= 0.05 + 2 * np.sqrt(0.05 * 0.95 / 60)


@pytest.mark.slow
@pytest.mark.parametrize("method", RAGGED)
def test_the_manuals_ragged_table(ragged_panels, method):
    shares = {}
    for year, returns in ragged_panels.items():
        days = returns.resample("D").sum(min_count=1)
        cells = {
            "hourly": returns,
            "few coins": returns.iloc[:, ::8],
            "second quarter": returns[returns.index.quarter == 2],
            "daily": days,
            "daily, last quarter": days[days.index.quarter == 4].iloc[:, ::3],
        }
        for name, cell in cells.items():
            markets = null_markets(cell.dropna(axis=1, how="all"), method, 200)
            shares[year, name] = share_with_an_edge(markets, method)
    shares = pd.Series(shares)
    print(f"\n{method}\n{100 * shares.unstack(0)}\npooled {100 * shares.mean():.1f}")
    assert shares.mean() <= 0.06
    assert shares.max() <= 0.1


@pytest.mark.parametrize("draws", [3, pytest.param(30, marks=pytest.mark.slow)])
@pytest.mark.parametrize("side", ["source", "target"])
def test_edges_of_late_and_delisted_coins_are_found_as_on_their_overlap(
    shared, ragged_panels, side, draws
):
    """Complete coins take real patterns of listing. Each edge is planted at a t of about 4."""
    patterns = ragged_panels["2022"].notna()
    patterns = patterns.loc[:, patterns.sum().between(300, 7000)].to_numpy()
    noise = real(shared, "crypto2022").reindex(ragged_panels["2022"].index).fillna(0).to_numpy()
    noise = (noise - noise.mean(axis=0)) / noise.std(axis=0)
    pairs = [(k, 39 - k) if side == "source" else (39 - k, k) for k in range(8)]
    found = []
    for rng in map(np.random.default_rng, range(draws)):
        present = np.ones((len(noise), 40), bool)
        present[:, :8] = rng.permutation(patterns, axis=1)[:, :8]
        effects = np.zeros((1, 40, 40))
        effects[0, *np.transpose(pairs)] = 3.5 / np.sqrt(present[:, :8].sum(axis=0))
        shocks = noise[:, rng.permutation(noise.shape[1])[:40]] * rng.choice(
            [-1, 1], (len(noise), 1)
        )
        returns = pd.DataFrame(propagate(shocks, effects))
        ragged = lagnet.network(returns.where(present), check_kind=False).t_values
        for k, pair in enumerate(pairs):
            whole = lagnet.network(returns[present[:, k]], check_kind=False).t_values
            found.append([ragged.loc[pair], whole.loc[pair]])
    (ragged, whole), sizes = np.mean(np.array(found) > 3.5, axis=0), np.mean(found, axis=0)
    print(f"\n{side}: found {ragged:.2f} against {whole:.2f}, mean t {sizes.round(2)}")
    assert 0.3 < whole < 0.9
    assert sizes[0] > 0.9 * sizes[1]


def realised_fdr(method, noise, draws, level=0.1):
    """The mean share of false edges among those found in planted networks, and its error."""
    shares, found = [], 0
    for rng in map(np.random.default_rng, range(draws)):
        shocks = noise(rng)
        effects = planted_effects(rng, shocks.shape[1], sizes=(0.05, 0.15))
        returns = pd.DataFrame(propagate(shocks, effects[None]))
        edges = cross(lagnet.network(returns, method, level=level).selected)
        shares.append((edges & (effects == 0)).sum() / max(1, edges.sum()))
        found += edges.sum()
    assert found > 10 * draws
    return np.mean(shares), np.std(shares) / np.sqrt(draws)


@pytest.mark.parametrize("method", CONDITIONAL)
def test_the_false_discovery_rate_on_planted_networks(method):
    rate, error = realised_fdr(method, lambda rng: market_noise(rng, 4000, 40), 20)
    assert 0.03 < rate <= 0.1 + 2 * error


@pytest.mark.slow
@pytest.mark.parametrize("method", CONDITIONAL)
@pytest.mark.parametrize(("coins", "draws"), [(40, 300), ("2021", 100), (261, 30)])
def test_the_manuals_false_discovery_rates(real_returns, method, coins, draws):
    observed = real_returns.dropna()
    observed = ((observed - observed.mean()) / observed.std()).to_numpy()

    def noise(rng):
        if coins == "2021":
            return observed * rng.choice([-1, 1], (len(observed), 1))
        return market_noise(rng, 8760, coins)

    rate, error = realised_fdr(method, noise, draws)
    print(f"\n{method}, {coins}: {100 * rate:.1f}% ({100 * error:.1f})")
    assert rate <= 0.1 + 2 * error


@pytest.mark.parametrize(
    ("rows", "coins", "effect", "draws"),
    [
        (30, 5, 0.7, 200),
        *(
            pytest.param(*cell, 1000, marks=pytest.mark.slow)
            for cell in [(30, 5, 0.7), (52, 10, 0.7), (100, 10, 0.45), (250, 20, 0.3)]
        ),
    ],
)
def test_the_default_finds_a_lone_edge_nearly_as_often_as_the_classical_test(
    rows, coins, effect, draws
):
    found = []
    for rng in map(np.random.default_rng, range(draws)):
        values = gaussian(rng, rows, coins)
        values[1:, 1] += effect * values[:-1, 0]
        kinds = {}, {"errors": "classical", "control": "fdr"}
        found.append([lagnet.network(pd.DataFrame(values), **k).selected[0, 1] for k in kinds])
    default, classical = np.mean(found, axis=0)
    print(f"\n{rows} x {coins}, effect {effect}: {default:.2f} against {classical:.2f}")
    assert default >= 0.8 * classical


@pytest.mark.parametrize("draws", [15, pytest.param(200, marks=pytest.mark.slow)])
@pytest.mark.parametrize("size", [0.02, 0.03, 0.04])
def test_a_weak_hub_does_not_seem_to_drive_the_few_that_it_leaves_alone(real_returns, size, draws):
    noise, flagged = real_returns.dropna().to_numpy(), []
    noise = (noise - noise.mean(axis=0)) / noise.std(axis=0)
    effects = np.zeros((1, 60, 60))
    effects[0, 0, 1:54] = size
    for rng in map(np.random.default_rng, range(1000, 1000 + draws)):
        shocks = noise[:, rng.permutation(171)[:60]] * rng.choice([-1, 1], (len(noise), 1))
        net = lagnet.network(pd.DataFrame(propagate(shocks, effects)), threshold=2.57)
        flagged.append(net.selected[0, 54:].mean())
    print(f"\neffect {size}: {100 * np.mean(flagged):.1f}% of the non-targets")
    assert np.mean(flagged) <= 0.0102 + 2 * np.sqrt(0.0102 * 3 / (6 * draws))


def flipped(returns, draws):
    rng = np.random.default_rng(0)
    return (
        (returns - returns.mean()) * rng.choice([-1, 1], (len(returns), 1)) for _ in range(draws)
    )


@pytest.mark.parametrize("lags", [1, 4])
@pytest.mark.parametrize("method", ["weighted_var", "var"])
def test_two_bursts_that_coincide_make_no_edge(method, lags):
    """One coin is pumped for a few bars, and another just after it."""
    rng = np.random.default_rng(0)
    returns = pd.DataFrame(market_noise(rng, 300, 100 if method == "weighted_var" else 30))
    returns.iloc[100:106, 0] = [12, 8, 45, -16, -12, -18]
    returns.iloc[100 + lags : 104 + lags, 1] = [2, 12, 32, -3]
    for market in flipped(returns, 30):
        assert abs(lagnet.network(market, method, lags=lags).t_values.iloc[0, 1]) < 3.2


@pytest.mark.parametrize(("method", "lags"), [("weighted_var", 1), *((m, 2) for m in RAGGED)])
def test_a_ragged_panel_with_about_as_many_coins_as_rows(shared, method, lags):
    files = (next((shared / f"data/crypto{year}").glob("prices.*")) for year in (2021, 2022, 2023))
    months = pd.concat([lagnet.read_prices(file).resample("MS").last() for file in files])
    returns = screen(months).sample.iloc[:, ::12]
    markets = flipped(returns, 60)
    share = np.mean([len(lagnet.network(one, method, lags=lags).edges()) > 0 for one in markets])
    assert share <= 0.05 + 2 * np.sqrt(0.05 * 0.95 / 60)
