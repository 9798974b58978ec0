"""An analyst's own few models on Spark: what runs alike, what is refused, and what is published when."""

import os
import re
import shutil
from pathlib import Path

import duckdb
import pytest
from helpers import build_error, daily_sales, query, write_project
from spark_session import running_spark

from fashcast_db import Project
from fashcast_db.errors import FashcastError
from fashcast_db.spark.comparison import differing_columns
from fashcast_db.spark.portability import PORTABLE

PAGE = (Path(__file__).parents[1] / "docs" / "spark.md").read_text()
# Nulls, ties, halves, a zero, negatives, and a year's end.
ROWS = """
select * from (values
    (1, 'a', 2.5::double, 7, date '2023-12-31', ' Größe 1/2 '), (2, 'a', -3.5::double, -7, date '2024-02-29', 'x_y$1'),
    (3, 'a', null, 0, date '2021-01-03', null), (4, 'b', 0.5::double, null, null, 'it''s \\ ${a}'),
    (5, 'b', 0.5::double, 2, date '2024-12-30', 'A-b-C'), (6, 'c', null, null, date '2024-03-01', '')
) as given (id, part, x, n, day, text)
"""
EXPRESSIONS = """
    n + 1; n - x; n * 0.1; 1 / 3; 1.0 / 3.0; x / n; 0 / n; n // 2; n % 3; id * 5 % 7 / 2; 9 + id % 4 * 2; text || id + 1
    text like 'x_y%'; text not like '%b%'; text like '%\\ %'; text ilike 'a%'; text not ilike 'a%'
    abs(x); sign(x); floor(x); ceil(x)
    round(x); round(x / 7, 2); cast(round(x) as integer); ceil(id * 10 * 0.1); sqrt(id); exp(x); ln(id); log2(id)
    log10(id); pow(id, x); power(x, 2); pi(); sin(x); cos(x); acos(1 / id); lgamma(id / 7); lgamma(id * 1e4)
    isfinite(x / n); greatest(x, n); least(x, n); nullif(n, 0); coalesce(x, n); year(day); quarter(day); month(day)
    hour(day + interval 1 day); minute(cast('2024-01-01 10:42' as timestamp))
    round(x, 0)::int; coalesce(round(x), 0)::int; date_trunc('MONTH', day)
    day(day); dayofyear(day); weekofyear(day); last_day(day); make_date(2024, id, 1); {{ weekday_of('day') }}
    {{ days_between('day', "date '2024-01-01'") }}; {{ add_days('day', 'x') }}; date_trunc('week', day)
    date_trunc('month', day); date_trunc('quarter', day); date_trunc('year', day); day + interval 3 day
    day - interval 1 month; day - interval 1 year; strftime(day, '%A %Y-%m-%d'); length(text); lower(text)
    upper(part); trim(text); substring(text, 2, 3); replace(text, '-', ''); concat(text, n, day, x)
    concat_ws('; ', text, n); lpad(part, 3, '0'); upper(text); round(1.005::double * id, 2); round(id * 0.125, 2)
    id / (0 * x); split_part(text, '-', 2); starts_with(text, 'x')
    levenshtein(text, part)
    md5(text); {{ text_hash('text') }}; {{ draw('id', 'id * 1000', seed=3) }}; regexp_matches(text, '\\d/')
    regexp_extract(text, '([a-z])_(.)', 2); regexp_extract(text, '[a-z]_(.)'); regexp_replace(text, '^(.)', '$\\1')
    regexp_replace(text, '-', '', 'g'); try_cast(text as double); list_sort([id, 3]); struct_pack(a := id).a
    row_number() over (order by x, id); rank() over (order by x desc); dense_rank() over (order by part)
    percent_rank() over (order by x); lag(x) over (order by id); lead(x, 2, 9) over (order by id)
    first_value(x) over (partition by part order by id desc); last_value(x ignore nulls) over (order by id)
    sum(n) over (order by part); avg(n) over (order by id rows 1 preceding)
"""
AGGREGATES = """
    count(*); sum(n); sum(x) filter (where id > 1); avg(n * 0.1); min(text); max(day)
    median(id); mode(id order by id); bool_and(x > 0); bool_or(x > 0); min_by(n, id); max_by(x, id)
    string_agg(text, '|' order by id desc); list_sort(array_agg(n)); var_pop(x); var_samp(x); stddev_pop(x)
    stddev_samp(x); covar_pop(x, id); corr(x, id); percentile_cont(0.9) within group (order by id)
"""


