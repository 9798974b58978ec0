"""The staging tables and the notes on them."""

from datetime import date, timedelta

import pytest
from helpers import daily_sales, only_built_in, query, run_models, write_project

from fashcast_db.errors import FashcastError
from fashcast_db.pipeline import BUILT_IN_MODELS
from fashcast_db.runner import model_paths

NOTES = [f"notes.{name}" for name in ("as_of", "blank_keys", "period_totals", "unmatched_keys", "unread_files")]
TABLES = [f"staging.{name}" for name in ("sales", "products", "stores", "plan", "weather", "signals")]
FRIDAYS = ["2025-01-03", "2025-01-10", "2025-01-17", "2025-01-31"]


@pytest.fixture(scope="module", autouse=True)
def only_staging(tmp_path_factory):
    """Loading the other built-in models takes longer than running these."""
    staging = [name for name in model_paths(BUILT_IN_MODELS) if name.startswith("staging.")]
    with only_built_in(tmp_path_factory.mktemp("models"), [*staging, *NOTES]):
        yield


def sales_on(dates):
    return "date,units\n" + "".join(f"{day},1\n" for day in dates)


def stage(folder, sales, settings="", models=("staging.span",), **others):
    write_project(folder, {f"data/{name}.csv": text for name, text in {"sales": sales, **others}.items()}, settings)
    run_models(folder, *models)
    return folder


def rows(project, table, columns="*"):
    """In order, with dates as text."""
    found = query(project, f"select {columns} from {table} order by all", work=True)
    return [tuple(str(value) if isinstance(value, date) else value for value in row) for row in found]


@pytest.fixture(scope="module")
def shop(tmp_path_factory):
    return stage(
        tmp_path_factory.mktemp("shop"),
        """
        date,sku,store,units,price
        2025-03-03,o'neill; --,Leeds,1,10
        2025-03-03,o'neill; --,Leeds,1,10
        2025-03-03,o'neill; --,Leeds,2,16
        2025-03-03,o'neill; --,Leeds,3,
        2025-03-03,o'neill; --,Leeds,-2,99
        2025-03-04,belt,York,-1,5
        2025-03-04,belt,,0.5,
        2025-03-05,belt,Leeds,0,5
        2025-03-06,belt,Leeds,8,5
        """,
        "as_of = 2025-03-05",
        TABLES + NOTES,
        products="""
        ,SKU,Colour,Fabric Weight,Supplier,Organic,First Order,"Select ""x"" --",lastDay
        0,belt,tan,"1,5",007,yes,14.01.2025,a,b
        1,hat,red,NA,12,no,,c,d
        """,
        stores="store,city\nLeeds,Leeds\nHull,Hull\n",
        plan="date,sku,price\n2025-04-01,,5\n2025-04-01,blet,4\n2025-04-01,hat,4\n",
        weather="date,city,issued,rain\n2025-03-09,Leeds,2025-03-05,2\n2025-03-09,Leeds,,3\n",
        signals="date,footfall\n2025-03-05,80\n2025-03-06,90\n2025-03-07,70\n",
        product="sku\n",
    )


def test_lines_are_summed_with_returns_apart(shop):
    assert rows(shop, "staging.sales_days") == [
        ("2025-03-03", "o'neill; --", "Leeds", 7, 2, 13),
        ("2025-03-04", "belt", "York", 0, 1, None),
        ("2025-03-04", "belt", "all", 0.5, 0, None),
        ("2025-03-05", "belt", "Leeds", 0, 0, None),
    ]
    assert rows(shop, "staging.sales") == [
        ("2025-03-03", "o'neill; --", "Leeds", 7),
        ("2025-03-04", "belt", "all", 0.5),
    ]


def test_further_columns_are_carried_with_a_type(shop):
    described = query(shop, "select column_name, column_type from (describe staging.products)", work=True)
    assert described[14:] == [
        ("fabric_weight", "DOUBLE"),
        ("supplier", "VARCHAR"),
        ("organic", "DOUBLE"),
        ("first_order", "DATE"),
        ("select_x", "VARCHAR"),
        ("last_day_2", "VARCHAR"),
    ]
    assert rows(shop, "staging.products", "sku, color, rrp, fabric_weight, supplier, organic, first_order") == [
        ("belt", "tan", None, 1.5, "007", 1, "2025-01-14"),
        ("hat", "red", None, None, "12", 0, None),
    ]


