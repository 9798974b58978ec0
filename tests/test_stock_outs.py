"""Sales are not demand: what the history and the forecast make of days without stock."""

from functools import cache

import numpy as np
import pandas as pd
import pytest
from helpers import build, fashcast, query, run_models
from shop import read, write_frames

DAYS = pd.date_range("2022-02-07", "2024-03-31")  # from a Monday to a month's end and a Sunday
RATES = {"dense": 8, "sparse": 0.3}


def rows(name, values, **keys):
    return pd.DataFrame({"date": DAYS, **keys, name: values})


@cache
def simulate(each=30):
    """Shelves are topped up on Mondays to a little over a week's demand, unless the supplier fails."""
    random = np.random.default_rng(0)
    skus = [f"{kind} {number}" for kind in RATES for number in range(each)]
    rates = np.repeat(list(RATES.values()), each)
    shelf, days = np.zeros(len(skus)), []
    for day in DAYS:
        is_supplied = (day.day_of_week == 0) & ((random.random(len(skus)) < 0.7) | (day == DAYS[0]))
        delivered = is_supplied * (np.ceil(8 * rates) - shelf)
        sold = np.minimum(random.poisson(rates), shelf + delivered)
        shelf = shelf + delivered - sold
        days.append(pd.DataFrame({"date": day, "sku": skus, "units": sold, "on_hand": shelf, "delivered": delivered}))
    return pd.concat(days)


def write_simulated(folder, days, grain="day", weekday=None, has_deliveries=False):
    counted = days if weekday is None else days[days["date"].dt.day_of_week == weekday]
    frames = {"sales": days.query("units > 0")[["date", "sku", "units"]], "stock": counted[["date", "sku", "on_hand"]]}
    frames["products"] = pd.DataFrame({"sku": days["sku"].unique(), "release_date": DAYS[0]})
    if has_deliveries:
        frames["deliveries"] = days.query("delivered > 0")[["date", "sku", "delivered"]].rename(
            columns={"delivered": "units"}
        )
    settings = f"grain = '{grain}'\nhorizon = {14 if grain == 'day' else 2}\nas_of = {days['date'].max().date()}"
    return write_frames(folder, settings, **frames)


@pytest.mark.parametrize(
    ("grain", "weekday", "has_deliveries"), [("day", None, False), ("week", 6, False), ("month", 2, True)]
)
def test_the_forecast_is_of_demand(tmp_path, grain, weekday, has_deliveries):
    days = simulate()
    write_simulated(tmp_path, days, grain, weekday, has_deliveries)
    run_models(tmp_path, "forecast.demand", "evaluation.backtest")
    demand = read(tmp_path, "forecast.demand", work=True)
    for kind, rate in RATES.items():
        assert days[days["sku"].str.startswith(kind)]["units"].mean() < 0.85 * rate
        units = demand[demand["sku"].str.startswith(kind)]["units"].mean()
        assert units / {"day": 1, "week": 7, "month": 30.5}[grain] == pytest.approx(rate, rel=0.05)
    [(ratio,)] = query(tmp_path, "select sum(units) / sum(actual) from evaluation.backtest", work=True)
    assert ratio == pytest.approx(1, 0.05)
    if grain == "week":
        assert fashcast("check", "--project", tmp_path).code == 0


def test_daily_stock_tells_nothing_of_earlier_days(tmp_path):
    days, cut = simulate(each=5), DAYS[200]
    lost = []
    for name, known in {"all": days, "cut": days[days["date"] <= cut]}.items():
        run_models(write_simulated(tmp_path / name, known), "panel.stock_outs")
        lost.append(read(tmp_path / name, f"panel.stock_outs where date <= '{cut}'", work=True))
    assert len(lost[0]) > 100
    pd.testing.assert_frame_equal(*lost)


def test_one_snapshot_keeps_the_rate_until_the_product_is_dropped(tmp_path):
    days_out = {"stocked": 0, "month": 30, "four months": 120, "dropped": 280}
    left = np.arange(len(DAYS))[::-1]
    sales = pd.concat(rows("units", 8 * (left >= days), sku=sku) for sku, days in days_out.items()).query("units > 0")
    stock = pd.DataFrame({"date": DAYS[-1], "sku": list(days_out), "on_hand": [50, 0, -2, 0]})
    build(write_frames(tmp_path, "horizon = 14", sales=sales, stock=stock))
    units = dict(query(tmp_path, "select sku, avg(units) from forecast.demand group by sku"))
    assert units.pop("dropped") < 0.5
    assert units == pytest.approx(dict.fromkeys(units, 8), rel=0.05)
    assert query(tmp_path, "select count(*) from evaluation.backtest where sku = 'four months'") == [(0,)]
    assert query(tmp_path, "select rows from meta.data_notes where kind = 'negative_stock'") == [(1,)]


def test_whose_stock_it_is(tmp_path):
    """All but `to order` sell 2 a day in both stores, until ten days before the end."""
    until = 2 * (DAYS[-11] >= DAYS)
    skus = ["pooled", "own", "warehoused", "unlisted", "rolled", "refilled"]
    sales = [rows("units", until, sku=sku, store=store) for sku in skus for store in "ab"]
    sales.append(rows("units", DAYS.day_of_week == 6, sku="to order", store="a").astype({"units": int}))
    snapshots = [
        (DAYS[-1], "pooled", None, 0),
        (DAYS[-1], "own", None, 0),
        (DAYS[-1], "own", "a", 5),
        (DAYS[-1], "warehoused", "depot", 0),
        (DAYS[-21], "rolled", "a", 20),
        (DAYS[-21], "rolled", "b", 21),
        (DAYS[-21], "refilled", None, 40),
    ]
    stock = pd.concat(
        [
            pd.DataFrame(snapshots, columns=["date", "sku", "store", "on_hand"]),
            rows("on_hand", 0, sku="to order", store="a")[7:],
        ]
    )
    deliveries = pd.DataFrame({"date": [DAYS[-4]], "sku": "refilled", "store": "b", "units": 9})
    write_frames(tmp_path, sales=pd.concat(sales).query("units > 0"), stock=stock, deliveries=deliveries)
    run_models(tmp_path, "panel.stock_outs", "notes.stock")
    whole_days = "select sku, store, count(*) from panel.stock_outs where lost = 1 group by all order by all"
    assert query(tmp_path, whole_days, work=True) == [
        ("own", "b", 10),
        ("pooled", "a", 10),
        ("pooled", "b", 10),
        ("refilled", "a", 6),
        ("refilled", "b", 6),
        ("rolled", "a", 10),
        ("to order", "a", 6),  # until its first sale from nothing
    ]
    assert query(tmp_path, "select kind from notes.stock", work=True) == [("sold_without_stock",)]


def test_weekly_totals_without_stores_sell_from_the_stock_of_all(tmp_path):
    """The only series has no stock in the whole backtest."""
    sales = rows("units", 56 * (DAYS[-119] > DAYS), sku="hat")[::7]
    stock = pd.DataFrame({"date": DAYS[-1], "sku": "hat", "store": ["a", "depot"], "on_hand": [-3, 0]})
    build(write_frames(tmp_path, "grain = 'week'\nhorizon = 2", sales=sales, stock=stock))
    assert query(tmp_path, "select avg(units) from forecast.demand")[0][0] == pytest.approx(56, rel=0.05)
