"""A faulty model stops the build with its file, its line and the fix, and the warehouse stays as it was."""

import pytest
from helpers import build, build_error, fashcast, query, write_project

SQL, PYTHON = "models/mine/bad.sql", "models/mine/bad.py"
GOOD = {"models/mine/good.sql": "select * from (values (1, 10), (2, 20), (2, -5)) as t (id, amount)"}

FAULTS = {
    "unknown ref": (
        {SQL: "select *\nfrom {{ ref('mine.god') }}"},
        ["bad.sql, line 2", "no model mine.god", "Did you mean mine.good?"],
    ),
    "unknown ref in Python": (
        {PYTHON: "def model(ctx):\n    return ctx.ref('mine.god')"},
        ["bad.py, line 2", "Did you mean mine.good?"],
    ),
    "computed ref": ({SQL: "from {{ ref('mine.' ~ 'good') }}"}, ["bad.sql, line 1", "ref('mine.good')"]),
    "cycle": (
        {SQL: "from {{ ref('mine.other') }}", "models/mine/other.sql": "from {{ ref('mine.bad') }}"},
        ["cycle", "mine.bad -> mine.other", "bad.sql", "other.sql"],
    ),
    "own ref": ({SQL: "from {{ ref('mine.bad') }}"}, ["cycle: mine.bad -> mine.bad"]),
    "SQL syntax": ({SQL: "-- About.\nselect 1\nfrom from"}, ["bad.sql, line 3", "syntax error", "3 | from from"]),
    "SQL name after a loop": (
        {
            SQL: """
                select
                    {% for n in range(9) %}
                    id + {{ n }} as id_{{ n }},
                    {% endfor %}
                    amuont
                from {{ ref('mine.good') }}
            """
        },
        ["bad.sql, line 5", '"amuont" not found', '"amount"'],
    ),
    "SQL name inside a macro": (
        {
            "macros/twice.sql": "{% macro twice(x) %}\n2\n* {{ x }}\n{% endmacro %}",
            SQL: "select\n    id,\n    {{ twice('amuont') }} as doubled\nfrom {{ ref('mine.good') }}",
        },
        ["bad.sql, line 3", "amuont"],
    ),
    "SQL value": ({SQL: "select 1,\n    'x'::integer"}, ["bad.sql, line 2", "Could not convert"]),
    "two statements": ({SQL: "select 'é'; drop table {{ ref('mine.good') }}"}, ["bad.sql", "exactly one SELECT"]),
    "no statement": ({SQL: "-- To do."}, ["bad.sql", "exactly one SELECT"]),
    "undefined name": (
        {SQL: "select\n    {{ horizn }}"},
        ["bad.sql, line 2", "'horizn' is undefined. Did you mean horizon?"],
    ),
    "undefined name in a test": ({SQL: "select 1\n{% if nope %}, 2{% endif %}"}, ["line 2", "'nope' is undefined"]),
    "Jinja syntax": ({SQL: "select 1\n{% endif %}"}, ["bad.sql, line 2", "endif"]),
    "unknown filter": ({SQL: "select\n{{ 1 | nope }}"}, ["bad.sql, line 2", "nope"]),
    "macro syntax": ({"macros/broken.sql": "\n\n{% macro %}"}, ["broken.sql, line 1"]),
    "two macros, one name": (
        dict.fromkeys(["macros/a.sql", "macros/b.sql"], "{% macro same() %}{% endmacro %}"),
        ["a.sql", "b.sql, line 1", "Rename one"],
    ),
    "fail()": ({SQL: "{{ fail('Set a\n   country.') }}"}, ["Set a country."]),
    "Python syntax": ({PYTHON: "def model(ctx):\n    return ("}, ["bad.py, line 2"]),
    "Python error": (
        {PYTHON: "def share():\n    return 1 / 0\ndef model(ctx):\n    return share()"},
        ["bad.py, line 2", "ZeroDivisionError"],
    ),
    "Python import": ({PYTHON: "import os\nimport not_installed"}, ["bad.py, line 2", "not_installed"]),
    "Python exit": ({PYTHON: "def model(ctx):\n    raise SystemExit(0)"}, ["bad.py, line 2", "SystemExit"]),
    "no model function": ({PYTHON: "x = 1"}, ["bad.py", "def model(ctx)"]),
    "no table returned": ({PYTHON: "def model(ctx):\n    pass"}, ["bad.py", "returned NoneType"]),
    "unknown setting": ({PYTHON: "def model(ctx):\n    ctx.var('nope')"}, ["bad.py, line 2", "no setting nope"]),
    "Python view": ({PYTHON: "# materialized: view"}, ["bad.py", "for SQL models"]),
    "grain": ({SQL: "-- grain: id\nfrom {{ ref('mine.good') }}"}, ["bad.sql", "fails `grain: id` on 1 row."]),
    "grain column": ({SQL: "-- grain: idd\nfrom {{ ref('mine.good') }}"}, ["bad.sql", "Did you mean id?"]),
    "audit": (
        {SQL: "-- audit: amount > 15\nfrom {{ ref('mine.good') }}"},
        ["bad.sql", "fails `audit: amount > 15` on 2 rows"],
    ),
    "audit in Python": (
        {PYTHON: "# audit: amount > 0\ndef model(ctx):\n    return ctx.ref('mine.good')"},
        ["bad.py", "fails `audit: amount > 0` on 1 row."],
    ),
    "grain after Jinja": ({SQL: "{% set n = 1 %}\n-- grain: id\nfrom {{ ref('mine.good') }}"}, ["fails `grain: id`"]),
    "audit that cannot run": ({SQL: "-- audit: nope > 0\nselect 1 as id"}, ["bad.sql", "cannot run", "nope"]),
    "misspelt header": ({SQL: "-- audits: id < 0\nselect 1 as id"}, ["bad.sql", "Did you mean `audit:`?"]),
    "unknown materialization": ({SQL: "-- materialized: incremental\nselect 1"}, ["bad.sql", "table or view"]),
    "no folder": ({"models/bad.sql": "select 1"}, ["bad.sql", "one folder below models/"]),
    "two files, one name": ({SQL: "select 1", PYTHON: ""}, ["bad.sql", "bad.py", "Rename or remove one"]),
    "reserved folder": ({"models/warehouse/bins.sql": "select 1"}, ["bins.sql", "Rename the folder"]),
    "not UTF-8": ({SQL: "select 'é'".encode("cp1252")}, ["bad.sql", "Save it as UTF-8"]),
    "note without its columns": ({"models/notes/odd.sql": "select 1 as a"}, ["odd.sql", "source, kind, rows"]),
}