def test_signals_end_at_as_of_but_plan_and_weather_do_not(shop):
    assert rows(shop, "staging.signals") == [("2025-03-05", None, 80, None)]
    assert rows(shop, "staging.plan", "sku, price") == [("blet", 4), ("hat", 4), (None, 5)]
    assert rows(shop, "staging.weather", "rain, issued") == [(2, "2025-03-05"), (3, None)]


def test_a_city_has_its_weather_in_any_letter_case(tmp_path):
    others = {"stores": "store,city\na,Köln\nb,Hull\n", "weather": "date,city,rain\n2025-01-03,KÖLN,1\n"}
    stage(tmp_path, sales_on(FRIDAYS[:1]), models=["notes.unmatched_keys"], **others)
    assert rows(tmp_path, "notes.unmatched_keys", "kind, rows") == [("city_without_weather", 1)]


def test_notes(shop):
    notes = rows(shop, "(" + " union all ".join(f"from {name}" for name in NOTES) + ")")
    expected = [
        ("data", "unread_file", 0, "data/product.csv"),
        ("plan", "unknown_sku", 1, '"blet".'),
        ("sales", "after_as_of", 1, "2025-03-05"),
        ("sales", "blank_store", 1, '"all"'),
        ("sales", "unknown_sku", 5, '"o\'neill; --".'),
        ("sales", "unknown_store", 1, '"York".'),
        ("signals", "after_as_of", 2, "2025-03-05"),
        ("stores", "city_without_weather", 1, '"Hull".'),
    ]
    assert [note[:3] for note in notes] == [note[:3] for note in expected]
    assert all(part in message for (*_, message), (*_, part) in zip(notes, expected, strict=True))


def test_one_sale_of_date_and_units_is_enough(tmp_path):
    stage(tmp_path, daily_sales([3]), models=TABLES + NOTES)
    assert rows(tmp_path, "staging.sales") == [("2024-01-01", "all", "all", 3)]
    assert [name for name in TABLES + NOTES if rows(tmp_path, name)] == ["staging.sales"]


def days(count, skip=()):
    """From Monday, 1 January 2024, without some weekdays."""
    return [date(2024, 1, 1) + timedelta(day) for day in range(count) if day % 7 not in skip]


@pytest.mark.parametrize(
    ("dates", "settings", "span"),
    [
        (days(41), 'grain = "week"', ("2024-01-01", "2024-02-10", "2024-02-04", "day")),
        (days(41, skip=[6]), 'grain = "week"', ("2024-01-01", "2024-02-10", "2024-02-11", "day")),
        (days(40, skip=[6]), 'grain = "week"', ("2024-01-01", "2024-02-09", "2024-02-04", "day")),
        (days(41, skip=[6]), "", ("2024-01-01", "2024-02-10", "2024-02-10", "day")),
        (days(41), 'grain = "week"\nweek_start = "sunday"', ("2024-01-01", "2024-02-10", "2024-02-10", "day")),
        (days(59), 'grain = "month"', ("2024-01-01", "2024-02-28", "2024-01-31", "day")),
        (FRIDAYS[:3], "", ("2025-01-03", "2025-01-17", "2025-01-17", "day")),
        (FRIDAYS, 'grain = "week"\nweek_start = "saturday"', ("2024-12-28", "2025-01-31", "2025-01-31", "week")),
        (FRIDAYS, 'grain = "week"\nweek_start = "friday"', ("2025-01-03", "2025-02-06", "2025-02-06", "week")),
        (FRIDAYS, 'grain = "month"', ("2024-12-30", "2025-02-02", "2025-01-31", "week")),
        (
            ["2024-11-01", "2024-12-01", "2025-01-01", "2025-02-01"],
            'grain = "month"',
            ("2024-11-01", "2025-02-28", "2025-02-28", "month"),
        ),
        (
            ["2024-11-30", "2024-12-31", "2025-01-31", "2025-02-28"],
            'grain = "month"',
            ("2024-11-01", "2025-02-28", "2025-02-28", "month"),
        ),
    ],
)
def test_span(tmp_path, dates, settings, span):
    covered = "select first_day, {{ last_day_covered() }}, as_of, spacing from {{ ref('staging.span') }}"
    write_project(tmp_path, {"models/mine/span.sql": covered})
    assert rows(stage(tmp_path, sales_on(dates), settings, ["mine.span"]), "mine.span") == [span]


