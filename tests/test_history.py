"""What history/ keeps, and the track record that is made from it."""

import json
import os
import re
import shutil
import subprocess
from pathlib import Path

import pyarrow.parquet as pq
import pytest
from helpers import COMMAND, build, build_error, daily_sales, only_built_in, query, write_project
from pytest import approx
from small_record import day, records, sell_until, write_small_record

from fashcast_db import Project

DOCS = Path(__file__).parents[1] / "docs"
TRACK = "from evaluation.track_record order by as_of, level, step"


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    """Built as of day 3: a is forecast at 4, and b at 8, or 4 without its override."""
    project = tmp_path_factory.mktemp("built") / "o'neill [as_of=1]"
    with only_built_in(project / "none"):
        build(sell_until(write_small_record(project), 3))
    return project


@pytest.fixture
def project(built, bare_project):
    return shutil.copytree(built, bare_project.with_name(built.name))


def scores(project, columns, level="item"):
    return query(project, f"select {columns} from evaluation.track_record where level = '{level}' order by as_of, step")


def test_a_real_forecast_is_recorded_and_scored_with_and_without_its_override(short_project, tmp_path, monkeypatch):
    project = shutil.copytree(short_project, tmp_path / "shop")
    columns = query(project, "describe evaluation.track_record")
    assert query(project, TRACK) == []
    build(write_project(project, {"data/overrides.csv": "date,factor\n2024-01-11,2\n"}))
    [(units, model_units)] = query(project, "select units, model_units from forecast.demand where step = 1")
    assert units == approx(2 * model_units)

    build(write_project(project, {"data/sales.csv": daily_sales([4] * 10 + [5])}))
    assert scores(project, "as_of, step, actual, wape, model_wape") == [
        (day(10), 1, 5, approx(abs(units - 5) / 5), approx(abs(model_units - 5) / 5))
    ]
    assert query(project, "describe evaluation.track_record") == columns

    monkeypatch.chdir(project)
    page = (DOCS / "history.md").read_text()
    assert [len(query(project, sql)) for sql in re.findall(r"```sql\n(.*?)```", page, re.DOTALL)] == [1, 2]


def test_the_format_is_plain_parquet(project):
    file = pq.ParquetFile(project / "history/2024-01-03.parquet")
    label = json.loads(file.metadata.metadata[b"fashcast"])
    assert [label[name] for name in ("format_version", "as_of", "grain", "week_start", "horizon", "quantiles")] == [
        *(1, "2024-01-03", "day", "monday", 2, {"p10": 0.1, "p50": 0.5, "p90": 0.9})
    ]
    rows = file.read(["date", "sku", "units", "model_units", "p50", "revenue"]).to_pylist()
    assert [tuple(row.values()) for row in rows[:2]] == [(day(4), "a", 4, None, 4, 40), (day(4), "b", 8, 4, 8, 80)]


def test_scores_arrive_with_the_sales_and_outlive_the_warehouse(project):
    build(sell_until(project, 4))
    assert scores(project, "as_of, step") == [(day(3), 1)]
    build(sell_until(project, 5))
    assert scores(project, "as_of, step, wape, bias, model_wape, coverage") == [
        (day(3), 1, approx(6 / 6), approx(6 / 6), approx(2 / 6), 1),
        (day(3), 2, approx(7 / 7), approx(5 / 7), approx(3 / 7), 1),
        (day(4), 1, approx(8 / 7), approx(8 / 7), approx(3 / 7), 1),
    ]
    assert scores(project, "wape, model_wape", "total")[1] == approx((5 / 7, 1 / 7))
    assert query(project, "select as_of, step from record.unscored order by 1", work=True) == [(day(3), 2), (day(4), 1)]
    previous = query(project, "select date, as_of, units from record.previous where sku = 'a' order by 1", work=True)
    assert previous == [(day(4), day(3), 4), (day(5), day(4), 5), (day(6), day(4), 5)]

    kept, track = records(project), query(project, TRACK)
    assert Project(project).build().ran == ()
    shutil.rmtree(project / ".fashcast")
    (project / "warehouse.duckdb").unlink()
    build(project)
    assert (records(project), query(project, TRACK)) == (kept, track)


