"""The market's delay, the noisy null and the forecast, beside the audited network and the lasso."""

from functools import partial

from harness import Row, megabytes, real_returns, seconds

import lagnet
from lagnet.analyses.leaders.rivals import rival_forecasts
from lagnet.leaders.bounce import bounce_null
from lagnet.leaders.horizons import horizons_of_returns
from lagnet.leaders.scores import score_forecasts


def rows():
    source, returns = real_returns()
    size = f"{returns.shape[1]} {source} coins x {len(returns):,}"
    base, net = seconds(partial(lagnet.network, returns)), lagnet.network(returns)
    for name, work in {
        "`market_delay`": partial(lagnet.market_delay, returns),
        "`horizons`, five bar lengths": partial(horizons_of_returns, returns),
        "`bounce_null`, five markets": partial(bounce_null, net, returns, 5),
    }.items():
        yield Row(f"{name}, {size}", seconds(work, 2), "`network`", base, "", True, megabytes(work))

    first, later = returns.iloc[: len(returns) // 2], returns.iloc[len(returns) // 2 :]
    ours, theirs = lagnet.fit_forecast(first).score(later), dict(rival_forecasts(first, later))
    lasso = score_forecasts(later, theirs["lasso"])
    yield Row(
        f"`fit_forecast` and `predict`, {size}: weighted R² {ours.weighted_r2:.2%}",
        seconds(lambda: lagnet.fit_forecast(first).predict(later), 2),
        f"A tuned lasso ({lasso.weighted_r2:.2%}), ridge and the full VAR",
        seconds(lambda: [*rival_forecasts(first, later)], 2),
        floor=True,
    )