def listed(text):
    parts = [part.strip() for line in text.splitlines() for part in re.split(r"; (?!')", line) if part.strip()]
    return ", ".join(f"{part} as value_{number}" for number, part in enumerate(parts))


SAME = {
    "expressions": f"select id, {listed(EXPRESSIONS)} from rows",
    "aggregates": f"select part, {listed(AGGREGATES)} from rows group by part",
    "no_rows": f"select {listed(AGGREGATES)} from rows where id < 0",
    "distinct": "select avg(distinct n), count(distinct x), sum(distinct x) from rows",
    "series": "select *, 1 + unnest(generate_series(1, n)) as step from rows",
    "side_by_side": "select id, unnest([1, 2]) as one, unnest(['a', 'b', 'c']) as other from rows",
    "replaced": "select * exclude (text) replace (x * 2 as x) from rows",
    "qualified": "select id, part from rows qualify row_number() over (partition by part order by x desc, id) = 1",
    "null_series": "select id, unnest(generate_series(1, n)) as step, unnest([5]) as five from rows",
    "using": "select *, a.id + 1 from (select n, id from rows) a join (select id, n from rows) b using (id)",
    "top": "select part, sum(id) as id from rows group by part order by id desc, part limit 2",
    "listed": "with a as (select * from rows) select id, sum(a.n) from a join rows using (id) group by 1",
    "unnamed": 'select id + 1, x as "a.b `c`" from rows order by x, id limit 3',
}
REFUSED = [
    ("select 1 from rows as a asof join rows as b using (id)", "lead()"),
    ("select 1 from rows as a asof join rows as b on a.id >= b.id", "lead()"),
    ("select dayofweek(day) from rows", "weekday_of"),
    ("select isodow(day) from rows", "weekday_of"),
    ("select extract(dow from day) from rows", "weekday_of"),
    ("select cast(x as integer) from rows", "cast(round(value) as integer)"),
    ("with halves as (select id / 2 as half from rows) select half::int from halves", "cast(round(value) as integer)"),
    ("select date_diff('month', day, date '2025-01-01') from rows", "year() * 12 + month()"),
    ("select day - date '2024-01-01' from rows", "days_between"),
    ("select log(id) from rows", "log10(value)"),
    ("select arg_max(x, id) from rows", "max_by"),
    ("select * from rows qualify row_number() over (order by id) = 1", "List the columns"),
    ("select * from generate_series(1, 3)", "unnest(generate_series(first, last))"),
    ("select * from range(3)", "unnest(generate_series(first, last))"),
    ("select sum(x) filter (where id > 1) over () from rows", "case when"),
    ("select median(x) over () from rows", "group by"),
    ("select quantile_cont(x, 0.9) from rows", "percentile_cont"),
    ("select day + interval (n) day from rows", "add_days"),
    ("select hash(text) from rows", "text_hash"),
    ("select regexp_replace(text, '-', '') from rows", "'g'"),
    ("select substring(text, 0, 2) from rows", "from 1 up"),
    ("select text[-1] from rows", "substring()"),
    ("select strftime(day, '%U') from rows", "%Y"),
    ("select id from rows qualify row_number() over (order by id) <= 3 order by id desc limit 1", "CTE"),
    ("select distinct part from rows qualify row_number() over (order by id) > 0", "CTE"),
    ("select id, -id as n from rows qualify row_number() over (order by n) = 1", "CTE"),
    ("select id, -id as n from rows order by n + 0 limit 1", "CTE"),
    ("select * replace (id * 100 as id) from rows union all select * from rows", "List the columns"),
    ("select * from rows as one join rows as other using (n) order by 1", "List the columns"),
    ("select unnest([1, 2]) + 1, count(*) over () from rows", "CTE"),
    ("select 1 from rows as a, (select 1 as k) as b right join rows as c on b.k = c.id", "cross join"),
    ("select * from rows pivot (count(*) for id in (1, 9))", "case when"),
    ("select columns('i.') from rows", "List the columns"),
    ("select regexp_matches(text, 'A', 'i') from rows", "at most 2"),
    ("select max(id, 2) from rows", "at most 1"),
    ("select mode(id order by id desc) from rows", "order by value"),
    ("select corr(x, id) filter (where id > 1) from rows", "CTE"),
    ("select regexp_matches(text, '[[:alpha:]]') from rows", "[A-Za-z]"),
    ("select regexp_replace(text, '^a|b', '') from rows", "^(...)"),
    ("select try_cast(text as integer) from rows", "cast(text as double)"),
    ("select try_cast(text as date) from rows", "make_date"),
    ("select x::float = 0.1 from rows", "to double"),
    ("select x::decimal(10, 2) from rows", "round(value, 2)"),
    ("select median(id * 0.01) from rows", "to double"),
    ("select x // 2 from rows", "floor(a / b)"),
    ("select mode() within group (order by id) from rows", "order by value"),
    ("select day + interval 1 week from rows", "in days"),
    ("select part, sum(id) as id from rows group by part order by sum(id) limit 2", "CTE"),
    ("select entropy(x) from rows", "manual"),
]


