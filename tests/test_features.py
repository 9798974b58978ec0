"""The features made from prices, signals and past sales, against what pandas says of the same files."""

import numpy as np
import pandas as pd
import pytest
from helpers import build, run_models
from shop import read, write_frames

AS_OF = pd.Timestamp("2024-03-24")  # a week before Easter
DAYS = pd.date_range("2022-09-05", AS_OF)
LAST_EASTER_SATURDAY, EASTER_SATURDAY = pd.Timestamp("2023-04-08"), pd.Timestamp("2024-03-30")
BULK_DAY, PROMO_DAY, PEAK_DAY = pd.to_datetime(["2024-03-19", "2023-10-10", "2023-07-12"])
PRODUCTS = pd.DataFrame(
    [
        ("a", "jeans", "bottoms", "Oak", "blue", "S", 50),
        ("b", "jeans", "bottoms", "Elm", "red", "M", 50),
        ("c", "shirt", "tops", "Oak", "red", None, 20),
    ],
    columns=["sku", "style", "category", "brand", "color", "size", "rrp"],
)
STORES = pd.DataFrame({"store": ["north", "south"], "city": ["Kiel", "Ulm"]})
PLAN = pd.DataFrame(
    [
        ("2022-09-05", "a", 50, None),
        ("2024-03-20", "a", 40, None),
        ("2024-03-27", "a", 40, None),
        ("2024-04-01", "a", 45, None),
        ("2024-04-03", "b", None, 1),
        ("2024-04-04", "b", None, 1),
        (f"{PROMO_DAY:%F}", "b", None, 1),
    ],
    columns=["date", "sku", "price", "promo"],
)
FOOTFALL = pd.Series(100.0 + np.arange(len(DAYS)), DAYS)
MONTHS = pd.date_range("2022-01-01", "2024-05-01", freq="MS")
SIGNALS = pd.concat(
    [
        pd.DataFrame({"date": DAYS, "store": "north", "footfall": FOOTFALL}),
        pd.DataFrame({"date": MONTHS, "cpi": 100 + MONTHS.month}),
    ]
)


def simulate():
    """Units by day, with a column for each sku and store."""
    series = pd.MultiIndex.from_product([PRODUCTS["sku"], STORES["store"]], names=["sku", "store"])
    rates = np.outer(np.linspace(1, 1.5, len(DAYS)), [8, 12, 6, 10, 20, 15])
    units = pd.DataFrame(1 + np.random.default_rng(0).poisson(rates), DAYS.rename("date"), series)
    units.loc[LAST_EASTER_SATURDAY] *= 4
    units.loc[PEAK_DAY] *= 20
    units.loc[PROMO_DAY, ("b", "south")] = 400
    return units


UNITS = simulate()


def write_chain(folder, units):
    sales = units.melt(ignore_index=False, value_name="units").reset_index()
    frames = {"sales": sales, "products": PRODUCTS, "stores": STORES, "plan": PLAN, "signals": SIGNALS}
    return write_frames(folder, "horizon = 14\ncountry = 'DE'", **frames)


@pytest.fixture(scope="module")
def chain(tmp_path_factory):
    project = write_chain(tmp_path_factory.mktemp("features"), UNITS)
    build(project)
    return project


def live(project, model, where="sku = 'a' and store = 'north'"):
    return read(project, f"{model} where origin = '{AS_OF}' and {where}", work=True)


def weeks(units, count, until=AS_OF):
    return units[:until][-7 * count :].to_numpy()


def pulled(units, prior, strength):
    """The mean of these days, once `strength` more units have sold at the prior rate."""
    return (units.sum() + strength) / (units.size + strength / prior)


def test_price_through_a_markdown_and_a_rise(chain):
    rows = live(chain, "features.price").sort_values("date")
    price = np.array([40] * 7 + [45] * 7)
    expected = {
        "price": price,
        "over_rrp": price / 50,
        "over_rrp_squared": (price / 50) ** 2,
        "discount": 1 - price / 50,
        "change_factor": price / np.mean([40, 50, 50]),
        "days_since_markdown": np.arange(5, 19),
    }
    for name, values in expected.items():
        assert list(rows[name]) == pytest.approx(list(values)), name
    assert live(chain, "features.price", "sku = 'b'")[list(expected)].isna().all(axis=None)


def test_promotion(chain):
    rows = live(chain, "features.promotion", "store = 'north' and (promo_before <> 0 or promo_after <> 0)")
    found = {(row.sku, row.date.day): (row.promo_before, row.promo_after) for row in rows.itertuples()}
    assert found == {("b", 2): (0, 1), ("b", 3): (-1, 0), ("b", 4): (0, -1), ("b", 5): (1, 0)}


def test_popularity(chain):
    rows = live(chain, "features.popularity", "true").set_index("sku")
    rate = weeks(UNITS, 16).mean()
    for name, skus in {"brand": ["a", "c"], "color": ["a"], "size": ["a"], "category": ["a", "b"]}.items():
        assert rows.loc["a", name] == pytest.approx(pulled(weeks(UNITS[skus], 16), rate, 20) / rate), name
    assert pd.isna(rows.loc["c", "size"])


