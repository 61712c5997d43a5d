import inspect
import logging

import numpy as np
import pytest
from reading import PRICES, rows, written

from lagnet.analyses.reading.settings import CapitalisationReadSettings, ReadSettings
from lagnet.analyses.returns import analysis
from lagnet.analyses.returns.settings import ScreenSettings
from lagnet.errors import InputError
from lagnet.market.read import read_prices
from lagnet.pipeline.inspection import inspect_path


def facts(*arguments):
    lines = (line.partition(":") for line in inspect_path(*arguments).splitlines())
    return {part: words.strip() for part, _, words in lines}


def test_it_shows_the_reading_and_the_screen(market, tmp_path):
    prices = market().assign(FLAT=1.0, note="checked")
    prices.iloc[5:7, 1] = np.nan
    said = facts(written(tmp_path, prices.to_csv()))
    assert (said["Layout"], said["Ignored"], said["Bar"]) == ("a wide table", "note", "hour")
    assert said["Period"] == "2021-01-12 00:00:00 UTC to 2021-01-14 11:00:00 UTC"
    assert said["Gaps"] == "empty cells within series: 2 (BTC 2)"
    assert said["Screening"].startswith("keeps 3 of 4 series")
    assert "Left out as constant: FLAT." in inspect_path(tmp_path / "p.csv")


def test_settings_come_from_flags_and_from_a_study(tmp_path):
    file = written(tmp_path, "Date,Gold,Close\n" + rows("{t:%F},{a},{b}"))
    with pytest.raises(InputError, match=r"--config 'read=\{value: all\}'"):
        inspect_path(file)
    study = written(tmp_path, "read: {value: all}\nreturns: other.csv", "mine.yaml")
    for given in (None, ["read={value: all}"]), (None, ["read.value=all"]), (str(study), []):
        assert facts(file, "prices", *given)["Series"] == "2 (Gold, Close)"
    with pytest.raises(InputError, match=r"Did you mean read\.value"):
        inspect_path(file, config=["read.valeu=all"])


def test_capitalisations_have_their_own_section(tmp_path):
    file = written(tmp_path, "symbol,float,size\nA,1,5\nB,2,6\nB,3,7\n")
    with pytest.raises(InputError, match=r"read_capitalisation\.value"):
        inspect_path(file, "capitalisation")
    said = facts(file, "capitalisation", None, ["read_capitalisation={value: size}"])
    assert (said["Value"], said["Conflicts"][:1]) == ("size", "B")


def test_a_run_says_in_one_line_what_it_read(tmp_path, caplog):
    market = analysis.read_market(written(tmp_path, PRICES.to_csv()), None)
    with caplog.at_level(logging.WARNING):
        analysis.run(market, ScreenSettings())
    assert caplog.messages[0] == (
        "Read p.csv as a wide table: time time; series 2 (AAA, BBB); rows 12; "
        "period 2023-05-15 to 2023-05-30; bar day."
    )


def test_the_sections_have_the_arguments_of_read_prices():
    _, *arguments = inspect.signature(read_prices).parameters
    assert [*ReadSettings.model_fields] == [*CapitalisationReadSettings.model_fields] == arguments
