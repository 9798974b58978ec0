"""The demo's files hold what docs/demo.md says that they do."""

import json
import re
import shlex
import shutil
import tomllib
from datetime import date
from pathlib import Path

import duckdb
import pytest
from helpers import fashcast

from fashcast_db.demo import simulation, write_demo
from fashcast_db.errors import FashcastError
from fashcast_db.settings import load_settings

LAST_DAY = date(2026, 4, 25)


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("simulated") / "new" / "demo"
    write_demo(folder)
    return folder


@pytest.fixture(scope="module")
def sql(folder):
    """Queries the files, each as a table named after it."""
    with duckdb.connect() as connection:
        for path in folder.glob("*/*"):
            connection.execute(f"create table {path.stem} as from '{path}'")
        connection.execute("""
            create view days as
            select demand.*, products.*, city, temperature, discount, promo
            from demand join products using (sku) join stores using (store) join plan using (date, sku)
            join weather using (date, city)
            where issued is null
        """)
        yield lambda query: connection.execute(query).fetchall()


def contents(folder):
    return {path.relative_to(folder): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def test_the_same_files_every_time(folder, tmp_path):
    write_demo(tmp_path)
    assert contents(tmp_path) == contents(folder)
    assert sorted(path.name for path in (tmp_path / "data").iterdir()) == [
        *("events.csv", "plan.parquet", "products.csv", "sales.parquet"),
        *("signals.csv", "stock.parquet", "stores.csv", "weather.csv"),
    ]


def test_an_earlier_demo_is_left_as_its_user_changed_it(folder, tmp_path):
    changed = shutil.copytree(folder, tmp_path / "demo")
    (changed / "fashcast.toml").write_text("horizon = 7\n")
    (changed / "data/weather.csv").unlink()
    (changed / "ideas.txt").write_text("mine")
    before = contents(changed)
    write_demo(changed)
    assert contents(changed) == before


@pytest.mark.parametrize("name", ["fashcast.toml", "data/sales.csv", ".hidden"])
def test_a_folder_with_other_files_is_refused(tmp_path, name):
    (tmp_path / name).parent.mkdir(exist_ok=True)
    (tmp_path / name).write_text("mine")
    before = contents(tmp_path)
    with pytest.raises(FashcastError, match=f"{re.escape(str(tmp_path))} holds other files"):
        write_demo(tmp_path)
    assert contents(tmp_path) == before


@pytest.mark.parametrize("target", ["file", "file/below"])
def test_a_file_in_the_way_is_refused(tmp_path, target):
    (tmp_path / "file").write_text("mine")
    with pytest.raises(FashcastError, match="a folder that it can write to"):
        write_demo(tmp_path / target)
    assert (tmp_path / "file").read_text() == "mine"


def test_an_interrupted_demo_leaves_nothing_in_the_next_ones_way(tmp_path, monkeypatch):
    def press_control_c():
        raise KeyboardInterrupt

    monkeypatch.setattr(simulation, "simulate", press_control_c)
    with pytest.raises(KeyboardInterrupt):
        write_demo(tmp_path)
    assert list(tmp_path.iterdir()) == []


def test_the_settings_are_valid_also_with_their_comments_switched_on(folder, tmp_path):
    text = re.sub(r"(?m)^# (\w+ = )", r"\1", (folder / "fashcast.toml").read_text())
    (tmp_path / "fashcast.toml").write_text(text)
    assert {"as_of", "quantiles", "methods"} <= tomllib.loads(text).keys()
    assert load_settings(tmp_path).as_of == date(2026, 3, 28)


def test_each_file_ends_where_the_chains_knowledge_does(folder, sql):
    ahead = {"sales": 0, "stock": 0, "signals": 0, "weather": 14, "plan": 28, "demand": load_settings(folder).horizon}
    assert {name: (sql(f"select max(date) from {name}")[0][0] - LAST_DAY).days for name in ahead} == ahead
    assert sql(f"select distinct date > '{LAST_DAY}', issued from weather order by 1") == [
        (False, None),
        (True, LAST_DAY),
    ]


def test_the_range_has_launches_to_come_and_products_that_ended(sql):
    [(live,)] = sql(f"select count(distinct (sku, store)) from demand where date > '{LAST_DAY}'")
    assert 2000 <= live <= 3000
    [(launches, ended)] = sql(
        f"select count_if(release_date > '{LAST_DAY}'), count_if(end_date < '{LAST_DAY}') from products"
    )
    assert launches >= 40
    assert ended >= 800
    assert sql("select count(*) = count(distinct sku), count(*) = count(description) from products") == [(True, True)]


def test_nothing_is_wanted_off_sale(sql):
    assert sql("""
        select count(*) from demand join products using (sku) join stores using (store)
        where date < release_date or date > end_date or date < open_date or date > close_date
    """) == [(0,)]


def test_stores_close_on_sundays_and_on_their_own_states_holidays(sql):
    def cities_selling(day):
        return {city for (city,) in sql(f"select city from sales join stores using (store) where date = '{day}'")}

    assert sql("select count(*) from sales where isodow(date) = 7") == [(0,)]
    assert cities_selling("2025-04-18") == cities_selling("2025-12-25") == set()
    assert cities_selling("2025-06-19") == {"Berlin", "Hamburg", "Leipzig"}  # Corpus Christi
    assert sql("select date, store from plan where open = 0 order by all") == sql(
        "select date, store from demand group by all having sum(expected) = 0 order by all"
    )


def test_sales_are_demand_until_the_shelf_is_empty(sql):
    [(impossible, lost)] = sql("""
        select
            count_if(on_hand is null or on_hand < 0 or sold > demand or (sold < demand and on_hand > 0)),
            1 - sum(sold) / sum(demand)
        from (
            select *, coalesce(units, 0) as sold
            from stock full join sales using (date, sku, store) left join demand using (date, sku, store)
        )
    """)
    assert impossible == 0
    assert 0.03 < lost < 0.07


def test_stock_falls_by_what_is_sold_between_deliveries(sql):
    assert sql("""
        select distinct delivered from (
            select date, on_hand + coalesce(units, 0) - lag(on_hand) over series as delivered
            from stock left join sales using (date, sku, store)
            window series as (partition by sku, store order by date)
        )
        where isodow(date) <> 1 and delivered is not null
    """) == [(0,)]


def test_demand_scatters_around_what_is_expected_as_a_negative_binomial(sql):
    [(mean, variance)] = sql("""
        select sum(demand) / sum(expected), sum((demand - expected) ** 2) / sum(expected + expected ** 2 / 6)
        from demand
    """)
    assert mean == pytest.approx(1, abs=0.005)
    assert variance == pytest.approx(1, abs=0.03)


def test_sales_carry_the_planned_price(sql):
    assert sql("""
        select count(*) from sales left join plan using (date, sku) join products using (sku)
        where sales.price is distinct from plan.price or abs(plan.price - rrp * (1 - discount)) > 0.0051
    """) == [(0,)]


def test_only_seasonal_categories_follow_the_temperature(sql):
    """Compares cities on the same day, so that season, prices and life curves drop out."""
    slopes = sql("""
        with totals as (
            select category, date, store, any_value(temperature) as temperature, sum(demand) as units
            from days group by all having units > 0
        ), per_visitor as (
            select *, ln(units / footfall) as rate from totals join signals using (date, store)
        ), within_day as (
            select category, rate - avg(rate) over day as rate, temperature - avg(temperature) over day as warmth
            from per_visitor window day as (partition by category, date)
        )
        select category, regr_slope(rate, warmth) from within_day group by category
    """)
    planted = {"dresses": 0.06, "tops": 0.035, "knitwear": -0.04, "coats": -0.07, "jeans": 0, "socks": 0}
    assert dict(slopes) == pytest.approx(planted, abs=0.015)


def test_promotions_lift_sales_per_visitor(sql):
    rates = dict(
        sql("""
            select discount, sum(demand) / sum(footfall) from days join signals using (date, store)
            where category in ('jeans', 'socks') group by discount
        """)
    )
    assert rates[0.2] / rates[0] == pytest.approx(1.15 * 0.8**-1.5, rel=0.1)


def test_black_friday_and_christmas_are_the_peaks(sql):
    def top_days(table, column, count):
        days = sql(f"select date from {table} where year(date) = 2025 group by date order by sum({column}) desc")
        return {str(day) for (day,) in days[:count]}

    assert top_days("sales", "units", 2) == {"2025-11-28", "2025-11-29"}
    assert top_days("signals", "footfall", 3) == {"2025-11-29", "2025-12-13", "2025-12-20"}


def test_events_bring_visitors_to_their_own_city(sql):
    [(lift,)] = sql("""
        with shares as (
            select *, footfall / avg(footfall) over (partition by store) as busy
            from signals join stores using (store) where footfall > 0
        )
        select avg(here.busy / elsewhere.busy)
        from events
        join shares as here using (date, city)
        join shares as elsewhere on elsewhere.date = here.date and elsewhere.city <> here.city
        where event = 'city festival'
    """)
    assert lift == pytest.approx(1.4, abs=0.1)


def test_styles_follow_their_life_curves(sql):
    """Sets demand in a style's first month against that in its fourth."""
    ratios = dict(
        sql("""
            select life_curve, median(early / late) from (
                select
                    style,
                    avg(demand) filter (date - release_date < 28) as early,
                    avg(demand) filter (date - release_date between 84 and 111) as late
                from days group by style
            ) join styles using (style)
            group by life_curve
        """)
    )
    assert ratios["early_peak"] > 1.6
    assert 0.7 < ratios["steady"] < 1.4
    assert ratios["slow_build"] < 0.5


def test_the_manuals_query_sets_the_forecast_against_the_truth(demo_project, sql, monkeypatch):
    manual = (Path(__file__).parent.parent / "docs/demo.md").read_text(encoding="utf-8")
    [example] = re.findall(r"```sh\nfashcast (.*?)```", manual, re.DOTALL)
    monkeypatch.chdir(demo_project)
    result = fashcast(*shlex.split(example), "--format", "json")
    assert result.code == 0, result.err
    days = json.loads(result.out)
    assert [(day["date"], day["demand"]) for day in days] == sql(
        f"select date::varchar, sum(demand) from demand where date > '{LAST_DAY}' group by all order by all"
    )
    assert sum(day["forecast"] for day in days) == pytest.approx(sum(day["expected"] for day in days), rel=0.2)