def test_as_of_inside_a_period_is_moved_back_and_noted(tmp_path):
    stage(tmp_path, sales_on(days(21)), 'grain = "week"\nas_of = 2024-01-17', ["staging.sales", "notes.as_of"])
    assert rows(tmp_path, "staging.sales", "max(date)") == [("2024-01-14",)]
    assert rows(tmp_path, "notes.as_of", "kind, rows") == [("after_as_of", 7), ("as_of_moved", 0)]


@pytest.mark.parametrize(
    ("dates", "settings", "message"),
    [
        (FRIDAYS, "", r'data/sales.csv: all dates are Fridays, 7 days apart.*grain = "week".*"saturday".*"friday"'),
        ([f"2025-0{month}-15" for month in range(1, 5)], 'grain = "week"', r'data/sales.csv: .*grain = "month"'),
        (days(9), "as_of = 2023-12-31", r"fashcast.toml: as_of = 2023-12-31 is before the first sale.*2024-01-01"),
        (days(9), "as_of = 2025-01-10", r"fashcast.toml: as_of = 2025-01-10 is over a year after.*2024-01-09"),
        (days(9), 'grain = "month"', r"data/sales.csv runs from 2024-01-01 to 2024-01-09, and no month .* complete"),
    ],
)
def test_refusals(tmp_path, dates, settings, message):
    with pytest.raises(FashcastError, match=message):
        stage(tmp_path, sales_on(dates), settings)


@pytest.mark.parametrize(
    ("written", "first"),
    [
        (["2025-02-07", "2025-02-14"], ("2025-02-03", "2025-02-09")),  # Fridays, as the sales
        (["2025-02-03", "2025-02-10"], ("2025-02-03", "2025-02-09")),  # Mondays, which start the week
        (["2025-02-02", "2025-02-09", "2025-02-16", "2025-02-23"], ("2025-02-02", "2025-02-02")),  # closed Sundays
        (["2025-02-07", "2025-02-08"], ("2025-02-07", "2025-02-07")),
    ],
)
def test_rows_spaced_like_weekly_sales_describe_their_week(tmp_path, written, first):
    models, text = ["staging.plan", "staging.weather", "notes.period_totals"], "date\n" + "\n".join(written)
    stage(tmp_path, sales_on(FRIDAYS), 'grain = "week"', models, plan=text, weather=text)
    assert rows(tmp_path, "staging.plan", "date, last_day")[0] == first
    assert rows(tmp_path, "staging.weather", "date, last_day")[0] == first
    assert "2025-01-31 stands for 2025-01-27 to 2025-02-02" in rows(tmp_path, "notes.period_totals")[0][3]


def test_rows_spaced_like_monthly_sales_describe_their_month(tmp_path):
    sales = sales_on(["2024-10-31", "2024-11-30", "2024-12-31", "2025-01-31"])
    others = {"plan": "date\n2025-02-28\n", "weather": "date\n2025-02-27\n"}
    stage(tmp_path, sales, 'grain = "month"', ["staging.plan", "staging.weather"], **others)
    assert rows(tmp_path, "staging.plan", "date, last_day") == [("2025-02-01", "2025-02-28")]
    assert rows(tmp_path, "staging.weather", "date, last_day") == [("2025-02-27", "2025-02-27")]


def test_a_source_is_read_again_only_if_its_content_or_settings_change(tmp_path):
    def reread(files, settings=None):
        records = run_models(write_project(tmp_path, files, settings), "sources.sales", "sources.stores")
        return [name for name, record in sorted(records.items()) if not record.cached]

    assert reread({"data/sales.csv": daily_sales([1, 2])}) == ["sources.sales", "sources.stores"]
    assert reread({"data/sales.csv": daily_sales([1, 2]), "data/notes.txt": "hello"}, "horizon = 3") == []
    assert reread({"data/sales.csv": daily_sales([1, 3])}) == ["sources.sales"]
    assert reread({"data/stores.csv": "store\na\n"}) == ["sources.stores"]
    assert reread({}, '[sources.sales]\ndecimal = ","') == ["sources.sales"]
