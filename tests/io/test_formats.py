"""Encodings, workbooks and folders."""

import openpyxl
import pandas as pd
import pytest
from pandas.testing import assert_frame_equal
from reading import PRICES, advice, rows, written

from lagnet.errors import InputError
from lagnet.io.tables import read_fields
from lagnet.market.read import read_prices

NAIVE = PRICES.tz_localize(None)


def workbook(path, **sheets):
    with pd.ExcelWriter(path) as book:
        for name, table in sheets.items():
            table.to_excel(book, sheet_name=name)
    return path


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_usual_encodings_need_no_setting(encoding, tmp_path):
    prices = PRICES.set_axis(["Hermès €", "Mærsk"], axis=1)
    assert_frame_equal(read_prices(written(tmp_path, prices.to_csv(), encoding=encoding)), prices)


def test_another_code_page_is_named(tmp_path, caplog):
    prices = PRICES.set_axis(["Газпром", "Лукойл"], axis=1)
    read_prices(file := written(tmp_path, prices.to_csv(), encoding="cp1251"))
    assert "read.encoding" in caplog.text
    assert_frame_equal(read_prices(file, encoding="cp1251"), prices)


def test_stata(tmp_path):
    NAIVE.to_stata(tmp_path / "p.dta", convert_dates={"time": "td"})
    assert_frame_equal(read_prices(tmp_path / "p.dta"), PRICES)


@pytest.mark.parametrize(
    ("name", "message"), [("p.rds", ".rds is not supported"), ("p", "not text")]
)
def test_an_unsupported_format_is_named(name, message, tmp_path):
    with pytest.raises(InputError, match=message):
        read_prices(written(tmp_path, "\0\1\2\3" * 50, name))


def test_a_sheet_a_series_beside_notes(tmp_path):
    sheets = {name: closes.to_frame("Close") for name, closes in NAIVE.items()}
    notes = pd.DataFrame({"About": ["Made up"], "Version": [2]})
    file = workbook(tmp_path / "p.xlsx", Notes=notes, **sheets)
    assert_frame_equal(read_prices(file), PRICES)
    assert read_fields(file, ["close"]).account["ignored"] == ["sheet Notes"]


def test_a_sheet_of_another_field_is_known_by_its_name(tmp_path):
    file = workbook(tmp_path / "p.xlsx", Volume=9 * NAIVE, Data=NAIVE)
    assert_frame_equal(read_prices(file), PRICES)


@pytest.mark.parametrize("other", [2 * NAIVE, NAIVE.add_suffix(" EUR")])
def test_sheets_that_do_not_fit_together_need_the_setting(other, tmp_path):
    file = workbook(tmp_path / "p.xlsx", Dollars=NAIVE, Euros=other)
    assert_frame_equal(read_prices(file, **advice(file, "read.sheet")), PRICES)


def test_merged_headings(tmp_path):
    bars = pd.concat({"Open": 2 * NAIVE, "Close": NAIVE}, axis=1, names=["Price", "Ticker"])
    assert_frame_equal(read_prices(workbook(tmp_path / "p.xlsx", Sheet1=bars)), PRICES)


@pytest.mark.parametrize("cell", ["Z1048576", "XFD1048576", "XFD5000"])
def test_a_stray_cell_is_refused_before_the_sheet_is_loaded(cell, tmp_path):
    book = openpyxl.load_workbook(file := workbook(tmp_path / "p.xlsx", Sheet1=NAIVE))
    book.active[cell].number_format = "0.0"  # a format alone is no cell
    book.save(file)
    assert_frame_equal(read_prices(file), PRICES)
    book.active[cell] = "x"
    book.save(file)
    with pytest.raises(InputError, match="stray cells"):
        read_prices(file)


def test_a_folder_follows_links_and_knows_what_holds_no_prices(tmp_path):
    (given := tmp_path / "given").mkdir()
    (elsewhere := tmp_path / "elsewhere").mkdir()
    written(given, "date,close\n" + rows("{t:%F},{a}"), "AAA_USDT_USDT-1d-futures.csv")
    written(given, "date,close\n" + rows("{t:%F},{b}"), "AAA_USDT_USDT-1d-mark.csv")
    written(elsewhere, "Date,PX_LAST,PX_VOLUME\n" + rows("{t:%F},{b},7"), "BBB.csv")
    (given / "more").symlink_to(elsewhere)
    (elsewhere / "back").symlink_to(given)
    assert_frame_equal(read_prices(given), PRICES)
