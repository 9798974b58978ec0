"""A small chain with one of every awkward situation, and what pandas alone says about it, day by day."""

from functools import cache
from typing import NamedTuple

import numpy as np
import pandas as pd
from helpers import build, made_once, query, write_project

from fashcast_db import Project

GRAINS = ["day", "week", "month"]
HORIZON = {"day": 14, "week": 6, "month": 3}
FREQUENCY = {"day": "D", "week": "W", "month": "M"}
KEYS = ["sku", "store", "date"]
ODD_KEY = "o'neill; --"

START, AS_OF = pd.Timestamp("2021-03-01"), pd.Timestamp("2024-03-31")  # a month's end and a Sunday
DAYS = pd.date_range(START, "2024-06-30")
GAP = pd.date_range("2024-01-17", "2024-01-30")
REFIT = pd.date_range("2024-04-08", "2024-05-31")  # the north store is shut

PRODUCTS = pd.DataFrame(
    [
        ("basic", "jeans", "bottoms", 50, None, None),
        (ODD_KEY, "jeans", "bottoms", 60, None, None),
        ("late", "shirt", "tops", 30, "2024-01-10", None),
        ("early", "shirt", "tops", 30, "2024-03-01", None),
        ("padded", "shirt", "tops", 30, "2024-02-14", None),
        ("listed", "shirt", "tops", 30, "2024-04-03", None),
        ("launch", "shirt", "tops", 40, "2024-04-04", None),
        ("draft", "shirt", "tops", 40, None, None),
        ("ending", "coat", "tops", 90, None, "2024-04-10"),
        ("ended", "coat", "tops", 90, None, "2023-08-31"),
    ],
    columns=["sku", "style", "category", "rrp", "release_date", "end_date"],
)
STORES = pd.DataFrame(
    {"store": ["north", "south", "outlet"], "city": ["Kiel", "Ulm", "Ulm"], "close_date": [None, None, "2024-04-02"]}
)
PLAN = pd.DataFrame(
    [(day, None, "north", None, None, None, 0) for day in DAYS[DAYS.day_of_week == 6].union(REFIT)]
    + [
        ("2024-04-07", "basic", "north", None, None, None, 1),  # more specific than the store's Sunday
        ("2024-04-07", ODD_KEY, None, None, None, None, 1),  # no more specific
        ("2024-04-05", None, "south", None, None, None, 1),
        ("2024-04-05", "ending", None, None, None, None, 0),
        ("2024-04-06", None, None, None, None, None, 0),
        ("2024-04-06", "late", None, None, None, None, 1),
        ("2024-03-01", "basic", None, 45, None, None, None),
        ("2024-04-08", "basic", None, 35, None, None, None),
        ("2024-02-01", "basic", "north", 48, None, None, None),
        ("2024-04-02", None, None, None, None, 1, None),
        ("2024-04-02", "basic", "south", None, None, 0, None),
        ("2024-04-09", "launch", None, None, 0.25, None, None),
    ],
    columns=["date", "sku", "store", "price", "discount", "promo", "open"],
).assign(date=lambda plan: pd.to_datetime(plan["date"]))

KNOWN_AT_ORIGIN = {
    "features": "learning.features",
    "backtest": "(select * exclude (actual) from evaluation.backtest)",
    "rollups": "(select level, series_id, origin, date, units, p10, p50, p90 from learning.distributions)",
}


class Series(NamedTuple):
    on_sale_from: str
    on_sale_to: str = "2030-01-01"


# Every series, with the days on which the interface says that it is on sale.
SERIES = {
    ("basic", "north"): Series("2021-03-01"),
    ("basic", "south"): Series("2021-03-01"),
    (ODD_KEY, "north"): Series("2021-03-01"),
    ("late", "south"): Series("2024-01-10"),  # first sold five days after its release
    ("early", "south"): Series("2024-02-20"),  # sold before its release
    ("padded", "south"): Series("2024-02-14"),  # the export has zeros before its release
    ("listed", "south"): Series("2024-04-03"),  # likewise, and is not yet released
    ("launch", "north"): Series("2024-04-04"),
    ("launch", "south"): Series("2024-04-04"),
    ("launch", "outlet"): Series("2024-04-04", "2024-04-02"),
    ("ending", "south"): Series("2021-03-01", "2024-04-10"),
    ("ended", "outlet"): Series("2021-03-01", "2023-08-31"),
    ("dead", "south"): Series("2021-03-01"),
    ("returns", "south"): Series("2023-11-07"),
    ("zeros", "south"): Series("2023-11-07"),
    ("once", "south"): Series("2023-10-11"),
    ("yesterday", "south"): Series("2024-03-31"),
}


def is_open(sku, store):
    closed = (store == "north") & ((DAYS.day_of_week == 6) | DAYS.isin(REFIT))
    closed &= ~((DAYS == "2024-04-07") & (sku == "basic"))
    closed |= (DAYS == "2024-04-05") & (sku == "ending")
    closed |= (DAYS == "2024-04-06") & (sku != "late")
    return pd.Series(~closed, DAYS)


