"""Log returns from prices."""

import pandas as pd

from lagnet.market.screening.faults import (
    Chosen,
    carried,
    chosen_cells,
    clean_prices,
    differences,
    warn_of,
)
from lagnet.market.screening.kinds import check_prices
from lagnet.panel.validation import as_panel


def log_returns(
    prices: pd.DataFrame,
    drop_faults: bool = True,
    *,
    opens: pd.DataFrame | None = None,
    volumes: pd.DataFrame | None = None,
    drop_moves: Chosen | None = None,
    check_kind: bool = True,
) -> pd.DataFrame:
    """Log returns on the prices' own index, NaN where one would span a gap. Nothing is filled.

    A price of zero or less is a gap. With `drop_faults`, so are frozen stretches, and large moves
    with evidence against them, which the bars' `opens` and `volumes` can add to. A move that stays
    in doubt is named in a warning, and `drop_moves={"ABC": ["2021-03-01"]}` removes it.
    Returns given as prices are refused, unless `check_kind` is False.
    """
    table = as_panel(prices, "prices")
    if check_kind:
        check_prices(table)
    chosen = chosen_cells(table, drop_moves).to_numpy()
    cleaned = clean_prices(table, drop_faults, chosen, opens, volumes)
    returns = differences(cleaned.values, cleaned.breaks)
    warn_of(carried(cleaned.doubtful, returns))
    return returns
