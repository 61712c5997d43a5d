import numpy as np
import pandas as pd
import pytest

import lagnet
from lagnet.analyses.connectedness import analysis, figures
from lagnet.analyses.connectedness.findings import findings
from lagnet.analyses.connectedness.settings import ConnectednessSettings
from lagnet.errors import InputError, LeftOut
from lagnet.market.simulate import market_noise
from lagnet.report import style

NAMES = ["A/USD", "B/USD", "C/USD", "D/USD"]
SIZES = pd.Series([1.0, 4, 3, 2], NAMES)


def returns(rows=900, freq="h"):
    times = pd.date_range("2021-01-01", periods=rows, freq=freq, tz="UTC")
    return pd.DataFrame(0.01 * market_noise(np.random.default_rng(0), rows, 4), times, NAMES)


def run(data, **settings):
    return analysis.run(data, SIZES, ConnectednessSettings(**settings))


def test_the_leading_coins_get_every_number_table_and_figure():
    found = run(returns(), leading=3)
    report = findings(found)
    assert report.numbers["names"] == "B/USD, C/USD, D/USD"
    assert 100 * report.numbers["total_share"] == pytest.approx(
        lagnet.connectedness(returns()[NAMES[1:]]).total
    )
    assert 200 < report.numbers["windows"] == len(found.to_frame()) <= 250
    assert all(value for key, value in report.numbers.items() if "has_" in key)
    assert pd.Series(report.numbers).notna().all()
    assert [len(table.frame) for table in report.tables.values()] == [5, 3, 6]
    with style.applied():
        for name in "total", "net", "network", "bands", "quantiles":
            assert "3 series of returns" in getattr(figures, f"connectedness_{name}")(found).caption


def test_named_coins_are_taken_over_the_span_that_they_share():
    data = returns()
    data.iloc[:500, 3] = np.nan
    found = run(data, coins=["d", "A"], windows=4, replicates=39)
    assert list(found.whole.names) == ["D/USD", "A/USD"]
    assert found.whole.observations == 399
    assert findings(found).numbers["tested_windows"] == 4


def test_a_default_that_the_data_cannot_support_is_left_out_and_a_setting_is_an_error():
    found = run(returns(25, "D"))
    assert findings(found).numbers["rolling_reason"].startswith("A window of the default length")
    with pytest.raises(LeftOut):
        figures.connectedness_bands(found)
    with pytest.raises(LeftOut, match="needs 10 rows"):
        run(returns(8))
    for settings in {"window": 50}, {"coins": ["A", "Z"]}:
        with pytest.raises(InputError) as raised:
            run(returns(25), **settings)
        assert not isinstance(raised.value, LeftOut)


@pytest.mark.slow
@pytest.mark.parametrize(
    "settings", [{"series": "volatilities"}, {"model": "tvp"}, {"model": "lasso"}]
)
def test_other_series_and_models(settings):
    found = run(returns(1200, "4h"), windows=10, **settings)
    assert 2 <= findings(found).numbers["windows"] <= 10
    assert found.whole.kind == settings.get("series", "returns")
