"""After any edits, a build gives what a build from nothing would."""

import random
import shutil

import pytest
from helpers import daily_sales, fashcast, query, run_models, write_project

from fashcast_db import Project

# Each file's versions. None removes it. Those that start with BROKEN fail the build, and are then reverted.
BROKEN = "-- broken\n"
SMALL = {
    "data/sales.csv": [daily_sales([1, 2, 3]), daily_sales([1, 2, 4]), daily_sales([1, 2, 3, 9])],
    "data/stores.csv": [None, "store\nnorth\n", "store\nnorth\nsouth\n"],
    "fashcast.toml": ["", "horizon = 3", "horizon = 3\ngrain = 'week'", BROKEN],
    "macros/mine.sql": [
        "{% set n = 2 %}{% macro scale(x) %}{{ x }} * {{ n }}{% endmacro %}",
        "{% set n = 3 %}{% macro scale(x) %}{{ x }} * {{ n }}{% endmacro %}",
        "{% macro scale(x) %}{{ x }} * {{ inner() }}{% endmacro %}{% macro inner() %}{{ horizon }}{% endmacro %}",
        BROKEN + "{% macro scale(x) %}nope{% endmacro %}",
    ],
    "models/parts/sold.sql": [
        "select {{ scale('sum(units)') }} as x from {{ ref('sources.sales') }}",
        "-- materialized: view\nselect {{ scale('max(units)') }} as x from {{ ref('sources.sales') }}",
        "-- requires: sources.stores\nselect {{ scale('1') }} as x",
        BROKEN + "-- audit: x < 0\nselect 77 as x",
    ],
    "models/parts/extra.sql": [None, "select count(*) as x from {{ ref('sources.stores') }}", BROKEN + "select nope"],
    "models/mine/parts.sql": [
        "{% for part in models('parts') %}from {{ part.relation }} union all {% endfor %}select 0",
        "select x, '{{ grain }}' as grain from {{ ref('parts.sold') }}",
    ],
    "models/mine/last.py": [
        None,
        "def model(ctx):\n    return ctx.ref('mine.parts').mutate(ahead=ctx.var('horizon'))",
        "# broken\ndef model(ctx):\n    ctx.ref('mine.parts').nope",
    ],
}
WEEKS = [9, 4, 5, 6, 5, 7, 14] * 16
PIPELINE = {
    "data/sales.csv": [daily_sales(WEEKS), daily_sales([*WEEKS[:60], 30, *WEEKS])],
    "data/plan.csv": [None, "date,promo\n2024-02-02,1\n2024-06-22,1\n"],
    "fashcast.toml": ["horizon = 7", "horizon = 10\nquantiles = [0.2, 0.8]"],
    "macros/mine.sql": [None, "{% macro divide(a, b) %}(({{ a }}) / (nullif({{ b }}, 0) + 0.001)){% endmacro %}"],
    "models/features/mine.sql": [
        None,
        BROKEN + "-- grain: sku\nselect sku, avg(units) as mean from {{ ref('staging.sales') }} group by sku",
        "-- grain: date\nselect date, day(date) % 5 = 0 as flag from {{ ref('panel.calendar') }}",
    ],
}


def put(project, name, text):
    if text is None:
        (project / name).unlink(missing_ok=True)
    else:
        write_project(project, {name: text})


def edit_and_build(project, files, name, text):
    put(project, name, text)
    result = fashcast("build", "--project", project)
    if "broken" in (text or ""):
        assert result.code == 1
        put(project, name, files[name])
    else:
        assert result.code == 0, result.err
        files[name] = text


def published(project):
    Project(project).build()
    with Project(project).connect() as connection:
        names = connection.execute("select schema_name || '.' || table_name from duckdb_tables()").fetchall()
        # These hold times, and cache keys that follow where the record's files are.
        kept = [name for (name,) in names if name not in ("meta.runs", "meta.models", "meta.published")]
        return {name: connection.execute(f"from {name} order by all").fetchall() for name in kept}


def nearly(value):
    """The last digits of a sum depend on the order in which threads add."""
    return pytest.approx(value, rel=1e-9, nan_ok=True) if isinstance(value, float) else value


def assert_as_if_clean(project, clean):
    shutil.copytree(project, clean, ignore=shutil.ignore_patterns(".fashcast", "warehouse.duckdb"))
    ours, theirs = published(project), published(clean)
    assert ours.keys() == theirs.keys()
    for name, rows in ours.items():
        if rows != theirs[name]:
            assert rows == [tuple(map(nearly, row)) for row in theirs[name]], name


def start(project, versions):
    files = {name: texts[0] for name, texts in versions.items()}
    write_project(project, {name: text for name, text in files.items() if text is not None})
    return files