def test_the_same_as_of_is_replaced_and_a_failed_build_is_not_recorded(project):
    build(write_project(project, settings="horizon = 1"))
    assert Project(project).build().ran == ()
    kept = records(project)
    build_error(write_project(sell_until(project, 4), {"models/mine/it.sql": "select nope"}))
    assert records(project) == kept
    build(write_project(sell_until(project, 6), {"models/mine/it.sql": "select 1"}))
    assert scores(project, "as_of, step") == [(day(3), 1)]


def test_corrected_sales_and_removed_records_change_the_scores(project):
    build(sell_until(project, 4))
    sales = project / "data/sales.csv"
    sales.write_text(sales.read_text().replace("04,b,2", "04,b,20"))
    build(project)
    assert scores(project, "actual, wape, coverage") == [(24, 12 / 24, 0.5)]
    (project / "history/2024-01-03.parquet").unlink()
    build(project)
    assert query(project, TRACK) == []


def test_each_record_is_scored_by_its_own_grain_and_quantiles(project):
    build(sell_until(project, 7, "grain = 'week'\nhorizon = 2\nquantiles = [0.05, 0.9]"))
    assert query(project, "from record.previous", work=True) == []
    build(sell_until(project, 15, "horizon = 3\nquantiles = [0.5]"))
    build(sell_until(project, 16))
    assert scores(project, "as_of, grain, step, actual, units, coverage") == [
        (day(3), "day", 1, 6, 12, 1),
        (day(3), "day", 2, 7, 12, 1),
        (day(7), "week", 1, sum(range(8, 15)) + 14, 3 * 56, 1),
        (day(15), "day", 1, 18, 48, None),
    ]


def test_days_without_stock_or_data_are_left_out(project):
    files = {
        "models/panel/stock_outs.sql": """
            select *, 's' as store, date '2024-01-04' as date
            from (values ('a', 0.25), ('b', 1)) as outs (sku, lost)""",
        "models/panel/gaps.sql": "select date '2024-01-05' as first_day, first_day as last_day",
    }
    build(write_project(sell_until(project, 6), files))
    assert scores(project, "step, rows, actual, units, coverage") == [(1, 1, 4, 3, None)]


def test_a_replay_of_the_past_is_marked_and_replaces_nothing_real(project):
    build(sell_until(project, 5))
    kept = records(project)
    assert "replay of the past" in build(write_project(project, settings="as_of = 2024-01-03\nhorizon = 1")).out
    assert records(project) == kept
    build(write_project(project, settings="as_of = 2024-01-04\nhorizon = 1"))
    build(write_project(project, settings="horizon = 2"))
    assert scores(project, "as_of, step, replayed") == [(day(3), 1, False), (day(3), 2, False), (day(4), 1, True)]
    assert query(project, "select distinct as_of from record.previous", work=True) == [(day(3),)]


@pytest.mark.parametrize(
    ("spoil", "said"),
    [
        (lambda content: content[:-20], "cannot be read"),
        (lambda content: content[:4] + bytes(300) + content[304:], "cannot be read"),
        (lambda content: content.replace(b'"format_version": 1', b'"format_version": 2'), "was written by a later"),
    ],
)
def test_a_file_that_cannot_be_used_is_named_and_left_alone(project, spoil, said):
    path = project / "history/2024-01-03.parquet"
    path.write_bytes(spoilt := spoil(path.read_bytes()))
    for last in (3, 4):
        build(sell_until(project, last, "horizon = 3"))
        [(message,)] = query(project, "select message from meta.data_notes where source = 'history'")
        assert message.startswith(f"history/2024-01-03.parquet {said}")
        assert path.read_bytes() == spoilt
    assert (project / "history/2024-01-04.parquet").exists()


def test_the_nightly_script_builds_publishes_and_reports(short_project, tmp_path):
    script = re.search(r"```sh\n(.*?)```", (DOCS / "nightly.md").read_text(), re.DOTALL)[1]
    project = write_project(shutil.copytree(short_project, tmp_path / "shop"), {"nightly.sh": script})
    variables = {"PATH": f"{COMMAND.parent}{os.pathsep}{os.defpath}", "BI_URL": str(tmp_path / "bi")}
    subprocess.run(["sh", project / "nightly.sh"], env=os.environ | variables, check=True)
    assert list(tmp_path.glob("bi/**/*demand*"))
    assert (project / "report.html").exists()
