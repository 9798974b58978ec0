"""The tables made for BI: forecast.trading, the dimensions, and a layout that does not depend on the sources."""

import runpy
import shutil
from datetime import date
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from helpers import build, fashcast, query, write_project
from shop import AS_OF, GAP, PRODUCTS, read, sales, start_of

from fashcast_db import Project

LAYOUT = """
    select schema_name || '.' || table_name, column_name, data_type, comment from duckdb_columns()
    where database_name = 'warehouse' and not internal order by 1, column_index
"""
DIMENSIONS = {"sku": "products", "store": "stores", "category": "categories", "date": "calendar"}


def test_the_smallest_project_has_the_tables_of_the_demo_in_plain_types(short_project, demo_project):
    layout = query(demo_project, LAYOUT)
    assert query(short_project, LAYOUT) == layout
    types = {kind for table, _, kind, _ in layout if not table.startswith("meta.")}
    assert types <= {"VARCHAR", "DATE", "BOOLEAN", "INTEGER", "BIGINT", "FLOAT", "DOUBLE"}
    assert [row for row in layout if row[3].startswith(f"The column {row[1]} of")] == []


def test_the_reference_is_current(demo_project):
    script = runpy.run_path(Path(__file__).parents[1] / ".ci" / "write_reference.py")
    written = script["PAGE"].read_text(encoding="utf-8")
    assert written == script["reference"](Project(demo_project)), "run: uv run .ci/write_reference.py"


def assert_star(project):
    with Project(project).connect() as connection:
        for table, column, kind, _ in connection.execute(LAYOUT).fetchall():
            key = "date" if kind == "DATE" else column.removeprefix("similar_")
            is_attribute = table in ("forecast.products", "forecast.stores", "forecast.calendar") and kind == "DATE"
            if key in DIMENSIONS and not is_attribute:
                missing = f"select {column} from {table} where {column} is not null except select {key} from forecast."
                assert connection.execute(missing + DIMENSIONS[key]).fetchall() == [], (table, column)


def test_the_dimensions_hold_every_key(short_project, demo_project):
    assert_star(short_project)
    assert_star(demo_project)


def test_the_dimensions_hold_what_sold_without_being_listed(shop):
    assert_star(shop)
    found = "select sku, style, category, is_listed from forecast.products where sku in ('once', 'draft')"
    assert query(shop, found) == [("draft", "shirt", "tops", True), ("once", "once", "all", False)]


def test_the_calendar_agrees_with_pandas(shop, grain):
    calendar = read(shop, "forecast.calendar")
    days = pd.DatetimeIndex(calendar["date"])
    assert list(days) == list(pd.date_range("2021-01-01", f"{days[-1].year}-12-31"))
    assert (calendar[["iso_year", "iso_week", "weekday"]].to_numpy() == days.isocalendar().to_numpy()).all()
    assert list(calendar["period_start"]) == list(start_of(days, grain))
    assert list(calendar["days_ahead"]) == list((days - AS_OF).days)
    assert set(calendar.query("is_forecast")["period_start"]) == set(read(shop, "forecast.total")["date"])


def test_trading_holds_the_sales_and_the_forecast(shop, grain):
    trading = read(shop, "forecast.trading")
    sold = sales().query("units > 0").merge(PRODUCTS, how="left").fillna({"category": "all"})
    sold = sold.assign(date=start_of(sold["date"], grain), revenue=sold["units"] * sold["price"].fillna(sold["rrp"]))
    expected = sold.groupby(["category", "store", "date"])[["units", "revenue"]].sum()
    np.testing.assert_allclose(trading.query("actual > 0")[["actual", "actual_revenue"]].fillna(0), expected)
    ahead = trading["date"] > AS_OF
    assert trading[ahead]["actual"].isna().all() and trading[~ahead]["forecast"].isna().all()
    np.testing.assert_allclose(
        trading[ahead].groupby("date")[["forecast", "forecast_revenue"]].sum(),
        read(shop, "forecast.total")[["units", "revenue"]].fillna(0),
    )

    day = start_of(["2023-09-13"], grain)[0]
    then = day - (pd.DateOffset(years=1) if grain == "month" else pd.Timedelta(days=364))
    last_year = trading[trading["date"] == day][["last_year", "last_year_revenue"]].sum()
    np.testing.assert_allclose(last_year, sold[sold["date"] == then][["units", "revenue"]].sum())
    assert trading.query("date < '2022-02-01'")["last_year"].isna().all()
    if grain == "day":
        in_gap = trading[trading["date"].isin(GAP)]
        assert len(in_gap) and in_gap["actual"].isna().all()


def test_trading_has_every_past_period_and_a_zero_where_nothing_sold(shop, grain):
    past = read(shop, "forecast.trading").query("date <= @AS_OF")
    periods = start_of(pd.date_range(past["date"].min(), AS_OF), grain).unique()
    for _, rows in past.groupby(["category", "store"]):
        assert sorted(rows["date"]) == [period for period in periods if period >= rows["date"].min()]
    assert set(past[past["actual"].isna()]["date"]) <= set(GAP)
    unsold = past.query("actual == 0")
    assert len(unsold) and (unsold["actual_revenue"] == 0).all()


@pytest.fixture(scope="module")
def next_day(short_project, tmp_path_factory):
    """Built on the 10th with a launch, replayed as of the 9th, and built on the 11th without the launch."""
    project = shutil.copytree(short_project, tmp_path_factory.mktemp("star") / "next")
    settings = (project / "fashcast.toml").read_text()
    lines = "date,sku,units\n" + "".join(f"2024-01-{day:02},old,4\n" for day in range(1, 11))
    launch = "sku,release_date\nold,\nnew,2024-01-13\n"
    build(write_project(project, {"data/sales.csv": lines, "data/products.csv": launch}))
    build(write_project(project, settings=f"as_of = 2024-01-09\n{settings}"))
    next_night = {"data/sales.csv": lines + "2024-01-11,old,12\n", "data/products.csv": "sku\nold\n"}
    build(write_project(project, next_night, settings))
    return project


def test_a_cancelled_launch_stays_in_the_star_and_a_replay_out_of_the_report(next_day, tmp_path):
    assert query(next_day, "select units from forecast.changes where sku = 'new'") == [(0,)]
    assert_star(next_day)

    scored = "select distinct day(as_of), replayed from evaluation.track_record order by 1"
    assert query(next_day, scored) == [(9, True), (10, False)]
    assert fashcast("report", "--project", next_day, "--output", tmp_path / "report.html").code == 0
    page = (tmp_path / "report.html").read_text(encoding="utf-8")
    assert "10 Jan 2024" in page and ">9 Jan 2024" not in page


def test_trading_shows_the_previous_forecast_beside_what_then_sold(next_day):
    rows = query(next_day, "select date, actual, previous_forecast from forecast.trading order by date")
    assert rows[9:12] == [
        (date(2024, 1, 10), 4, None),
        (date(2024, 1, 11), 12, pytest.approx(4)),
        (date(2024, 1, 12), None, pytest.approx(4)),
    ]
    assert rows[-1] == (date(2024, 1, 18), None, None)
