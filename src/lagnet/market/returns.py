"""Log returns from prices."""

import pandas as pd

from lagnet.errors import InputError, listing
from lagnet.market.faults import Chosen, carried, chosen_cells, clean_prices, differences, warn_of
from lagnet.market.kinds import check_prices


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
    table = numbers_by_time(prices)
    if check_kind:
        check_prices(table)
    chosen = chosen_cells(table, drop_moves).to_numpy()
    cleaned = clean_prices(table, drop_faults, chosen, opens, volumes)
    returns = differences(cleaned.values, cleaned.breaks)
    warn_of(carried(cleaned.doubtful, returns))
    return returns


def numbers_by_time(data: pd.DataFrame) -> pd.DataFrame:
    """A table of floats in time order, with each time and each series once."""
    table = pd.DataFrame(data).sort_index()
    for labels, what in (table.index, "times"), (table.columns, "series"):
        if not labels.is_unique:
            raise InputError(f"The data repeats the {what} {listing(labels[labels.duplicated()])}.")
    if text := [name for name, dtype in table.dtypes.items() if dtype.kind not in "fiu"]:
        raise InputError(f"Not numeric: {listing(text)}. Times belong in the index.")
    values = table.to_numpy(float, na_value=float("nan"))
    return pd.DataFrame(values, table.index, table.columns, copy=False)