def test_aggregates(chain):
    row = live(chain, "features.aggregates").iloc[0]
    north = UNITS.xs("north", axis=1, level="store")
    for name, units in {"style": UNITS[["a", "b"]], "store": north, "category_city": north[["a", "b"]]}.items():
        usual = weeks(units, 16).mean()
        assert row[f"{name}_trend"] == pytest.approx(pulled(weeks(units, 4), usual, 10) / usual), name


def test_a_stores_footfall_and_the_chains_monthly_index(chain):
    rows = live(chain, "features.signals", "true").set_index("store")
    assert list(rows["cpi_latest"]) == [103, 103]
    assert list(rows["cpi_trend"]) == pytest.approx([103 / np.mean([101, 102, 103])] * 2)
    assert rows.loc["north", "footfall_latest"] == FOOTFALL[AS_OF]
    assert rows.loc["north", "footfall_trend"] == pytest.approx(FOOTFALL[-28:].mean() / FOOTFALL[-112:].mean())
    assert pd.isna(rows.loc["south", "footfall_latest"])


def test_growth(chain):
    row, level = live(chain, "features.growth").iloc[0], live(chain, "panel.levels")["level"][0]
    for name, count in {"short": 4, "long": 16}.items():
        now, then = (weeks(UNITS["a", "north"], count, day) for day in (AS_OF, AS_OF - pd.Timedelta(weeks=52)))
        assert row[f"{name}_factor"] == pytest.approx(pulled(now, level, 10) / pulled(then, level, 10))
    assert row["growth_multiplier"] == pytest.approx(row["short_factor"] ** 0.1 * row["long_factor"] ** 0.15)


def test_last_year(chain):
    row = live(chain, "features.last_year").set_index("date").loc[EASTER_SATURDAY]
    level = live(chain, "panel.levels")["level"][0]
    for name, sunday in {"before": "2023-04-02", "same": "2023-04-09", "after": "2023-04-16"}.items():
        assert row[f"{name}_factor"] == pytest.approx(pulled(weeks(UNITS["a", "north"], 1, sunday), level, 10) / level)


def test_last_easters_peak_is_forecast_on_this_easter(chain):
    counterpart = live(chain, "panel.counterparts", f"date = '{EASTER_SATURDAY}'").iloc[0]
    assert counterpart["period"] - counterpart["period_then"] == (EASTER_SATURDAY - LAST_EASTER_SATURDAY).days
    tops = UNITS["c"].sum(axis=1)
    *earlier, week = weeks(tops, 9, "2023-04-09").reshape(9, 7)
    usual = np.mean(earlier, axis=0)
    factor = (week[5] + 20) / (usual[5] * week.sum() / usual.sum() + 20)
    row = live(chain, "features.same_day", f"category = 'tops' and date = '{EASTER_SATURDAY}'").iloc[0]
    assert row["feast_multiplier"] == pytest.approx(factor**0.7) and pd.isna(row["ordinary_multiplier"])
    total = read(chain, "forecast.total").set_index("date")["units"]
    ordinary = total.drop([EASTER_SATURDAY, *pd.date_range("2024-04-03", "2024-04-04")])  # those are promoted
    assert total[EASTER_SATURDAY] > 1.5 * ordinary.max()


def test_category_sales_count_a_series_from_its_first_line(tmp_path):
    units = UNITS[-40:].astype(float)
    units.loc[: units.index[9], ("b", "north")] = np.nan
    sales = units.melt(ignore_index=False, value_name="units").dropna().reset_index()
    run_models(write_frames(tmp_path, sales=sales, products=PRODUCTS, stores=STORES), "panel.category_sales")
    rows = read(tmp_path, "panel.category_sales where category = 'bottoms' and city = 'Kiel'", work=True)
    assert list(rows["units"]) == list(units[[("a", "north"), ("b", "north")]].sum(axis=1))
    assert list(rows["exposure"]) == [1] * 10 + [2] * 30


def test_a_promotion_or_a_peak_of_the_whole_chain_is_no_bulk_order(chain):
    assert read(chain, "panel.bulk_orders", work=True).empty


def test_a_bulk_order_is_capped_for_training_alone(chain, tmp_path):
    units = UNITS.copy()
    units.loc[BULK_DAY, ("a", "north")] = 900
    build(write_chain(tmp_path, units))
    logs = np.log(units["a", "north"][:BULK_DAY][:-1])
    cap = np.ceil(np.exp(logs.mean() + 2 * logs.std()))
    history = read(tmp_path, "panel.history where units <> actual", work=True)
    assert history[["units", "actual"]].to_numpy().tolist() == [[cap, 900]]
    assert list(read(tmp_path, "evaluation.backtest where actual > 500")["actual"]) == [900]
    [message] = read(tmp_path, "meta.data_notes where kind = 'bulk_order'")["message"]
    assert "900 units on 2024-03-19, sku a, store north" in message
    before, after = (read(each, "forecast.demand where sku = 'a' and store = 'north'") for each in (chain, tmp_path))
    assert after["units"].sum() == pytest.approx(before["units"].sum(), rel=0.05)
