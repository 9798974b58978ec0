"""What models can say, what is run again, and scratch runs."""

import random
import shutil

import duckdb
import pytest
from helpers import build, build_error, daily_sales, only_built_in, query, run_models, write_project

from fashcast_db import FashcastError, Project

CHAIN = {
    "macros/maths.sql": """
        {% macro times(x) %}{{ x }} * {{ factor() }}{% endmacro %}
        {% macro factor() %}10{% endmacro %}
        {% macro unused() %}0{% endmacro %}
    """,
    "models/mine/base.sql": "select 1 as x",
    "models/mine/scaled.sql": "select {{ times('x') }} as x from {{ ref('mine.base') }}",
    "models/mine/ahead.sql": "select {{ horizon }} as x",
    "models/mine/total.py": """
        def model(ctx):
            both = ctx.ref("mine.scaled").union(ctx.ref("mine.ahead"))
            return both.aggregate(x=both.x.sum())
    """,
}


@pytest.fixture
def chain(bare_project):
    return write_project(bare_project, CHAIN, "horizon = 5")


def ran(project):
    return {name.removeprefix("mine.") for name in Project(project).build().ran if name.startswith("mine.")}


@pytest.fixture(scope="module")
def first_build(tmp_path_factory):
    files = CHAIN | {"data/sales.csv": daily_sales([1, 2, 3])}
    project = write_project(tmp_path_factory.mktemp("chain"), files, "horizon = 5")
    with only_built_in(project / "none"):
        assert ran(project) == {"base", "scaled", "ahead", "total"}
    return project


@pytest.fixture
def built_chain(first_build, bare_project):
    return shutil.copytree(first_build, bare_project, dirs_exist_ok=True)


def rows_of(project, text, suffix="sql", **others):
    files = {f"models/mine/{name}.sql": sql for name, sql in others.items()}
    run_models(write_project(project, files | {f"models/mine/it.{suffix}": text}), "mine.it")
    return query(project, "from mine.it order by all", work=True)


@pytest.mark.parametrize(
    ("change", "expected", "total"),
    [
        ({}, set(), 15),
        (CHAIN, set(), 15),
        ({"models/mine/base.sql": "select 2 as x"}, {"base", "scaled", "total"}, 25),
        ({"macros/maths.sql": CHAIN["macros/maths.sql"].replace("}10", "}30")}, {"scaled", "total"}, 35),
        ({"macros/maths.sql": CHAIN["macros/maths.sql"].replace("}0", "}1")}, set(), 15),
        ({"fashcast.toml": "horizon = 6"}, {"ahead", "total"}, 16),
        ({"fashcast.toml": "horizon = 5\nquantiles = [0.5]"}, set(), 15),
        ({"models/mine/total.py": CHAIN["models/mine/total.py"].replace("sum", "max")}, {"total"}, 10),
    ],
    ids=["nothing", "same text", "SQL", "inner macro", "unused macro", "setting", "unused setting", "Python"],
)
def test_only_what_a_change_reaches_runs_again(built_chain, change, expected, total):
    assert ran(write_project(built_chain, change)) == expected
    assert query(built_chain, "from mine.total") == [(total,)]


def test_after_any_edits_and_partial_runs_the_rows_are_those_of_a_fresh_run(bare_project):
    chance = random.Random(1)
    models = {}
    for step in range(20):
        edited = step if step < 6 else chance.randrange(6)
        models[edited] = (chance.randrange(3), chance.sample(range(edited), min(edited, 2)))
        own, inputs = models[edited]
        terms = "".join(f" + (from {{{{ ref('mine.m{other}') }}}})" for other in inputs)
        text = f"-- materialized: {chance.choice(['view', 'table'])}\nselect {own}{terms} as x"
        write_project(bare_project, {f"models/mine/m{edited}.sql": text})

        def value(number):
            return models[number][0] + sum(map(value, models[number][1]))

        asked = chance.choice(list(models))
        run_models(bare_project, f"mine.m{asked}")
        assert query(bare_project, f"from mine.m{asked}", work=True) == [(value(asked),)]


