"""Helpers for the reader's tests."""

import re
import shlex

import numpy as np
import pandas as pd
import pytest
import yaml

from lagnet.errors import InputError
from lagnet.market.read import read_prices

DAYS = pd.DatetimeIndex(
    pd.bdate_range("2023-05-15", periods=12, tz="UTC", unit="us"), freq=None, name="time"
)
PRICES = pd.DataFrame(
    {"AAA": 20.25 + np.arange(12) % 5 / 2, "BBB": 70.75 - np.arange(12) % 4 / 2}, DAYS
)


def rows(form, prices=PRICES):
    """A line for each row of prices, from a format in t, a and b."""
    return "".join(form.format(t=t, a=a, b=b) + "\n" for t, a, b in prices.itertuples())


def written(folder, text, name="p.csv", encoding="utf-8"):
    (folder / name).write_bytes(text.encode(encoding))
    return folder / name


def advice(path, cause, reader=read_prices, **settings):
    """The settings in the first example of the message that refuses a file."""
    with pytest.raises(InputError, match=cause) as refusal:
        reader(path, **settings)
    flag = re.search(r"--config ('.*?}')", str(refusal.value))[1]
    return yaml.safe_load(shlex.split(flag)[0].partition("=")[2])
