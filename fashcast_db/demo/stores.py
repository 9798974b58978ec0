"""The stores: when they open their doors, and how many people come in."""

import holidays
import numpy as np
import pandas as pd

from fashcast_db.demo.calendar import DAYS, FIRST_DAY, chain_traffic

STORES = pd.DataFrame(
    [
        ("BER-1", "Berlin", "BE", "flagship", "2012-03-01", None),
        ("BER-2", "Berlin", "BE", "mall", "2016-09-01", None),
        ("BER-3", "Berlin", "BE", "neighbourhood", "2019-04-04", "2025-01-31"),
        ("HAM-1", "Hamburg", "HH", "high_street", "2014-10-02", None),
        ("HAM-2", "Hamburg", "HH", "mall", "2025-03-06", None),
        ("CGN-1", "Cologne", "NW", "high_street", "2015-03-05", None),
        ("CGN-2", "Cologne", "NW", "neighbourhood", "2021-09-02", None),
        ("MUC-1", "Munich", "BY", "flagship", "2013-09-05", None),
        ("MUC-2", "Munich", "BY", "mall", "2018-03-01", None),
        ("LEJ-1", "Leipzig", "SN", "high_street", "2017-10-05", None),
    ],
    columns=["store", "city", "region", "store_type", "open_date", "close_date"],
).astype({"open_date": "datetime64[s]", "close_date": "datetime64[s]"})
STORES.insert(3, "country", "DE")

STORE_SIZE = {"flagship": 2.0, "high_street": 1.1, "mall": 0.9, "neighbourhood": 0.5}
EVENT_TRAFFIC = {"city festival": 1.4, "trade fair": 1.2}
RAIN_EFFECT = -0.015  # per millimetre, except in malls


def trading_days() -> pd.DataFrame:
    """Whether each store (across) exists on each day (down)."""
    closes = STORES["close_date"].fillna(DAYS[-1])
    lives = zip(STORES["store"], STORES["open_date"], closes, strict=True)
    return pd.DataFrame({store: DAYS.to_series().between(first, last) for store, first, last in lives})


def open_days() -> pd.DataFrame:
    """Whether each store opens on each day: not on Sundays, nor on its state's public holidays."""
    years = range(DAYS[0].year, DAYS[-1].year + 1)
    days_off = {
        store: DAYS.isin(pd.to_datetime(list(holidays.country_holidays("DE", subdiv=region, years=years))))
        for store, region in zip(STORES["store"], STORES["region"], strict=True)
    }
    return trading_days() & ~pd.DataFrame(days_off, DAYS) & (DAYS.day_of_week < 6)[:, None]


def city_events(rng: np.random.Generator) -> pd.DataFrame:
    """Three-day events, Thursday to Saturday, each about three times a year in each city."""
    thursdays = pd.date_range(FIRST_DAY, DAYS[-3], freq="W-THU")
    rows = [
        (thursday + pd.Timedelta(days=day), event, city)
        for city in STORES["city"].unique()
        for event in EVENT_TRAFFIC
        for thursday in thursdays[rng.random(len(thursdays)) < 3 / 52]
        for day in range(3)
    ]
    return pd.DataFrame(rows, columns=["date", "event", "city"])


def store_sizes(rng: np.random.Generator) -> pd.Series:
    sizes = STORES["store_type"].map(STORE_SIZE) * rng.lognormal(0, 0.1, len(STORES))
    return sizes.set_axis(STORES["store"])


def store_traffic(events: pd.DataFrame, rain: pd.DataFrame, rng: np.random.Generator) -> pd.DataFrame:
    """How busy each store is on each day, where its ordinary day is 1."""
    traffic = open_days().mul(chain_traffic(), axis="index")
    for store, city, store_type in STORES[["store", "city", "store_type"]].itertuples(index=False):
        local = events[events["city"] == city]
        traffic[store] *= local["event"].map(EVENT_TRAFFIC).groupby(local["date"]).prod().reindex(DAYS, fill_value=1)
        if store_type != "mall":
            traffic[store] *= np.exp(RAIN_EFFECT * rain[city])
    return traffic * rng.lognormal(0, 0.06, traffic.shape)