@pytest.fixture(scope="module")
def spark(tmp_path_factory):
    with running_spark(tmp_path_factory.mktemp("session")) as session:
        yield session


@pytest.fixture
def project(bare_project, spark, request):
    """Each test has databases of its own in the catalog."""
    prefix = re.sub(r"\W", "_", request.node.name.lower())[-40:].strip("_")
    write_project(bare_project, settings=f"[spark]\nprefix = 't{prefix}_'")
    project = Project(bare_project, spark=spark)
    project.in_catalog = lambda name: spark.table(f"t{prefix}_{name}").collect()
    project.prefix = f"t{prefix}_"
    return project


def with_model(project, sql):
    model = sql.replace("from rows", "from {{ ref('mine.rows') }}").replace("join rows", "join {{ ref('mine.rows') }}")
    write_project(project.path, {"models/mine/rows.sql": ROWS, "models/mine/it.sql": model})
    return project


@pytest.mark.parametrize("name", SAME)
def test_portable_sql_gives_duckdbs_rows(project, name):
    with with_model(project, SAME[name]).runner() as runner:
        sql = runner.run(["mine.it"])["mine.it"].sql
        assert runner.connection.sql("from mine.it").fetchall()
        assert differing_columns(runner.connection, sql, "from mine.it") == []


def test_every_portable_function_is_tried_and_documented():
    [(parsed,)] = duckdb.execute(
        "select json_serialize_sql(?)", [re.sub(r"{{.*?}}", "date_diff()", ";".join(SAME.values()))]
    ).fetchall()
    assert set(re.findall(r'"function_name":"(.*?)"', parsed)) - {"trunc"} == PORTABLE.keys()  # inside an interval
    documented = set(re.findall(r"`(\w+)`", PAGE))
    internal = {"count_star", "list_value", "quantile_cont", "to_days", "to_months", "to_years"}
    assert {name for name in PORTABLE if name.isidentifier()} - documented == internal - documented


@pytest.mark.parametrize(("sql", "fix"), REFUSED)
def test_sql_that_differs_is_refused_with_its_file_and_the_portable_form(project, sql, fix):
    with_model(project, sql)
    write_project(project.path, {"models/mine/rows.sql": f"-- requires: sources.stores\n{ROWS}"})  # spares a job
    for run in (project.check, project.build):
        with pytest.raises(FashcastError, match=rf"mine/it\.sql: .* is not the same on Spark\. .*{re.escape(fix)}"):
            run()
    assert not project.warehouse.exists()


def test_what_no_rule_foresees_is_caught_by_a_trial_on_both_engines(project):
    with_model(project, "select id, x, floor(cast(0.7 + 0 * id as float) * 10) as tenths from rows")
    with pytest.raises(FashcastError, match=r"it\.sql: it gives other values on Spark than on DuckDB, in tenths\."):
        project.build()
    assert not project.warehouse.exists()
    model = project.path / "models/mine/it.sql"
    model.write_text("-- tags: no_trial\n" + model.read_text())
    project.build()


def test_a_rounded_mean_is_not_refused_for_the_order_in_which_it_was_added(project):
    prices = "select id % 700 as part, round(100 * {{ draw('id', 0, seed=1) }}, 2) as price"
    models = {
        "models/mine/prices.sql": f"{prices} from (select unnest(generate_series(1, 20000)) as id)",
        "models/mine/means.sql": "select part, round(avg(price), 2) as mean from {{ ref('mine.prices') }} group by 1",
    }
    write_project(project.path, models)
    assert "mine.means" in project.build().ran


