"""The demo, built on Spark. Each SQL model is then run by DuckDB on the same inputs, and must give the same rows.

To save time it is a part of the demo. With FASHCAST_WHOLE_DEMO=1 it is all of it, and has a feature of its own, which
the leak check then runs on Spark.
"""

import os
import shutil

import duckdb
import pandas as pd
import pytest
from helpers import build, fashcast, query, write_project
from spark_session import running_spark

from fashcast_db import Project
from fashcast_db.demo import write_demo
from fashcast_db.pipeline import BUILT_IN_MODELS
from fashcast_db.runner import model_paths, relation_of
from fashcast_db.spark.comparison import differing_columns
from fashcast_db.spark.portability import faults_of

SQL_MODELS = [name for name, path in model_paths(BUILT_IN_MODELS).items() if path.suffix == ".sql"]
SETTINGS = "country = 'DE'\nhorizon = 7\nmethods = ['lightgbm', 'moving_average', 'seasonal_average', 'elm_grey']\n"
# What the demo lacks, and some models need in order to run.
MORE_INPUT = {
    "data/scenarios.csv": "scenario,category,discount,promo,temperature\nsale,dresses,0.3,1,20\n",
    "data/overrides.csv": "date,category,factor,reason\n2026-04-28,dresses,1.5,window\n",
    "data/deliveries.csv": "date,units\n2026-04-29,40\n",
    "models/mine/on_demand.sql": """
        -- skip_unless: bench.known_ahead, bench.stacked_examples, combining.guarded
        select 1 as x
    """,
}
OWN_FEATURE = "-- grain: date\nselect date, day(date) >= 27 as is_payday from {{ ref('panel.calendar') }}"


def keep_a_part(data):
    """Two stores' dresses, over fourteen months."""
    stores = pd.read_csv(data / "stores.csv").drop_duplicates("city").head(2)
    products = pd.read_csv(data / "products.csv").query("category == 'dresses'")
    kept = {"store": stores["store"], "city": stores["city"], "sku": products["sku"]}
    for path in data.iterdir():
        rows = pd.read_csv(path) if path.suffix == ".csv" else pd.read_parquet(path)
        for key in kept.keys() & set(rows):
            rows = rows[rows[key].isna() | rows[key].isin(kept[key])]
        rows = rows[rows["date"].astype(str) >= "2025-02-24"] if "date" in rows else rows
        (rows.to_csv if path.suffix == ".csv" else rows.to_parquet)(path, index=False)


@pytest.fixture(scope="module")
def on_duckdb(tmp_path_factory):
    """With promotions, a new store, and an earlier build on record."""
    project = tmp_path_factory.mktemp("spark") / "duckdb"
    write_demo(project)
    if os.environ.get("FASHCAST_WHOLE_DEMO"):
        write_project(project, {"models/features/payday.sql": OWN_FEATURE})
    else:
        keep_a_part(project / "data")
    plan = pd.read_parquet(project / "data/plan.parquet")
    plan.assign(promo=pd.to_datetime(plan["date"]).dt.day.lt(8).astype(int)).to_parquet(project / "data/plan.parquet")
    stores = pd.read_csv(project / "data/stores.csv")
    opening = stores.head(1).assign(store="NEW-1", open_date="2026-04-29", like_store=stores["store"][0])
    pd.concat([stores, opening]).to_csv(project / "data/stores.csv", index=False)
    build(write_project(project, settings="as_of = 2026-04-18\nmethods = ['moving_average']"))
    build(write_project(project, MORE_INPUT, SETTINGS))
    return project


@pytest.fixture(scope="module")
def spark(tmp_path_factory):
    with running_spark(tmp_path_factory.mktemp("session")) as session:
        yield session


@pytest.fixture(scope="module")
def on_spark(on_duckdb, spark):
    """The same project, switched to Spark, with the record of each model."""
    project = Project(shutil.copytree(on_duckdb, on_duckdb.with_name("spark")), spark=spark)
    project.build()
    with project.runner() as runner:
        return project.path, runner.run()


@pytest.fixture(scope="module")
def work(on_spark):
    with Project(on_spark[0]).connect(work=True) as connection:
        yield connection


@pytest.mark.parametrize("name", SQL_MODELS)
def test_a_built_in_model_gives_the_same_rows_on_both_engines(on_spark, work, name):
    record = on_spark[1][name]
    assert record.sql, "it was skipped"
    assert faults_of(work, record.sql) == []
    assert differing_columns(work, record.sql, f"from {relation_of(name)}") == []


def test_the_forecast_is_duckdbs_but_for_the_luck_of_a_fit(on_spark, on_duckdb):
    forecast = "select sku, store, date, units from forecast.demand order by all"
    ours, theirs = (pd.DataFrame(query(project, forecast)) for project in (on_spark[0], on_duckdb))
    assert ours[[0, 1, 2]].equals(theirs[[0, 1, 2]])
    assert (ours[3] - theirs[3]).abs().sum() < 0.05 * theirs[3].sum()


def test_the_warehouse_and_the_catalog_have_views_of_the_same_files(on_spark, spark):
    project = on_spark[0]
    assert query(project, "select distinct schema_name from duckdb_tables()") == [("meta",)]
    [(rows, units)] = query(project, "select count(*), sum(units) from forecast.demand")
    assert tuple(spark.sql("select count(*), sum(units) from forecast.demand").first()) == (rows, pytest.approx(units))
    assert len(Project(project).table("forecast.demand").to_pyarrow()) == rows > 0
    assert query(project, "from duckdb_columns() where not internal and comment is null") == []


def test_the_other_commands_and_the_record_work_as_on_duckdb(on_spark, on_duckdb, tmp_path):
    project = on_spark[0]
    for command in (
        ["report"],
        ["publish", tmp_path / "out"],
        ["query", "select wape(actual, units) from evaluation.backtest"],
    ):
        result = fashcast(*command, "--project", project)
        assert result.code == 0, result.err
    total = [(pytest.approx(query(project, "select sum(units) from forecast.demand")[0][0]),)]
    for file in (tmp_path / "out/forecast.demand.parquet", project / "history/2026-04-25.parquet"):
        assert duckdb.sql(f"select sum(units) from '{file}'").fetchall() == total
    scores = "select level, step, round(wape, 4) from evaluation.track_record order by all"
    assert query(project, scores) == query(on_duckdb, scores) != []