@pytest.mark.parametrize("seed", range(2))
def test_any_edits_to_a_small_graph(bare_project, tmp_path, seed):
    chance, files = random.Random(seed), start(bare_project, SMALL)
    edits = [(name, text) for name, texts in SMALL.items() for text in texts]
    for step, edit in enumerate(chance.sample(edits, len(edits))):
        edit_and_build(bare_project, files, *edit)
        if step % 3 == 0:
            assert_as_if_clean(bare_project, tmp_path / str(step))


def test_edits_to_the_whole_pipeline(tmp_path):
    project = tmp_path / "shop"
    files = start(project, PIPELINE)
    edits = [(name, text) for name, texts in PIPELINE.items() for text in texts[1:]]
    for step, (name, text) in enumerate(random.Random(0).sample(edits, len(edits))):
        if step % 3 == 0 or BROKEN in text:  # a full build takes seconds
            edit_and_build(project, files, name, text)
        else:
            files[name] = text
            put(project, name, text)
    assert_as_if_clean(project, tmp_path / "clean")


def test_after_one_edit_only_what_depends_on_it_runs(short_project, tmp_path):
    project = Project(shutil.copytree(short_project, tmp_path / "shop"))
    assert project.build().ran == ()
    write_project(project.path, {"models/features/mine.sql": "-- grain: sku\nselect 'all' as sku, 1 as x"})
    ran = set(project.build().ran)
    assert {"features.mine", "learning.fitted", "forecast.demand"} <= ran
    assert {name for name in ran if name.startswith(("sources.", "staging.", "panel.", "features."))} == {
        "features.mine"
    }


@pytest.mark.parametrize("text", ["", "{", "\xff"])
def test_damaged_memos_are_made_again(bare_project, text):
    Project(write_project(bare_project, {"models/mine/it.sql": "select 1 as x"})).build()
    for path in (bare_project / ".fashcast").glob("*.json"):
        path.write_bytes(text.encode("latin-1"))
    assert Project(bare_project).build().ran == ()


def test_a_day_that_completes_no_week_trains_nothing_again(tmp_path):
    project = write_project(
        tmp_path / "shop", {"data/sales.csv": daily_sales(WEEKS * 3)}, "grain = 'week'\nhorizon = 4"
    )
    assert "learning.fitted" in Project(project).build().ran
    write_project(project, {"data/sales.csv": daily_sales([*WEEKS * 3, 8])})
    [record] = (project / "history").iterdir()
    written = record.stat().st_mtime_ns
    ran = Project(project).build().ran
    assert "sources.sales" in ran
    assert record.stat().st_mtime_ns == written
    assert not [name for name in ran if name.startswith(("panel.", "features.", "learning.", "forecast.demand"))]
    assert_as_if_clean(project, tmp_path / "clean")


@pytest.mark.parametrize(
    ("rows", "runs_again"),
    [
        ("values (2, 'b'), (1, 'a')", False),
        ("values (1, 'b'), (2, 'a')", True),
        ("values (1, 'a'), (2, 'b'), (2, 'b'), (2, 'b')", True),
        ("values (1, 'a'), (2, 'b'), (0, null)", True),
        ("values (1::bigint, 'a'), (2, 'b')", True),
    ],
)
def test_readers_of_a_compared_model_run_only_if_its_rows_differ(bare_project, rows, runs_again):
    write_project(bare_project, {"models/mine/reader.sql": "from {{ ref('mine.rows') }}"})
    for values in ("values (1, 'a'), (2, 'b')", rows):
        write_project(bare_project, {"models/mine/rows.sql": f"-- tags: compared\nfrom ({values})"})
        ran = Project(bare_project).build().ran
    assert ("mine.rows" in ran, "mine.reader" in ran) == (True, runs_again)


@pytest.mark.parametrize(
    "versions", [("0), (1", "1"), ("[]::integer[]", "null::integer[]"), ("interval 1 month", "interval 30 day")]
)
def test_rows_that_duckdb_hashes_alike_are_told_apart(bare_project, versions):
    write_project(bare_project, {"models/mine/reader.sql": "from {{ ref('mine.rows') }}"})
    for values in versions:
        write_project(bare_project, {"models/mine/rows.sql": f"-- tags: compared\nfrom (values ({values}))"})
        assert "mine.reader" in Project(bare_project).build().ran


def test_a_reader_of_an_unchanged_view_waits_for_the_table_behind_it(bare_project):
    slow = "import time\nimport pyarrow\n\ndef model(ctx):\n    time.sleep(0.3)\n    return pyarrow.table({'x': [%d]})"
    models = {
        "models/mine/base.py": slow % 1,
        "models/mine/seen.sql": "-- materialized: view\nfrom {{ ref('mine.base') }}",
        "models/mine/reader.sql": "from {{ ref('mine.seen') }}",
    }
    Project(write_project(bare_project, models)).build()
    run_models(write_project(bare_project, {"models/mine/base.py": slow % 2}), "mine.base")
    write_project(bare_project, models | {"models/mine/reader.sql": "select x from {{ ref('mine.seen') }}"})
    Project(bare_project).build()
    assert query(bare_project, "from mine.reader") == [(1,)]
