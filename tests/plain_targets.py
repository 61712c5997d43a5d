"""The features and targets as plain pandas, for gap-free bars, to test and time ours against."""

import numpy as np
import pandas as pd


def calendar(times):
    day = (times - times.normalize()) / pd.Timedelta(days=1)
    fractions = {
        "day": day,
        "week": (times.day_of_week + day) / 7,
        "month": (times.day - 1 + day) / times.days_in_month,
        "year": (times.day_of_year - 1 + day) / (365 + times.is_leap_year),
    }
    return pd.DataFrame(fractions, times)


def features_and_targets(bars, weights, horizon=16, window=3750, calendar=calendar):
    price = np.log(bars["close"])
    returns = price.shift(-horizon) - price.shift(-1)
    market = returns @ weights / weights.sum()
    products = returns.mul(market, axis=0).rolling(window).mean()
    betas = products.div((market**2).rolling(window).mean(), axis=0)
    features = {
        "log_price": price,
        "volatility": np.log(bars["high"]) - np.log(bars["low"]),
        "volume": bars["volume"],
        "count": bars["count"],
        "beta": betas.shift(horizon),
        "calendar": calendar(price.index),
    }
    return pd.concat(features, axis=1), returns - betas.mul(market, axis=0)
