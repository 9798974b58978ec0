"""A feature that knows what its origin cannot stops the build, and an honest one does not."""

import re
import shutil

import numpy as np
import pandas as pd
import pytest
from helpers import build, build_error, daily_sales, fashcast, only_built_in, write_project
from shop import HORIZON, write_frames

from fashcast_db import Project

SALES = "{{ ref('staging.sales_days') }}"
DAYS = pd.date_range("2023-09-04", "2024-03-31")


def listed(columns):
    return ", ".join(f"{sql} as {name}" for name, sql in columns.items())


def by_origin(columns, rows=SALES, on="sales.sku = origins.sku and sales.store = origins.store"):
    return f"""
        -- grain: sku, store, origin
        select origins.sku, origins.store, origins.origin, {listed(columns)}
        from {{{{ ref('panel.origins') }}}} as origins left join {rows} as sales on {on}
        group by all
    """


HONEST = {
    "last_week": "sum(units) filter (date between origin - 6 and origin)",
    "float_noise": "sum(sqrt(units) / 3) filter (date <= origin) * (1 + 1e-12 * ln(1 + sum(units)))",
    "last_sale": "max(date) filter (date <= origin)",
    "not_a_number": "'nan'::double",
    "kind": "case when count(*) filter (date <= origin) > 9 then 'steady' end",
}
LEAKING = {
    "one_day_too_long": "sum(units) filter (date between origin - 6 and origin + 1)",
    "days_sold": "count(*) filter (date between origin - 6 and origin + 1)",
    "overall_mean": "avg(units)",
    "lines": "count(units)",
    "latest": "max(date)",
    "most": "max(units)",
    "least": "min(units) filter (units > 0)",
    "scale_free": "stddev(units) / avg(units)",
    "next_price": "max(price) filter (date = origin + 1)",
    "next_returns": "sum(returns) filter (date = origin + 1)",
    "label": "case when avg(units) > 9 then 'fast' else 'slow' end",
}


def chain(folder, grain="day", days=DAYS, rate=3.0, **frames):
    lines = pd.MultiIndex.from_product([days, ["a", "b"], ["north"]], names=["date", "sku", "store"]).to_frame()
    lines = lines.assign(units=np.random.default_rng(0).poisson(rate, len(lines)), price=20).query("units > 0")
    return write_frames(folder, f"grain = '{grain}'\nhorizon = {HORIZON[grain]}", sales=lines, **frames)


def leaks(project, files=None):
    """The columns that the build names, by model."""
    message = build_error(write_project(project, files))
    assert not (project / "warehouse.duckdb").exists()
    found = re.findall(r"(\w+\.\w+) leaks in the columns? ([\w, ]+)\.", message)
    assert found, message
    return {model: set(columns.split(", ")) for model, columns in found}


@pytest.mark.parametrize(
    "shape",
    [
        {"rate": 8},
        {"days": DAYS[DAYS.day_of_week != 6][:-6]},  # each origin is a Saturday, and Sundays are closed
        {"rate": 0.05},
        {"days": DAYS[:9]},  # too short for a backtest
        {"grain": "week"},
        {"grain": "week", "days": DAYS[::7]},
        {"grain": "month"},
    ],
    ids=["dense", "closed Sundays", "sparse", "no folds", "by week", "weekly totals", "by month"],
)
def test_every_kind_of_leak_is_named_and_no_honest_column(tmp_path, shape):
    found = leaks(chain(tmp_path, **shape), {"models/features/mine.sql": by_origin(HONEST | LEAKING)})
    assert found == {"features.mine": set(LEAKING)}


def test_leaks_by_other_routes(tmp_path):
    files = {
        "models/features/lagged.sql": """
            -- grain: sku, store, date
            select sku, store, date + 7 as date, units as week_before from {{ ref('staging.sales') }}
        """,
        "models/mine/means.sql": f"select sku, avg(units) as mean from {SALES} group by sku",
        "models/features/helped.py": """
            # grain: sku
            def model(ctx):
                return ctx.ref("mine.means").to_pandas().assign(constant=1)
        """,
        "models/features/footfall.sql": by_origin(
            {"known": "max(footfall) filter (date <= origin)", "next": "max(footfall) filter (date = origin + 1)"},
            "{{ ref('staging.signals') }}",
            "true",
        ),
        "models/features/busy.sql": "-- grain: date\nselect date, lines from {{ ref('staging.sales_dates') }}",
        "models/baselines/oracle.sql": """
            select series_id, example_number, units
            from {{ ref('panel.examples') }} left join {{ ref('staging.sales') }} using (sku, store, date)
        """,
    }
    project = chain(tmp_path, signals=pd.DataFrame({"date": DAYS[::30], "footfall": 100}))
    assert leaks(project, files) == {
        "features.lagged": {"week_before"},
        "features.helped": {"mean"},
        "features.footfall": {"next"},
        "features.busy": {"lines"},
        "baselines.oracle": {"units"},
    }


def test_an_edited_panel_model_is_blamed_for_the_built_in_features_that_it_spoils(tmp_path):
    project = chain(tmp_path, "month")
    assert fashcast("edit", "panel.cycles", "--project", project).code == 0
    copy = project / "models/panel/cycles.sql"
    copy.write_text(f"select * replace (avg(units) over (partition by series_id) as units) from (\n{copy.read_text()})")
    message = build_error(project)
    assert "leaks in" in message
    assert "It reads panel.cycles, which your files or macros change." in message