@pytest.mark.parametrize(
    ("other", "expected"),
    [
        ("(2, 'b', null), (1, 'a', 1.00001)", []),
        ("(1, 'a', 1.001), (2, 'b', null)", ["x"]),
        ("(1, 'a', 1), (2, 'b', 'nan'::double)", ["x"]),
        ("(1, 'a', 1), (2, 'B', null)", ["part"]),
        ("(1, 'b', 1), (2, 'a', null)", ["id", "part", "x"]),
        ("(1, 'a', 1), (2, 'b', null), (2, 'b', null)", ["id", "part", "x"]),
    ],
)
def test_rows_are_the_same_only_up_to_rounding(other, expected):
    rows = "select id, part, x::double as x from (values {}) as given (id, part, x)"
    assert (
        differing_columns(duckdb.connect(), rows.format("(1, 'a', 1), (2, 'b', null)"), rows.format(other)) == expected
    )


def test_a_view_that_is_left_empty_and_parts_of_other_types_can_be_read(project):
    models = {
        "models/mine/none.sql": "-- materialized: view\n-- requires: sources.stores\nselect 9.0::double as x",
        "models/mine/parts.py": """
            import pyarrow as pa

            def model(ctx):
                yield from (pa.table({"x": [x]}) for x in (1.5, 2))
        """,
        "models/mine/all.sql": "from {{ ref('mine.none') }} union all from {{ ref('mine.parts') }}",
    }
    write_project(project.path, models)
    project.build()
    assert query(project.path, "from mine.all order by x") == [(1.5,), (2,)]


def test_a_moved_project_keeps_its_views_and_the_users_files_and_a_copy_takes_neither(project, spark, tmp_path):
    write_project(project.path, {"models/mine/it.sql": "select 1 as x", "spark/t_job/main.py": "pass"})
    project.build()
    with pytest.raises(FashcastError, match="already has"):
        Project(shutil.copytree(project.path, tmp_path / "copy"), spark=spark).build()
    moved = write_project(project.path.rename(tmp_path / "moved"), {"models/mine/it.sql": "select 2 as x"})
    Project(moved, spark=spark).build()
    assert project.in_catalog("mine.it")[0]["x"] == 2
    assert (moved / "spark/t_job/main.py").exists()


@pytest.mark.parametrize("place", ["table = 'instants'", "path = 'lake'"])
def test_an_instant_that_spark_holds_falls_on_the_shops_day(project, spark, place):
    rows = spark.sql("select timestamp '2024-01-01 23:00:00Z' as date, 1 as units")
    rows.write.parquet(str(project.path / "lake"))
    rows.createOrReplaceTempView("instants")
    write_project(project.path, settings=f"timezone = 'Asia/Tokyo'\n[sources.sales]\n{place}")
    with project.runner() as runner:
        runner.run(["sources.sales"])
        assert runner.connection.sql("select date::text from sources.sales").fetchall() == [("2024-01-02",)]


def test_check_also_refuses_a_model_that_it_does_not_run(project):
    models = {
        "models/learning/features.sql": "select 1 as x",
        "models/learning/fit.sql": "select * from {{ ref('learning.features') }}",
        "models/mine/late.sql": "select log(x) from {{ ref('learning.fit') }}",
    }
    write_project(project.path, models)
    with pytest.raises(FashcastError, match=r"late\.sql: log\(\)"):
        project.check()


def test_a_python_model_reads_maps_and_reruns_on_spark(project):
    model = """
        import os
        import pyarrow as pa

        def with_process(batch):
            return pa.record_batch({"id": batch["id"], "process": [os.getpid()] * len(batch)})

        def model(ctx):
            rows = ctx.ref("mine.rows")
            assert rows.order_by("id").to_pandas()["x"].isna().tolist() == [False, False, True, False, False, True]
            yield ctx.map_batches(with_process, rows)
            with ctx.rerun("mine.it", replace={"mine.rows": rows.filter(rows.id == 2)}) as largest:
                yield largest.mutate(process=largest.id.cast("int64") * 0)
    """
    write_project(with_model(project, "select 10 * max(id) as id from rows").path, {"models/mine/mapped.py": model})
    project.build()
    found = query(project.path, f"select id, process not in (0, {os.getpid()}) from mine.mapped order by id")
    assert found == [*((number, True) for number in range(1, 7)), (20, False)]


def test_models_run_on_made_up_inputs_as_for_the_leak_check(project):
    with with_model(project, "select sum(id) as total from rows").runner() as runner:
        runner.run(["mine.it"])
        with runner.scratch(["mine.it"], {"mine.rows": "from mine.rows where id < 3"}) as found:
            assert runner.connection.sql(f"from {found['mine.it']} union all from mine.it").fetchall() == [(3,), (21,)]