@pytest.fixture
def project(bare_project):
    return write_project(bare_project, GOOD)


@pytest.mark.parametrize(("files", "said"), FAULTS.values(), ids=FAULTS)
def test_a_fault_is_explained_and_nothing_is_published(project, files, said):
    message = build_error(write_project(project, files))
    assert [words for words in said if words not in message] == [], message
    assert not (project / "warehouse.duckdb").exists()


@pytest.mark.parametrize("fault", ["unknown ref", "cycle", "SQL syntax", "undefined name", "Python error", "grain"])
def test_the_last_warehouse_outlives_a_fault_and_the_next_build_recovers(project, fault):
    build(project)
    before = (project / "warehouse.duckdb").read_bytes()
    files = FAULTS[fault][0]
    build_error(write_project(project, files | {"models/mine/good.sql": "select 7 as id from range(2)"}))
    assert (project / "warehouse.duckdb").read_bytes() == before

    for name in files:
        (project / name).unlink()
    build(project)
    assert query(project, "from mine.good") == [(7,), (7,)]


def test_a_failed_audit_gives_the_query_that_finds_the_rows_and_is_not_cached(project):
    write_project(project, {SQL: "-- audit: amount > 0\nfrom {{ ref('mine.good') }}"})
    message = build_error(project)
    found = fashcast("query", message.splitlines()[-1], "--work", "--format", "csv", "--project", project)
    assert found.out == "id,amount\n2,-5\n"
    assert build_error(project) == message


def test_a_failure_stops_a_model_that_would_never_end(project):
    endless = "select count(*) from range(1000000000000000) where hash(range) = 1"
    write_project(project, {"models/mine/a.sql": endless, SQL: "select nope from {{ ref('mine.good') }}"})
    assert "nope" in build_error(project)