def weather_feature(columns):
    return f"""
        -- grain: origin, date
        select origin, examples.date, {listed(columns)}
        from {{{{ ref('panel.examples') }}}} as examples
        left join {{{{ ref('staging.weather') }}}} as weather on examples.date = weather.date
        group by all
    """


def test_weather_is_known_as_far_as_the_live_forecast_reaches_and_as_issued(tmp_path):
    days = pd.date_range(DAYS[0], periods=len(DAYS) + 5)
    weather = pd.concat(
        pd.DataFrame({"date": days, "issued": days - pd.Timedelta(days=ahead), "temperature": days.day + ahead})
        for ahead in (0, 5)
    )
    columns = {
        "honest": "max(temperature) filter (step <= 5 and issued <= origin)",
        "too_far": "max(temperature) filter (step = 6 and issued < weather.date)",
        "issued_later": "min(temperature) filter (step <= 5)",
    }
    found = leaks(chain(tmp_path, weather=weather), {"models/features/mine.sql": weather_feature(columns)})
    assert found == {"features.mine": {"too_far", "issued_later"}}


def test_a_weather_forecast_for_the_whole_horizon_covers_longer_months_too(tmp_path):
    days = pd.date_range("2022-07-01", "2023-04-30")  # the live months have 89 days
    files = {
        "models/features/mine.sql": """
            -- grain: date
            select date_trunc('month', date) as date, avg(rain) as own, avg(avg(rain)) over () as overall
            from {{ ref('staging.weather') }} group by 1
        """
    }
    project = chain(tmp_path, "month", days[:-89], weather=pd.DataFrame({"date": days, "rain": days.day}))
    assert leaks(project, files) == {"features.mine": {"overall"}}


def test_a_feature_that_cannot_be_repeated_or_names_a_table_directly_is_not_passed(tmp_path):
    project = chain(tmp_path, days=DAYS[:20])
    message = build_error(write_project(project, {"models/features/mine.sql": by_origin({"dice": "random()"})}))
    assert "other values in the column dice each time it runs" in message
    message = build_error(write_project(project, {"models/features/mine.sql": by_origin(LEAKING, "staging.sales")}))
    assert "mine.sql, line 3: write {{ ref('staging.sales') }}" in message


@pytest.fixture
def features_only(tmp_path_factory):
    """Builds stop at the joined features, which is as far as the check looks."""
    needed = Project(write_project(tmp_path_factory.mktemp("empty"))).graph().upstream(["learning.features"])
    with only_built_in(tmp_path_factory.mktemp("models"), needed):
        yield


def test_when_the_check_runs(features_only, short_project, tmp_path):
    project = shutil.copytree(short_project, tmp_path / "shop")
    files = {
        "macros/mine.sql": "{% macro last_known() %}origin{% endmacro %}",
        # Made-up sales break its audit, and overflow its cast.
        "models/features/mine.sql": "-- audit: most < 101"
        + by_origin({"most": "max((units * 20)::tinyint) filter (date <= {{ last_known() }})"}),
    }
    assert "No leak in features.mine." in build(write_project(project, files)).out
    more_data = build(write_project(project, {"data/sales.csv": daily_sales([4] * 10 + [5])}))
    assert "leak check" not in more_data.err

    published = (project / "warehouse.duckdb").read_bytes()
    write_project(project, {"macros/mine.sql": "{% macro last_known() %}origin + 99{% endmacro %}"})
    assert fashcast("preview", "features.mine", "--project", project).code == 0
    assert "features.mine leaks in the column most" in build_error(project)
    assert "features.mine leaks in the column most" in build_error(project)
    assert fashcast("check", "--project", project).code == 1
    assert (project / "warehouse.duckdb").read_bytes() == published


def test_a_check_that_had_nothing_to_go_by_is_made_once_it_has(features_only, tmp_path):
    feature = by_origin({"mean": "avg(footfall)"}, "{{ ref('staging.signals') }}", "true")
    project = write_project(chain(tmp_path, days=DAYS[:5]), {"models/features/mine.sql": feature})
    assert "History is too short to look for leaks" in build(project).out
    assert "No leak in features.mine." in build(chain(project, days=DAYS[:12])).out
    chain(project, days=DAYS[:12], signals=pd.DataFrame({"date": DAYS[:12], "footfall": 7}))
    assert "features.mine leaks in the column mean" in build_error(project)


def test_the_built_in_features_pass_and_check_neither_trains_nor_publishes(shop, tmp_path):
    project = shutil.copytree(shop, tmp_path / "shop", ignore=shutil.ignore_patterns("warehouse.duckdb"))
    days = pd.date_range("2021-03-01", "2024-04-07")
    weather = pd.DataFrame({"date": days, "temperature": days.day_of_year % 23, "sky": days.day_name()})
    recent = weather[-200:].assign(temperature=9)
    issues = [recent.assign(issued=recent["date"] - pd.Timedelta(days=ahead)) for ahead in (7, 9)]
    weather = pd.concat([weather, *issues])
    signals = pd.DataFrame({"date": days, "store": "north", "footfall": days.day})
    write_project(
        project, {"data/weather.csv": weather.to_csv(index=False), "data/signals.csv": signals.to_csv(index=False)}
    )
    result = fashcast("check", "--project", project)
    assert result.code == 0, result.err
    assert re.search(r"No leak in \d\d models", result.out)
    assert "learning.fitted" not in result.err
    assert not (project / "warehouse.duckdb").exists()