@cache
def sales():
    random = np.random.default_rng(0)
    lines = [
        ("2023-11-07", "returns", "south", -2),
        ("2023-11-07", "zeros", "south", 0),
        ("2023-10-11", "once", "south", 1),
        ("2024-03-31", "yesterday", "south", 3),
        ("2024-03-24", "basic", "north", 9),  # on a closed Sunday
        ("2024-03-25", "basic", "south", -4),
        ("2023-06-01", "padded", "south", 0),
        ("2023-06-01", "listed", "south", 0),
    ]
    for sku, store, first, last, rate in [
        ("basic", "north", START, AS_OF, 6),
        ("basic", "south", START, AS_OF, 12),
        (ODD_KEY, "north", START, AS_OF, 0.4),
        ("late", "south", "2024-01-15", AS_OF, 2),
        ("early", "south", "2024-02-20", AS_OF, 2),
        ("padded", "south", "2024-02-16", AS_OF, 3),
        ("ending", "south", START, AS_OF, 1),
        ("ended", "outlet", START, "2023-08-31", 4),
        ("dead", "south", START, "2021-06-30", 2),
    ]:
        days = pd.date_range(first, last).difference(GAP)
        days = days[is_open(sku, store)[days]]
        units = random.poisson(rate * np.where(days.day_of_week == 5, 2, 1) * (1 + days.month / 12))
        units[0] += 1
        lines += [(day, sku, store, sold) for day, sold in zip(days, units, strict=True) if sold]
    frame = pd.DataFrame(lines, columns=["date", "sku", "store", "units"]).astype({"date": "datetime64[s]"})
    return frame.assign(price=frame["sku"].map({"basic": 49, ODD_KEY: 55}))


@cache
def periods(grain, sku, store):
    """For every period, past and future: the gross units, and the share of its days that were available."""
    own = sales()[(sales()["sku"] == sku) & (sales()["store"] == store)]
    units = own["units"].clip(lower=0).groupby(own["date"]).sum().reindex(DAYS, fill_value=0)
    first, last = SERIES[sku, store]
    available = (is_open(sku, store) & (first <= DAYS) & (last >= DAYS) & ~DAYS.isin(GAP)) | (units > 0)
    by_period = pd.DataFrame({"units": units, "share": available}).groupby(start_of(DAYS, grain))
    return by_period.agg({"units": "sum", "share": "mean"})


def start_of(days, grain):
    return pd.DatetimeIndex(days).to_period(FREQUENCY[grain]).start_time


def write_frames(folder, settings="", **frames):
    files = {f"data/{name}.csv": frame.to_csv(index=False) for name, frame in frames.items()}
    return write_project(folder, files, settings)


def write_shop(folder, grain, **replaced):
    frames = {"sales": sales(), "products": PRODUCTS, "stores": STORES, "plan": PLAN} | replaced
    return write_frames(folder, f"grain = '{grain}'\nhorizon = {HORIZON[grain]}", **frames)


@cache
def built_shop(folder, grain):
    """Built once for all tests. Copy it before changing it."""
    return made_once(folder, f"shop_by_{grain}", lambda project: build(write_shop(project, grain)))[0]


def read(project, source, work=False):
    """The rows of `from SOURCE`, sorted."""
    with Project(project).connect(work=work) as connection:
        return connection.execute(f"from (from {source}) order by all").df()


def latest_origin(project):
    return pd.Timestamp(query(project, "select max(origin) from evaluation.backtest")[0][0])


def what_changed(project, other, origin):
    changed = []
    for name, table in KNOWN_AT_ORIGIN.items():
        before, after = (read(each, f"{table} where origin <= '{origin}'", work=True) for each in (project, other))
        assert (before["origin"] == origin).any()
        if not before.equals(after):
            changed.append(name)
    return changed


def assert_sound(project, quantiles=("p10", "p50", "p90")):
    """What holds for any forecast: finite, ordered, every step of every series, and roll-ups that add up."""
    demand = read(project, "forecast.demand")
    assert len(demand) == len(demand[["sku", "store"]].drop_duplicates()) * demand["step"].max()
    totals = demand.groupby("date")["units"].sum()
    for name in ["demand", "by_category_city", "by_category", "by_style", "by_store", "total"]:
        rows = read(project, f"forecast.{name}")
        values = rows[["units", *quantiles]].to_numpy(float)
        assert np.isfinite(values).all() and (values >= 0).all(), name
        assert (np.diff(values[:, 1:]) >= 0).all(), name
        assert (values[values[:, 0] == 0] == 0).all(), name
        np.testing.assert_allclose(rows.groupby("date")["units"].sum(), totals, rtol=1e-9)
    return demand