def test_a_forecast_too_large_for_one_machine_is_allowed(project):
    models = {
        "models/mine/sold.sql": "select cast(unnest(generate_series(1, 200000)) as varchar) as sku, 'all' as store",
        "models/mine/it.sql": "{{ refuse_too_many_series(ref('mine.sold'), ref('sources.products')) }} select 1 as x",
    }
    write_project(project.path, models, "horizon = 1096\n" + (project.path / "fashcast.toml").read_text())
    assert "219,200,000 forecast rows" in build_error(project.path)
    assert "mine.it" in project.build().ran


def test_an_error_on_an_executor_is_one_line(project):
    model = """
        def model(ctx):
            def fail(batch):
                return batch if len(batch) < 2 else 1 / 0
            return ctx.map_batches(fail, ctx.ref("sources.sales"))
    """
    write_project(project.path, {"models/mine/it.py": model})
    with pytest.raises(FashcastError, match=r"it\.py: Spark cannot run it\. ZeroDivisionError: division by zero$"):
        project.build()


def test_results_switch_over_only_after_every_audit_and_old_files_go(project, monkeypatch):
    monkeypatch.setattr("fashcast_db.spark.engine.FEW_ROWS", 0)  # so that the audits run on Spark
    models = {
        "models/mine/total.sql": "select sum(units) as units from {{ ref('sources.sales') }}",
        "models/mine/checked.sql": "-- audit: units < 100\nselect * from {{ ref('mine.total') }}",
    }

    def published():
        assert query(project.path, "from mine.total") == [tuple(row) for row in project.in_catalog("mine.total")]
        return query(project.path, "from mine.total")[0][0]

    write_project(project.path, models)
    project.build()
    files = len(list(project.path.glob("spark/*")))
    write_project(project.path, {"data/sales.csv": daily_sales([100, 1])})
    with pytest.raises(FashcastError, match="fails `audit: units < 100` on 1 row"):
        project.build()
    assert published() == 6
    write_project(project.path, {"data/sales.csv": daily_sales([40, 2])})
    project.build()
    assert published() == 42
    assert project.build().ran == ()
    assert len(list(project.path.glob("spark/*"))) == files

    (project.path / "models/mine/checked.sql").unlink()
    project.build()
    with pytest.raises(Exception, match="TABLE_OR_VIEW_NOT_FOUND"):
        project.in_catalog("mine.checked")

    shutil.rmtree(project.path / "spark")
    project.build()
    assert published() == 42

    write_project(project.path, settings="engine = 'duckdb'")
    project.build()
    shutil.rmtree(project.path / "spark")
    assert query(project.path, "from mine.total") == [(42,)]


def test_a_table_of_the_users_in_the_catalog_is_never_replaced(project, spark):
    spark.sql(f"create database {project.prefix}mine")
    spark.sql(f"create view {project.prefix}mine.it as select 'theirs' as owner")
    write_project(project.path, {"models/mine/it.sql": "select 'ours' as owner"})
    with pytest.raises(FashcastError, match=r"already has \w+mine\.it.*prefix"):
        project.build()
    assert project.in_catalog("mine.it")[0]["owner"] == "theirs"
    assert not project.warehouse.exists()


def test_the_manuals_source_in_the_catalog_is_read_again_only_when_it_changes(project, spark):
    [settings] = re.findall(r"```toml\n(\[sources.*?)```", PAGE, re.DOTALL)
    total = "select sum(units) as units, count(distinct sku) as skus from {{ ref('sources.sales') }}"
    write_project(
        project.path, {"models/mine/total.sql": total}, settings + (project.path / "fashcast.toml").read_text()
    )
    with pytest.raises(FashcastError, match=r"\[sources\.sales\]: .*`shop`\.`lines` cannot be found"):
        project.build()
    spark.sql("create database shop")
    spark.sql("create table shop.lines (date date, sku string, units int) using parquet")
    for sku, expected in [("007", (3, 1)), ("7", (6, 2))]:
        spark.sql(f"insert into shop.lines values (date '2024-01-01', '{sku}', 3)")
        project.build()
        assert query(project.path, "from mine.total") == [expected]
    assert project.build().ran == ()
    assert "has a table but no url" in build_error(project.path)


def test_the_given_session_is_left_as_it_was(project, spark):
    before = dict(spark.conf.getAll), spark.catalog.listTables()
    with_model(project, "select id from rows").build()
    assert (dict(spark.conf.getAll), spark.catalog.listTables()) == before