def test_a_target_runs_only_what_it_needs(chain):
    assert list(run_models(chain, "mine.scaled")) == ["mine.base", "mine.scaled"]
    assert ran(chain) == {"ahead", "total"}


def test_the_projects_model_and_macro_replace_built_in_ones(bare_project, tmp_path, monkeypatch):
    built_in = write_project(tmp_path / "built_in", CHAIN)
    monkeypatch.setattr("fashcast_db.pipeline.BUILT_IN_MODELS", built_in / "models")
    monkeypatch.setattr("fashcast_db.pipeline.BUILT_IN_MACROS", built_in / "macros")
    own = {"models/mine/base.sql": "select 3 as x", "macros/own.sql": "{% macro factor() %}7{% endmacro %}"}
    run_models(write_project(bare_project, own), "mine.scaled")
    assert query(bare_project, "from mine.scaled", work=True) == [(21,)]


def test_a_new_model_in_a_folder_reaches_the_model_that_lists_it(bare_project):
    listing = "{% for model in models('parts') %}from {{ model.relation }} union all {% endfor %} select 0"
    assert rows_of(write_project(bare_project, {"models/parts/a.sql": "select 1"}), listing) == [(0,), (1,)]
    assert rows_of(write_project(bare_project, {"models/parts/b.sql": "select 2"}), listing) == [(0,), (1,), (2,)]


def test_a_template_can_look_at_its_inputs(bare_project):
    text = """
        {% set other = ref('mine.other') %}
        select {{ columns(other) | join('+') | literal }}, {{ has_rows(other, 'a > 1') }},
            {{ query('select max(b) as top from ' ~ other)[0].top | literal }} as {{ 'odd "name' | identifier }};
        -- The end.
    """
    assert rows_of(bare_project, text, other="select 1 as a, 'o''neill; --' as b") == [("a+b", False, "o'neill; --")]


def test_a_model_whose_required_input_is_empty_is_empty(bare_project):
    text = "-- requires: mine.other\nselect 1 as x; -- always"
    assert rows_of(bare_project, text, other="select 1 where false") == []
    assert rows_of(bare_project, text, other="select 1") == [(1,)]


def test_a_null_passes_an_audit_and_an_audit_can_use_jinja(bare_project):
    text = "-- audit: x <= {{ horizon }}\nselect unnest([3, null]) as x"
    assert rows_of(write_project(bare_project, settings="horizon = 3"), text) == [(3,), (None,)]
    assert "fails `audit: x <= 2` on 1 row." in build_error(write_project(bare_project, settings="horizon = 2"))


def test_names_that_sql_reserves_can_name_models(bare_project):
    files = {
        "models/order/table.sql": '-- grain: group\nselect 1 as "group"',
        "models/order/2024.py": "def model(ctx):\n    return ctx.ref('order.table')",
        "models/order/_draft.sql": "not a model",
    }
    build(write_project(bare_project, files))
    assert query(bare_project, 'from "order"."2024"') == [(1,)]


def test_models_run_in_utc_without_downloads(bare_project):
    text = "select current_setting('timezone'), current_setting('autoinstall_known_extensions')"
    assert rows_of(bare_project, text) == [("UTC", False)]


@pytest.mark.parametrize(
    "returned",
    [
        "sales.group_by('sku').aggregate(units=sales.units.sum())",
        "sales.to_pandas().groupby('sku').sum()",
        "sales.to_pandas().groupby('sku', as_index=False).sum().iloc[::-1]",
        "sales.to_pyarrow().group_by('sku').aggregate([('units', 'sum')])",
    ],
)
def test_a_python_model_returns_ibis_pandas_or_arrow(bare_project, returned):
    text = f"def model(ctx):\n    sales = ctx.ref('mine.sales')\n    return {returned}"
    sales = "from (values ('a', 1), ('a', 2), ('b', 4)) as t (sku, units)"
    assert rows_of(bare_project, text, "py", sales=sales) == [("a", 3), ("b", 4)]


