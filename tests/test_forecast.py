import numpy as np
import pandas as pd
import pytest
from helpers import query, run_models
from shop import (
    AS_OF,
    HORIZON,
    ODD_KEY,
    PLAN,
    PRODUCTS,
    SERIES,
    STORES,
    assert_sound,
    periods,
    read,
    sales,
    write_shop,
)

ROLLUPS = {
    "by_category_city": ["category", "city"],
    "by_category": ["category"],
    "by_style": ["style"],
    "by_store": ["store"],
    "total": [],
}


def test_every_series_that_has_not_ended_gets_every_period(shop, grain):
    demand = assert_sound(shop)
    dates = periods(grain, "basic", "south").loc[AS_OF + pd.Timedelta(days=1) :].index[: HORIZON[grain]]
    assert list(demand[["sku", "store", "date", "step"]].itertuples(index=False, name=None)) == [
        (sku, store, date, step)
        for sku, store in sorted(SERIES.keys() - {("ended", "outlet")})
        for step, date in enumerate(dates, 1)
    ]
    assert set(demand["as_of"]) == {AS_OF}


def test_a_period_is_exactly_zero_if_and_only_if_it_is_wholly_closed_or_off_sale(shop, grain):
    for (sku, store), rows in read(shop, "forecast.demand").groupby(["sku", "store"]):
        is_on_sale = periods(grain, sku, store)["share"][rows["date"]].to_numpy() > 0
        assert not rows[["units", "p10", "p50", "p90"]].to_numpy()[~is_on_sale].any(), (sku, store)
        if sku in {"basic", "launch", "listed"}:
            assert (rows["units"][is_on_sale] > 0).all(), (sku, store)


def test_a_part_open_period_is_forecast_for_its_open_days(shop, grain):
    """The north store sells 8 a day in April and 16 on Saturdays, and is open on six days up to the 7th."""
    [(units,)] = query(
        shop, "select sum(units) from forecast.demand where sku = 'basic' and store = 'north' and date < '2024-05-01'"
    )
    # The closed day is the Saturday. By week or month, open days all count alike, at the mean of 8 x 5 and 16.
    assert units == pytest.approx(6 * 8 if grain == "day" else 5 * 8 + 16, rel=0.25)


def test_what_has_never_been_on_sale_is_forecast_from_its_category(shop):
    unsold = "select distinct method from forecast.demand where sku in ('launch', 'listed') and units > 0"
    assert query(shop, unsold) == [("category_average",)]
    weights = dict(query(shop, "select method, weight from evaluation.weights"))
    assert sum(weights.values()) == pytest.approx(1)
    named = query(shop, "select distinct method from forecast.demand where sku in ('basic', 'dead', 'ending')")
    assert named == [("vote",) if len(weights) > 1 else tuple(weights)]


@pytest.mark.parametrize("name", ROLLUPS)
def test_a_rollup_adds_up_its_members(shop, name):
    demand = read(shop, "forecast.demand").merge(PRODUCTS, how="left").merge(STORES)
    demand = demand.fillna({"category": "all", "style": demand["sku"]})
    expected = demand.groupby([*ROLLUPS[name], "date"])[["units", "revenue"]].sum(min_count=1).reset_index()
    pd.testing.assert_frame_equal(read(shop, f"forecast.{name}")[expected.columns], expected, check_dtype=False)


def test_a_total_has_quantiles_of_its_own(shop):
    summed = read(shop, "forecast.demand")[["p10", "p90"]].sum()
    total = read(shop, "forecast.total")[["p10", "units", "p90"]].sum()
    assert total["p10"] < total["units"] < total["p90"]
    assert total["p90"] - total["p10"] < summed["p90"] - summed["p10"]


@pytest.mark.parametrize("grain", ["day"])
def test_revenue_takes_the_planned_price_else_a_discount_else_the_last_price_else_the_rrp(shop):
    demand = read(shop, "forecast.demand where units > 0")
    sku, date = demand["sku"], demand["date"]
    cases = [
        ((sku == "basic") & (demand["store"] == "north"), 48),
        (sku == "basic", np.where(date < "2024-04-08", 45, 35)),
        ((sku == "launch") & (date == "2024-04-09"), 30),
        (sku == ODD_KEY, 55),
    ]
    price = np.select(*zip(*cases, strict=True), default=sku.map(PRODUCTS.set_index("sku")["rrp"]))
    np.testing.assert_allclose(demand["revenue"], demand["units"] * price)


@pytest.mark.parametrize("grain", ["day"])
def test_the_same_rows_in_another_order_give_the_very_same_forecast(shop, grain, tmp_path):
    frames = {"sales": sales(), "products": PRODUCTS, "stores": STORES, "plan": PLAN}
    write_shop(tmp_path, grain, **{name: rows.sample(frac=1, random_state=1) for name, rows in frames.items()})
    run_models(tmp_path, "forecast.demand", "evaluation.backtest", "forecast.total")
    for table in ["forecast.demand", "evaluation.backtest", "(select * exclude (revenue) from forecast.total)"]:
        pd.testing.assert_frame_equal(read(tmp_path, table, work=True), read(shop, table, work=True), check_exact=True)


def test_the_demo_is_nearer_its_true_demand_than_any_baseline(demo_project):
    rows = read(
        demo_project,
        "learning.candidates join panel.examples using (series_id, example_number) "
        "join forecast.demand using (sku, store, date) where actual is null and method <> 'peer_average'",
        work=True,
    )
    truth = pd.read_parquet(demo_project / "truth/demand.parquet", filters=[("date", ">", rows["as_of"][0].date())])
    rows = rows.merge(truth.astype({"date": rows["date"].dtype, "sku": str, "store": str}), how="left")
    expected = rows["expected"].fillna(0)
    baselines = ["seasonal_naive", "seasonal_average", "moving_average", "linear_trend"]
    errors = rows[["units", *baselines]].sub(expected, axis=0).abs().sum()
    assert errors["units"] < 0.9 * errors[baselines].min(), errors
    assert rows["units"].sum() == pytest.approx(expected.sum(), rel=0.15)
