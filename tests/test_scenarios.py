"""What-ifs, on a simulated shop whose response to price, promotion and weather is known."""

from datetime import timedelta

import numpy as np
import pandas as pd
import pytest
from helpers import build, daily_sales, query, run_models, write_project

from fashcast_db import Project
from fashcast_db.errors import FashcastError

ELASTICITY, PROMOTION_LIFT, WINDOW_LIFT, WARMTH = -2.0, 1.3, 1.5, 0.04
DAYS = pd.date_range("2024-01-01", periods=364 + 14)
FIRST = DAYS[364].date()
PRICES = [1, 10, 25, 35, 39.99, 40, 45, 200]


def day(number):
    return FIRST + timedelta(number)


def shop(seed=3, promotion_cut=0):
    """Markdowns fall on the slow and fading half of the range, so low prices go with low sales."""
    rng = np.random.default_rng(seed)
    temperature = (12 + rng.normal(0, 5, len(DAYS))).round(1)
    temperature[364:] = 12
    plans, sales = [], []
    for number in range(16):
        is_slow, category = number % 2, "tops" if number < 8 else "socks"
        age = np.arange(len(DAYS))
        cuts = (age[:, None] >= rng.integers(60, 350, 2)).sum(axis=1) * is_slow
        promo, window = (rng.random((2, len(DAYS) // 7)) < 0.12).repeat(7, axis=1) * (age < 364)
        price = 40 * 0.75**cuts * (1 - promotion_cut * promo)
        mean = (12 * np.exp(-age / 250) if is_slow else 40) * (price / 40) ** ELASTICITY
        mean = mean * PROMOTION_LIFT**promo * WINDOW_LIFT**window
        mean *= np.exp(WARMTH * (temperature - 12) * (category == "tops"))
        keys = {"date": DAYS, "sku": f"P{number}"}
        plans.append(pd.DataFrame(keys | {"price": price, "promo": promo * 1, "window": window * 1}))
        sales += [pd.DataFrame(keys | {"store": store, "units": rng.poisson(mean)})[:364] for store in "AB"]
    closure = pd.DataFrame({"date": [DAYS[370]], "store": "B", "open": 0})
    products = "".join(f"P{n},{'tops' if n < 8 else 'socks'},40,{'' if n == 2 else 15},\n" for n in range(16))
    return {
        "data/sales.csv": pd.concat(sales).to_csv(index=False),
        "data/plan.csv": pd.concat([*plans, closure]).to_csv(index=False),
        "data/weather.csv": pd.DataFrame({"date": DAYS, "temperature": temperature}).to_csv(index=False),
        "data/products.csv": f"sku,category,rrp,cost,release_date\n{products}NEW,socks,40,15,{FIRST}\n",
        "data/stores.csv": "store,city\nA,Bonn\nB,Kiel\n",
        "data/stock.csv": f"date,sku,store,on_hand\n{day(-1)},P0,A,5000\n{day(-1)},P4,,9000\n",
    }


def scenarios(*rows):
    return {"data/scenarios.csv": pd.DataFrame(rows).to_csv(index=False)}


SCENARIOS = scenarios(
    {"scenario": "blank"},
    {"scenario": "as planned", "sku": "P0", "price": 40, "promo": 0},
    *({"scenario": f"at {price}", "price": price} for price in PRICES),
    {"scenario": "it's 25% off", "category": "socks", "discount": 0.25},
    {"scenario": "promo", "promo": 1},
    {"scenario": "window", "sku": "P0", "window": 1},
    {"scenario": "warm", "city": "bonn", "temperature": 20},
    {"scenario": "doors", "store": "A", "date": day(1), "open": 0},
    {"scenario": "doors", "store": "B", "date": day(6), "open": 1},
    {"scenario": "layers", "price": 38},
    {"scenario": "layers", "category": "tops", "price": 36},
    {"scenario": "layers", "sku": "P0", "date": day(2), "price": 30},
    {"scenario": "layers", "sku": "P0", "date": day(5), "price": 28},
    {"scenario": "layers", "sku": "P0", "store": "B", "date": day(3), "discount": 0.5},
    {"scenario": "stale", "date": day(-30), "promo": 1},
)


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    folder = write_project(tmp_path_factory.mktemp("shop"), shop() | SCENARIOS, "horizon = 14")
    build(folder)
    return folder


def lift(project, scenario, where="true"):
    name = scenario.replace("'", "''")
    sql = f"select sum(units) / sum(units - units_change) from forecast.scenarios where scenario = '{name}' and {where}"
    return query(project, sql, work=True)[0][0]


@pytest.mark.parametrize("name", ["blank", "as planned", "stale"])
def test_a_scenario_that_changes_nothing_is_the_forecast(project, name):
    columns = "sku, store, date, units, revenue"
    rows = query(project, f"select {columns} from forecast.scenarios where scenario = '{name}' order by all")
    assert rows == query(project, f"select {columns} from forecast.demand order by all")


def test_the_price_response_is_recovered_although_markdowns_fall_on_slow_sellers(project):
    naive = "select corr(price, units) from staging.sales join staging.plan using (sku, date)"
    assert query(project, naive, work=True)[0][0] > 0.3
    for sku in ("P0", "P8", "NEW"):
        assert np.log(lift(project, "at 25", f"sku = '{sku}'")) / np.log(25 / 40) == pytest.approx(ELASTICITY, abs=0.3)


def test_by_week_the_price_response_is_recovered_from_markdowns_in_midweek(tmp_path):
    days = pd.MultiIndex.from_product([DAYS[:140], range(14)], names=["date", "sku"]).to_frame()
    days["price"] = np.where(days["date"] >= DAYS[30 + 6 * days["sku"]], 30, 40)
    days["units"] = 100 * (days["price"] / 40) ** ELASTICITY
    files = {"data/sales.csv": days.drop(columns="price"), "data/plan.csv": days.drop(columns="units")}
    files = {name: rows.to_csv(index=False) for name, rows in files.items()}
    write_project(tmp_path, files | scenarios({"scenario": "cut", "price": 25}), "grain = 'week'\nhorizon = 2")
    run_models(tmp_path, "scenarios.elasticities")
    found = query(tmp_path, "select elasticity from scenarios.elasticities", work=True)
    assert found == [(pytest.approx(ELASTICITY, abs=0.1),)]


def test_a_lower_price_never_lowers_demand(project):
    sql = (
        "select list(units order by price) from forecast.scenarios where scenario like 'at %' group by sku, store, date"
    )
    paths = np.array([units for (units,) in query(project, sql)])
    assert paths.shape == (17 * 2 * 14, len(PRICES))
    assert (np.diff(paths) <= 0).all()


def test_promotions_and_adopted_columns_go_through_the_model(project):
    assert lift(project, "promo") == pytest.approx(PROMOTION_LIFT, abs=0.08)
    assert lift(project, "promo", "sku = 'NEW'") == pytest.approx(PROMOTION_LIFT, abs=0.08)
    assert lift(project, "window", "sku = 'P0'") == pytest.approx(WINDOW_LIFT, abs=0.12)
    assert lift(project, "window", "sku <> 'P0'") == 1


def test_a_promotion_is_told_apart_from_the_price_cut_that_came_with_it(tmp_path):
    rows = scenarios({"scenario": "promo", "promo": 1}, {"scenario": "both", "promo": 1, "discount": 0.2})
    run_models(write_project(tmp_path, shop(promotion_cut=0.2) | rows, "horizon = 14"), "forecast.scenarios")
    assert lift(tmp_path, "promo") == pytest.approx(PROMOTION_LIFT, abs=0.1)
    assert lift(tmp_path, "both", "sku in ('P0', 'P8')") == pytest.approx(PROMOTION_LIFT * 0.8**ELASTICITY, rel=0.1)


def test_weather_moves_only_its_city_and_the_categories_that_respond(project):
    assert lift(project, "warm", "sku = 'P0' and store = 'A'") == pytest.approx(np.exp(8 * WARMTH), abs=0.1)
    assert lift(project, "warm", "(sku = 'P8' or store = 'B')") == 1
    sql = "select distinct sku, store, not_learned from forecast.scenarios where scenario = 'warm'"
    assert query(project, f"{sql} and sku in ('P0', 'P8') and not_learned is not null") == [("P8", "A", "weather")]


def test_doors_close_and_open(project):
    assert lift(project, "doors", f"store = 'A' and date = '{day(1)}'") == 0
    sql = f"select units, units_change from forecast.scenarios where scenario = 'doors' and date = '{day(6)}'"
    [(units, change)] = query(project, f"{sql} and sku = 'P0' and store = 'B'")
    assert units == change == pytest.approx(40, rel=0.2)


def test_the_more_specific_row_wins_and_a_price_holds(project):
    sql = (
        "select sku || store, list(price order by date) from forecast.scenarios where scenario = 'layers' group by all"
    )
    prices = dict(query(project, sql))
    assert prices["P0A"] == pytest.approx([36, 36, 30, 30, 30] + [28] * 9)
    assert prices["P0B"] == pytest.approx([36, 36, 30, 20, 30] + [28] * 9)
    assert (prices["P1A"], prices["P8A"]) == (pytest.approx([36] * 14), pytest.approx([38] * 14))


def test_a_discount_sets_the_price_for_revenue_and_margin(project):
    sql = "select units, units_change, revenue, revenue_change, margin, margin_change from forecast.scenarios"
    rows = query(project, f"{sql} where scenario like 'it%' and sku = 'P8'")
    units, change, *money = np.array(rows).T
    before = units - change
    assert (change >= 0).all() and change.any()
    assert np.allclose(money, [30 * units, 30 * units - 40 * before, 15 * units, 15 * units - 25 * before])
    assert query(project, "select count(margin) from forecast.scenarios where sku = 'P2'") == [(0,)]


def test_closing_stock_is_the_stock_less_what_sells(project):
    """Neither can run out. P0 has its own stock in A, and P4 one pool for both stores."""
    last = "max_by(closing_stock, date), max_by(closing_stock_change, date), sum(units), sum(units_change)"
    for where, stock in (("sku = 'P0' and store = 'A'", 5000), ("sku = 'P4'", 9000)):
        [(closing, change, units, more)] = query(
            project, f"select {last} from forecast.scenarios where scenario = 'at 35' and {where}"
        )
        assert (closing, change) == pytest.approx((stock - units, -more), abs=0.1)
    assert query(project, "select count(closing_stock) from forecast.scenarios where sku = 'P8'") == [(0,)]
    assert query(project, "select max(abs(closing_stock_change)) from forecast.scenarios where scenario = 'blank'") == [
        (0,)
    ]


def test_rows_outside_the_horizon_are_noted(project):
    [(message,)] = query(project, "select message from meta.data_notes where kind = 'outside_horizon'")
    assert '"stale"' in message


def test_own_features_see_the_scenario_and_editing_one_does_not_retrain(tmp_path):
    """The learner knows of the window only through the project's feature, which reads the plan as it is keyed."""
    own = {
        "models/features/plan.sql": """
            -- grain: sku, date
            select sku, date, "window" as shown from {{ ref('staging.plan') }} where sku is not null
        """
    }
    write_project(tmp_path, shop() | own, "horizon = 14")
    training = {
        name for name in Project(tmp_path).graph().models if name.startswith(("learning.", "features.", "weather."))
    }
    run_models(tmp_path, "forecast.scenarios", *training)
    assert query(tmp_path, "select count(*) from forecast.scenarios", work=True) == [(0,)]
    write_project(tmp_path, scenarios({"scenario": "window", "sku": "P0", "window": 1}))
    records = run_models(tmp_path, "forecast.scenarios", *training)
    assert lift(tmp_path, "window", "sku = 'P0'") == pytest.approx(WINDOW_LIFT, abs=0.12)
    assert lift(tmp_path, "window", "sku <> 'P0'") == 1
    ran = {name for name, record in records.items() if not record.cached}
    assert "scenarios.learned" in ran
    assert not ran & training


def test_by_week_a_day_is_its_share_of_the_period(tmp_path):
    rows = scenarios(
        {"scenario": "shut", "date": day(2), "open": 0},
        {"scenario": "cut", "date": day(2), "discount": 0.35},
        {"scenario": "promo", "promo": 1},
    )
    run_models(write_project(tmp_path, shop() | rows, 'grain = "week"\nhorizon = 2'), "forecast.scenarios")
    first = f"sku = 'P0' and store = 'A' and date = '{FIRST}'"
    assert lift(tmp_path, "shut", first) == pytest.approx(6 / 7)
    prices = query(tmp_path, f"select price from forecast.scenarios where scenario = 'cut' and {first}", work=True)
    assert prices == [(pytest.approx((6 * 40 + 26) / 7),)]
    assert lift(tmp_path, "promo") == pytest.approx(PROMOTION_LIFT, abs=0.1)


def test_without_variation_there_is_no_effect_and_a_note_says_so(tmp_path):
    files = {"data/sales.csv": daily_sales([5, 7, 6] * 21), "data/plan.csv": "date,price\n2024-01-01,10\n"}
    rows = scenarios({"scenario": "cut", "discount": 0.2, "promo": 1}, {"scenario": "hot", "temperature": 30})
    build(write_project(tmp_path, files | rows, 'grain = "week"\nhorizon = 2'))
    sql = "select distinct scenario, price, units_change, not_learned, closing_stock from forecast.scenarios order by 1"
    assert query(tmp_path, sql) == [("cut", 8, 0, "price, promo", None), ("hot", 10, 0, "temperature", None)]
    assert query(tmp_path, "select count(*) from meta.data_notes where kind = 'effect_not_learned'") == [(2,)]


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ([{"scenario": "a", "sku": "P99", "price": 5}], 'sku "P99", which matches nothing'),
        ([{"scenario": "a", "sunshine": 5}], 'named "sunshine"'),
        ([{"scenario": "a", "price": 5}, {"scenario": "a", "price": 6}], "different values of price"),
        ([{"scenario": f"s{number}", "price": 5} for number in range(51)], "the limits are 50 scenarios"),
    ],
)
def test_bad_scenarios_are_refused(tmp_path, rows, message):
    write_project(tmp_path, {"data/sales.csv": daily_sales([5] * 30)} | scenarios(*rows))
    with pytest.raises(FashcastError, match=message) as error:
        run_models(tmp_path, "scenarios.days")
    assert "scenarios.csv" in str(error.value)
