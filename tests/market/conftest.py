from functools import cache

import numpy as np
import pandas as pd
import pytest
from market.providers import Providers

from lagnet.io.download import client
from lagnet.market.read import read_prices


@pytest.fixture
def market():
    """Makes a small table of random-walk prices."""

    def make(rows=60, coins=("ADA", "BTC", "ETH"), freq="h", start="2021-01-12", scale=0.01):
        times = pd.date_range(start, periods=rows, freq=freq, tz="UTC", name="time", unit="us")
        walks = np.random.default_rng(0).normal(0, scale, (rows, len(coins))).cumsum(axis=0)
        levels = np.resize([3.5, 29000, 730], len(coins))
        return pd.DataFrame(
            (levels * np.exp(walks)).round(4), pd.DatetimeIndex(times, freq=None), [*coins]
        )

    return make


@pytest.fixture(scope="session")
def panel(shared):
    """Reads a real study's prices or volumes, once."""

    @cache
    def read(study, name="prices"):
        return read_prices(next((shared / "data" / study).glob(f"{name}.*")))

    return read


@pytest.fixture
def server(monkeypatch):
    monkeypatch.setattr(client, "FIRST_PAUSE", 0.01)
    with Providers() as providers:
        yield providers
        providers.shutdown()
