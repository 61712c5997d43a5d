"""Structural VARs of a simulated example and of the leading coins, and the market's connectedness.

In every matrix a row responds and a column is a shock.
"""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from lagnet.analyses.networks.analysis import Adjacencies
from lagnet.analyses.svar.settings import SvarSettings
from lagnet.market.capitalisation import largest_first
from lagnet.regression.sample import make_sample
from lagnet.var.fit import fit_sample, fit_var
from lagnet.var.structural.bootstrap import default_block
from lagnet.var.structural.fit import SvarFit, check_paths, fit_svar
from lagnet.var.structural.paths import Paths
from lagnet.var.structural.pattern import from_names, one_series_each
from lagnet.var.structural.responses import (
    connectedness,
    generalised_impact,
    ordering_shares,
    responses,
    variance_shares,
)
from lagnet.var.structural.study import TUTORIAL_IMPACT, TUTORIAL_LAG, tutorial_series
from lagnet.var.system_tests import Verdict

ROWS_A_REGRESSOR = 5
EXAMPLE_STEPS = 12


@dataclass(frozen=True)
class Model:
    """What is reported of one structural model."""

    observations: int
    errors: str  # the kind of standard errors
    test: Verdict | None
    withheld: str  # why some errors, bands or the test are not given
    responses: Paths


@dataclass(frozen=True)
class Example(Model):
    truth: np.ndarray  # the responses
    entries: pd.DataFrame  # the free ones of the A- and B-models, beside the truth


@dataclass(frozen=True)
class Leaders(Model):
    settings: SvarSettings
    block: int
    capitalisations_known: bool
    estimates: pd.DataFrame
    cumulative: Paths
    shares: Paths
    orderings: np.ndarray  # ordering x response x shock: the Cholesky shares at the horizon
    connectedness: dict[int, pd.DataFrame]  # by horizon: one step, and the settings'
    market: dict[int, pd.DataFrame]  # the same for the wider market

    def shares_of_others(self) -> tuple[np.ndarray, np.ndarray]:
        """Each shock's mean share of the other coins' variance: here, and under each ordering."""
        others = ~np.eye(len(self.responses.names), dtype=bool) / (len(self.responses.names) - 1)
        return (self.shares.values[-1] * others).sum(axis=0), (self.orderings * others).sum(axis=1)

    def to_frame(self) -> pd.DataFrame:
        """Responses, cumulative responses and variance shares, each with its band."""
        paths = {"value": self.responses, "cumulative": self.cumulative, "share": self.shares}
        frames = [
            part.to_frame().set_axis([name, f"{name}_lower", f"{name}_upper"], axis=1)
            for name, part in paths.items()
        ]
        return pd.concat(frames, axis=1).reset_index()


@dataclass(frozen=True)
class Structural:
    example: Example | None  # a report has none
    leaders: Leaders
    sent: pd.Series  # the share of variance that each coin of the wider market sends to the others
    degrees: dict[str, np.ndarray]  # those coins' out-degrees in the VAR network, by kind of errors


def example(draws: int, seed: int = 0) -> Example:
    """The tutorial's example, simulated afresh. Its code fixes the shocks' variances at one."""
    fit = fit_var(tutorial_series(seed), trend="n")
    unit_lower = np.eye(3) + np.tril(np.full((3, 3), np.nan), -1)
    a_model, b_model = fit_svar(fit, unit_lower, np.eye(3)), fit_svar(fit, B=unit_lower)
    paths, below = b_model.irf(EXAMPLE_STEPS, draws, seed), np.tril_indices(3, -1)
    matrices = {"true_a": np.linalg.inv(TUTORIAL_IMPACT), "a": a_model.A, "a_error": a_model.A_se}
    matrices |= {"true_b": TUTORIAL_IMPACT, "b": b_model.B, "b_error": b_model.B_se}
    entries = {"row": fit.names[below[0]], "column": fit.names[below[1]]}
    entries |= {name: np.asarray(matrix)[below] for name, matrix in matrices.items()}
    truth = responses(TUTORIAL_LAG.T[None], TUTORIAL_IMPACT, EXAMPLE_STEPS)
    return Example(*_reported(b_model, paths), truth, pd.DataFrame(entries))


def leaders(
    returns: pd.DataFrame,
    capitalisation: pd.Series,
    settings: SvarSettings,
    seed: int = 0,
    ragged: pd.DataFrame | None = None,
) -> Leaders:
    """Coins that the settings name may come from `ragged`, which also has those with gaps."""
    order, steps = largest_first(returns, capitalisation), settings.steps
    with settings.optional("coins", "leading", "lags", "A", "B", "long_run", "block", "iterations"):
        offered = returns if ragged is None else ragged
        named = one_series_each(settings.coins, offered.columns, "svar.coins")
        chosen = offered[named] if named else returns[order[: settings.leading]]
        fit = fit_sample(make_sample(chosen, settings.lags))
        a = from_names("svar.A", settings.A, fit.names, diagonal=1.0)
        b = from_names("svar.B", settings.B, fit.names, diagonal=np.nan)
        model = fit_svar(fit, a, b, settings.long_run, settings.iterations, errors=settings.errors)
        paths = model.irf(steps, settings.draws, seed, block=settings.block)
        summed = model.irf(steps, settings.draws, seed, block=settings.block, cumulative=True)
        shares = model.fevd(steps, settings.draws, seed, block=settings.block)
        market = _market_connectedness(returns[order[: settings.market_coins]], steps)
    return Leaders(
        *_reported(model, paths, summed, shares),
        settings,
        settings.block or default_block(fit),
        bool(capitalisation.reindex(fit.names).notna().all()),
        model.summary()[["entry", "estimate", "std_error"]],
        summed,
        shares,
        ordering_shares(fit.coefficients, model.sigma, steps, seed),
        {horizon: model.connectedness(horizon) for horizon in (1, steps)},
        market,
    )


def run(simulated: Example | None, leading: Leaders, adjacencies: Adjacencies) -> Structural:
    """Set what each coin sends to the others beside its out-degree."""
    sent = leading.market[leading.settings.steps].loc["to others"].drop("from others")
    degrees = {
        errors: pd.Series(edges.sum(axis=1), adjacencies.names)[sent.index].to_numpy(float)
        for errors, edges in adjacencies.networks["var"].items()
    }
    return Structural(simulated, leading, sent, degrees)


def _reported(model: SvarFit, *paths: Paths) -> tuple[int, str, Verdict | None, str, Paths]:
    reasons = dict.fromkeys(filter(None, [model.withheld, *(part.withheld for part in paths)]))
    return model.var.nobs, model.errors, model.lr_test, " ".join(reasons), paths[0]


def _market_connectedness(returns: pd.DataFrame, steps: int) -> dict[int, pd.DataFrame]:
    """From a one-lag VAR of the first coins, as many as the sample's length supports."""
    fit = fit_sample(make_sample(returns.iloc[:, : max(2, len(returns) // ROWS_A_REGRESSOR)]))
    check_paths(fit, steps, 0, ("svar.steps", "draws"))
    impact = generalised_impact(fit.sigma.to_numpy())
    shares = variance_shares(responses(fit.coefficients, impact, steps - 1))
    return {horizon: connectedness(shares[horizon - 1], fit.names) for horizon in (1, steps)}
