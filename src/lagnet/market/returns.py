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

    Every series and every row stays. `screen` also leaves out series that would mislead, and puts
    series with different calendars on the days that they share.

    Parameters
    ----------
    prices : DataFrame
        One row a time and one column a series. A price of zero or less is a gap.
    drop_faults : bool
        Whether frozen stretches, and large moves with evidence against them, become gaps. A move
        that stays in doubt is kept, and named in a warning.
    opens, volumes : DataFrame, optional
        Tables like the prices, which help to judge large moves.
    drop_moves : dict, optional
        By series, the times of moves to remove, such as ``{"ABC": ["2021-03-01"]}`` for a split.
    check_kind : bool
        Whether returns that are given as prices are refused.

    Returns
    -------
    DataFrame
        Like `prices`. The first row is NaN.

    Examples
    --------
    >>> import pandas as pd
    >>> import lagnet
    >>> prices = pd.DataFrame({"ABC": [100, 101, None, 103, 102]})
    >>> lagnet.log_returns(prices).ABC.round(3).tolist()
    [nan, 0.01, nan, nan, -0.01]
    """
    table = as_panel(prices, "prices")
    if check_kind:
        check_prices(table)
    chosen = chosen_cells(table, drop_moves).to_numpy()
    opens = None if opens is None else as_panel(opens, "opens")
    volumes = None if volumes is None else as_panel(volumes, "volumes")
    cleaned = clean_prices(table, drop_faults, chosen, opens, volumes)
    returns = differences(cleaned.values, cleaned.breaks)
    warn_of(carried(cleaned.doubtful, returns))
    return returns
