import numpy as np
import pandas as pd
import pyarrow as pa
import pytest
from pandas.testing import assert_frame_equal

import lagnet
from lagnet.errors import InputError
from lagnet.panel.validation import as_panel


def polars_frame(table):
    return pytest.importorskip("polars").from_pandas(table)


def with_dates(table):
    return table.set_axis(pd.Index(table.index.date, name="time"))


FORMS = {
    "dates": with_dates,
    "arrow": lambda t: t.reset_index().convert_dtypes(dtype_backend="pyarrow").set_index("time"),
    "arrow dates": lambda t: t.set_axis(t.index.astype(pd.ArrowDtype(pa.date32()))),
    "arrow table": lambda t: pa.table(with_dates(t).reset_index()),
    "polars": lambda t: polars_frame(t.reset_index()),
    "polars dates": lambda t: polars_frame(with_dates(t).reset_index()),
}


@pytest.mark.parametrize("form", FORMS)
def test_other_tables_keep_their_names_times_and_gaps(form, market):
    prices = market(80, freq="D").tz_localize(None).drop("2021-02-01")
    prices.iloc[5, 0] = np.nan
    expected = lagnet.screen(prices).sample
    found = lagnet.screen(FORMS[form](prices)).sample
    assert_frame_equal(found.set_axis(found.index.as_unit("us")), expected, check_freq=False)
    assert lagnet.fit_var(FORMS[form](expected)).nobs == lagnet.fit_var(expected).nobs
    with pytest.raises(InputError, match="ADA, BTC, ETH look like price levels"):
        lagnet.network(FORMS[form](prices))


def test_a_zone_and_whole_numbers_survive_arrow(market):
    prices = market().tz_convert("America/New_York")
    assert as_panel(FORMS["arrow"](prices), "x").index.equals(prices.index)
    counted = FORMS["arrow"](prices.set_axis(pd.Index(np.arange(60), name="time")).drop(7))
    assert lagnet.log_returns(counted).count().tolist() == [57] * 3


def test_arrays_and_series_are_tables(market):
    prices = market()
    assert as_panel(prices.to_numpy(), "x").shape == (60, 3)
    assert as_panel(prices.BTC.to_numpy(), "x").shape == (60, 1)
    assert_frame_equal(as_panel(prices.BTC, "x"), prices[["BTC"]])
    with pytest.raises(InputError, match="x must be a table"):
        as_panel(np.ones((2, 2, 2)), "x")
