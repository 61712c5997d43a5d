import numpy as np
import pandas as pd

from lagnet.regression.sample import with_complete_rows


def listed_at(row):
    returns = pd.DataFrame(np.random.default_rng(0).normal(size=(200, 4)), columns=[*"ABCD"])
    returns.iloc[:row, 2] = np.nan
    returns.iloc[150:] = np.nan  # rows without data count for nothing
    return returns


def test_every_series_stays_while_half_of_the_rows_with_data_are_complete(caplog):
    assert [*with_complete_rows(listed_at(75), "The VAR")] == [*"ABCD"]
    assert not caplog.text


def test_a_series_that_costs_most_rows_is_left_out_by_name(caplog):
    assert [*with_complete_rows(listed_at(76), "The VAR")] == [*"ABD"]
    assert "The VAR needs complete rows" in caplog.text
    assert "1 of 4 series that have gaps: C." in caplog.text