@pytest.mark.parametrize("count", [0, 250_000])
def test_a_mapped_function_sees_every_row_once_in_bounded_batches(bare_project, count):
    text = """
        import ibis
        import pyarrow as pa

        def describe(batch):
            return pa.record_batch({"size": [len(batch)], "total": [int(batch["x"].to_numpy().sum())]})

        def model(ctx):
            return ctx.map_batches(describe, ctx.ref("mine.many").cross_join(ibis.memtable({"one": [1]})))
    """
    sizes, totals = zip(*rows_of(bare_project, text, "py", many=f"select range as x from range({count})"), strict=True)
    assert (sum(sizes), sum(totals)) == (count, sum(range(count)))
    assert min(count, 1) <= min(sizes) <= max(sizes) <= 100_000


@pytest.mark.parametrize(
    ("replace", "hold", "total"),
    [
        ({"mine.base": "select 4 as x"}, [], 45),
        ({"mine.base": "select 4 as x"}, ["mine.scaled"], 15),
        ({"mine.base": "select 4 as x", "mine.ahead": "select x + 1 as x from mine.ahead"}, [], 46),
        ({"mine.total": "select 99 as x"}, [], 99),
        ({}, [], 15),
    ],
)
def test_a_scratch_run_uses_the_replaced_inputs_and_leaves_no_trace(chain, replace, hold, total):
    with Project(chain).runner() as runner:
        runner.run(["mine.total"])
        with runner.scratch(["mine.total"], replace, hold) as relations:
            assert runner.connection.execute(f"from {relations['mine.total']}").fetchall() == [(total,)]
        assert all(record.cached for record in runner.run(["mine.total"]).values())
    assert query(chain, "from mine.total", work=True) == [(15,)]
    assert query(chain, "from duckdb_schemas() where schema_name = 'scratch'", work=True) == []


def test_a_scratch_run_does_not_run_what_it_replaces(chain):
    write_project(chain, {"models/mine/base.sql": "select error('never run')"})
    with Project(chain).runner() as runner, runner.scratch(["mine.total"], {"mine.base": "select 2 as x"}) as found:
        assert runner.connection.execute(f"from {found['mine.total']}").fetchall() == [(25,)]


@pytest.mark.parametrize(
    ("replace", "said"),
    [({"mine.bose": "select 1"}, "Did you mean mine.base"), ({"mine.base": "select nope"}, "stands in for mine.base")],
)
def test_a_faulty_replacement_is_refused(chain, replace, said):
    with (
        Project(chain).runner() as runner,
        pytest.raises(FashcastError, match=said),
        runner.scratch(["mine.scaled"], replace),
    ):
        pass


@pytest.fixture(scope="module")
def built_words(tmp_path_factory):
    long_text = "select concat('nee', 'dle') as word, random() as filler from range(50000)"
    files = {"data/sales.csv": daily_sales([1, 2, 3]), "models/staging/words.sql": long_text}
    project = write_project(tmp_path_factory.mktemp("words"), files)
    with only_built_in(project / "none"):
        build(project)
    return project


@pytest.mark.parametrize(
    "damage",
    [
        lambda data: b"",
        lambda data: b"not a database" * 1000,
        lambda data: data[: len(data) // 2],
        lambda data: data[:12] + b"\xff" * 8 + data[20:],
        lambda data: data.replace(b"needle", b"noodle"),
    ],
    ids=["empty", "junk", "cut short", "other version", "one block"],
)
def test_a_damaged_work_database_is_made_again(built_words, bare_project, damage):
    shutil.copytree(built_words, bare_project, dirs_exist_ok=True)
    work = bare_project / ".fashcast" / "work.duckdb"
    work.write_bytes(damage(work.read_bytes()))
    build(write_project(bare_project, {"models/mine/it.sql": "select distinct word from {{ ref('staging.words') }}"}))
    assert query(bare_project, "from mine.it") == [("needle",)]


def test_a_work_database_that_is_open_elsewhere_is_not_taken_for_damaged(chain):
    build(chain)
    with duckdb.connect(chain / ".fashcast" / "work.duckdb", read_only=True):
        assert "work.duckdb is open in this program" in build_error(chain)
    assert ran(chain) == set()
