"""From a row in products to the buy, and from a row in stores to a new store's forecast. All data is simulated."""

import numpy as np
import pandas as pd
import pytest
from helpers import build, build_error, query, run_models
from shop import assert_sound, read, write_frames

AS_OF = pd.Timestamp("2024-12-29")
STORES, SIZES = {"big": 0.6, "mid": 0.3, "small": 0.1}, {"S": 0.15, "M": 0.55, "L": 0.3}
DAILY_UNITS, LIFE_DAYS, SATURDAY = 30, 84, 2


def products():
    """A style every fortnight, and three to come: in the horizon, after it, and in eleven months."""
    releases = [*pd.date_range("2024-01-15", "2024-12-20", freq="14D"), "2025-01-08", "2025-03-03", "2025-12-01"]
    rows = [("basic", "basic", "M", "socks", None, None)] + [
        (f"{number:02}-{size}", f"{number:02}", size, "tops", day, day + pd.Timedelta(days=LIFE_DAYS - 1))
        for number, day in enumerate(map(pd.Timestamp, releases))
        for size in SIZES
    ]
    return pd.DataFrame(rows, columns=["sku", "style", "size", "category", "release_date", "end_date"])


def sales():
    rows = products().merge(pd.DataFrame({"store": list(STORES)}), how="cross")
    rows = rows.merge(pd.DataFrame({"date": pd.date_range("2024-01-01", AS_OF)}), how="cross")
    rows = rows[~(rows["date"] < rows["release_date"]) & ~(rows["date"] > rows["end_date"])]
    weekday = np.select([rows["date"].dt.day_of_week == 5, rows["date"].dt.day_of_week == 6], [SATURDAY, 0], 1)
    rows["units"] = np.random.default_rng(0).poisson(
        DAILY_UNITS * rows["store"].map(STORES) * rows["size"].map(SIZES) * weekday
    )
    return rows.loc[rows["units"] > 0, ["date", "sku", "store", "units"]]


def write_chain(folder, like_store="mid", **replaced):
    stores = pd.DataFrame({"store": [*STORES, "new"], "like_store": [None] * 3 + [like_store]})
    frames = {
        "sales": sales(),
        "products": products(),
        "stores": stores.assign(open_date=[None] * 3 + ["2025-01-13"]),
        "plan": pd.DataFrame({"date": pd.date_range("2024-01-07", "2025-01-26", freq="7D"), "open": 0}),
    }
    return write_frames(folder, f"as_of = {AS_OF.date()}", **frames | replaced)


@pytest.fixture(scope="module")
def chain(tmp_path_factory):
    build(project := write_chain(tmp_path_factory.mktemp("chain")))
    return project


def test_a_launch_is_spread_over_stores_sizes_and_days_as_its_lookalikes_sold(chain):
    demand = assert_sound(chain).merge(products()).query("style == '25' and store != 'new'")
    assert set(demand["method"]) == {"life_curve"}
    for key, planted in {"store": STORES, "size": SIZES}.items():
        assert (demand.groupby(key)["units"].sum() / demand["units"].sum()).to_dict() == pytest.approx(
            planted, abs=0.02
        )
    days = demand.groupby("date")["units"].sum()
    assert (days[:"2025-01-07"] == 0).all() and days["2025-01-08"] > 0 and days["2025-01-12"] == 0
    assert days["2025-01-18"] / days["2025-01-15"] == pytest.approx(SATURDAY, rel=0.15)
    assert days["2025-01-13":"2025-01-26"].sum() == pytest.approx(14 * DAILY_UNITS, rel=0.15)


def test_the_buy_covers_each_whole_life_whatever_the_horizon(chain):
    buy = read(chain, "forecast.launches").merge(products()).query("style >= '25'")
    assert buy.groupby("sku")["period_of_life"].agg(list).to_dict() == {
        f"{style}-{size}": list(range(1, LIFE_DAYS + 1)) for style in ["25", "26", "27"] for size in SIZES
    }
    assert ((buy["date"] - buy["release_date"]).dt.days == buy["period_of_life"] - 1).all()
    np.testing.assert_allclose(buy["cumulative_units"], buy.groupby("sku")["units"].cumsum())
    last = buy.query("period_of_life == @LIFE_DAYS and style == '26'")
    truth = LIFE_DAYS * DAILY_UNITS * (1 + STORES["mid"]) * last["size"].map(SIZES)
    np.testing.assert_allclose(last["cumulative_units"], truth, rtol=0.15)
    assert ((last["cumulative_p10"] < truth) & (truth < last["cumulative_p90"])).all()


def test_the_buy_agrees_with_the_sales_and_the_forecast(chain):
    buy = read(chain, "forecast.launches").set_index(["sku", "date"])
    for rows, is_past in [(sales(), True), (read(chain, "forecast.demand"), False)]:
        units = rows.groupby(["sku", "date"])["units"].sum()
        shared = buy.index.intersection(units.index)
        assert len(shared) > 100 and (buy.loc[shared, "is_past"] == is_past).all()
        np.testing.assert_allclose(buy.loc[shared, "units"], units[shared], rtol=1e-6)


def test_a_new_store_sells_as_its_analogue_from_its_opening_day(chain):
    units = read(chain, "forecast.demand").pivot(index=["date", "sku"], columns="store", values="units")
    assert (units.loc[:"2025-01-12", "new"].dropna() == 0).all()
    opened = units.loc["2025-01-13":].fillna(0)
    assert opened["new"].sum() > 500
    np.testing.assert_allclose(opened["new"], opened["mid"], rtol=1e-6)
    assert query(chain, "select distinct method from forecast.demand where store = 'new'") == [("like_store",)]


def test_a_young_store_is_scaled_by_its_own_first_days(tmp_path):
    known = sales().query("sku == 'basic'")
    first_days = known.query("store == 'mid' and date > '2024-12-15'").eval("units = 3 * units").assign(store="new")
    stores = pd.DataFrame({"store": ["new"], "like_store": ["mid"]})
    write_chain(tmp_path, sales=pd.concat([known, first_days]), products=products()[:1], stores=stores)
    run_models(tmp_path, "forecast.by_store")
    units = read(tmp_path, "forecast.by_store", work=True).groupby("store")["units"].sum()
    assert units["new"] / units["mid"] == pytest.approx(3, rel=0.15)


def test_an_analogue_that_names_nothing_known_gets_the_nearest_keys(tmp_path):
    message = build_error(write_chain(tmp_path, like_store="Mod"))
    assert 'the store "new" has the like_store "Mod"' in message and 'nearest are "mid", ' in message
    named = products().assign(like_sku=lambda rows: rows["sku"].map({"26-S": "o'3-S", "26-M": "03-M"}))
    message = build_error(write_chain(tmp_path, products=named))
    assert '''the sku "26-S" has the like_sku "o'3-S"''' in message and 'nearest are "03-S", "13-S", "23-S"' in message


def test_without_launches_their_tables_are_empty_but_have_the_same_columns(chain, short_project):
    for table in ["forecast.launches", "forecast.lookalikes", "analysis.life_curves", "analysis.word_effects"]:
        assert query(short_project, f"describe {table}") == query(chain, f"describe {table}")
        assert query(short_project, f"from {table}") == []
