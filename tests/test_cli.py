"""The commands' output, streams and exit codes."""

import csv
import io
import json
import random
import shlex
import shutil
import signal
import subprocess
import sys
from decimal import Decimal

import pytest
from helpers import build, daily_sales, fashcast, only_built_in, query, spawn, write_project


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    """A project of one model, without the built-in ones. Copy it before changing it."""
    files = {"data/sales.csv": daily_sales([1, 2, 3]), "models/mine/it.sql": "select 1 as x"}
    folder = write_project(tmp_path_factory.mktemp("built"), files)
    with only_built_in(folder / "none"):
        build(folder)
    return folder


@pytest.fixture
def project(built, bare_project):
    return shutil.copytree(built, bare_project, dirs_exist_ok=True)


def ask(project, sql, format):
    result = fashcast("query", sql, "--format", format, "--project", project)
    assert (result.code, result.err) == (0, "")
    return result.out


def suggested_commands(report):
    return [shlex.split(line)[1:] for line in report.partition("Next:\n")[2].splitlines()]


def test_version():
    assert fashcast("--version") == (0, "fashcast 0.1.0\n", "")


@pytest.mark.parametrize(
    "arguments", [[], ["bild"], ["build", "--nope"], ["query"], ["query", "select 1", "--format", "xml"]]
)
def test_wrong_usage_exits_2(arguments):
    result = fashcast(*arguments)
    assert (result.code, result.out) == (2, "")
    assert "Usage:" in result.err


@pytest.mark.parametrize("command", [["build"], ["query", "select 1"]])
def test_a_missing_project_is_explained_and_not_created(tmp_path, command):
    result = fashcast(*command, "--project", tmp_path / "nowhere")
    assert (result.code, result.out) == (1, "")
    assert "nowhere" in result.err
    assert list(tmp_path.iterdir()) == []


def test_the_project_is_the_current_folder_whatever_its_name(project, monkeypatch):
    monkeypatch.chdir(project.rename(project.with_name("o'neill's [shop] é; --")))
    assert fashcast("build").code == 0
    assert fashcast("query", "from mine.it").out == "x\n-\n1\n"


def test_progress_and_a_models_prints_go_to_stderr(project):
    text = "def model(ctx):\n    print('chatter')\n    return ctx.ref('mine.it')"
    result = build(write_project(project, {"models/mine/loud.py": text}))
    assert result.err == "[1/1] mine.loud\nchatter\n"
    assert "1 model ran" in result.out


def test_a_table_is_aligned_rounded_and_cannot_steer_the_terminal(project):
    sql = """from (values
        ('[red]靴', 1234.56789::double, null), (chr(27) || '[2J' || chr(10), 0.0000123, date '2024-03-01')
    ) as t (sku, units, date)"""
    assert ask(project, sql, "table").splitlines() == [
        "sku           units  date",
        "---------  --------  ----------",
        "[red]靴    1234.568  NULL",
        r"\x1b[2J\n  1.23e-05  2024-03-01",
    ]


def test_csv_and_json_give_back_the_very_values(project):
    chance = random.Random(1)
    rows = [
        ["".join(chance.choices("a,\"'\\\r\n é靴=", k=chance.randrange(6))) + chance.choice(["", "NaN"]), number]
        for number in (chance.uniform(-1, 1) * 10 ** chance.randrange(-20, 20) for _ in range(200))
    ]
    values = ", ".join(f"('{text.replace(chr(39), chr(39) * 2)}', '{number!r}'::double)" for text, number in rows)
    sql = f"from (values {values}) as t (text, number)"
    header, *found = csv.reader(io.StringIO(ask(project, sql, "csv"), newline=""))
    assert (header, [[text, float(number)] for text, number in found]) == (["text", "number"], rows)
    assert json.loads(ask(project, sql, "json")) == [{"text": text, "number": number} for text, number in rows]


def test_awkward_types_and_names(project):
    sql = """select 12345678901234567890.123 as a, null as a, '' as b, 'nan'::double as c, [1, 2] as d,
        timestamptz '2024-03-01 12:00:00+02' as e, true as f"""
    assert ask(project, sql, "csv").splitlines() == [
        "a,a,b,c,d,e,f",
        '12345678901234567890.123,,"",nan,"[1, 2]",2024-03-01 10:00:00+00,true',
    ]
    assert json.loads(ask(project, sql, "json"), parse_float=Decimal) == [
        {"a": Decimal("12345678901234567890.123"), "a_1": None, "b": "", "c": None, "d": [1, 2]}
        | {"e": "2024-03-01 10:00:00+00", "f": True}
    ]


@pytest.mark.parametrize(("format", "empty"), [("table", "x\n-\n"), ("csv", "x\n"), ("json", "[\n]\n")])
def test_no_rows_and_many_rows(project, format, empty):
    assert ask(project, "from mine.it where false", format) == empty
    lines = ask(project, "select range as x from range(9000) order by x desc", format).splitlines()
    digits = ["".join(filter(str.isdigit, line)) for line in lines]
    assert [int(number) for number in digits if number] == list(range(8999, -1, -1))


@pytest.mark.parametrize(
    ("sql", "shown"),
    [
        ("describe mine.it", "INTEGER"),
        ("show all tables;", "runs"),
        ("explain from mine.it", "Table:"),
        ("pivot (select 'shoes' as kind, x from mine.it) on kind using sum(x)", "shoes"),
    ],
)
def test_other_ways_of_reading(project, sql, shown):
    assert shown in ask(project, sql, "table")


@pytest.mark.parametrize(
    ("sql", "said"),
    [
        ("delete from mine.it", "only reads"),
        ("copy mine.it to 'out.csv'", "only reads"),
        ("copy mine.it to 'out.csv'; select 1", "only reads"),
        ("", "one SELECT"),
        ("selec 1", "syntax error"),
        ("from mine.its", "its does not exist"),
        ("select (chr(27) || 'x')::integer", r"'\x1bx'"),
    ],
)
def test_a_query_that_writes_or_fails_exits_1(project, monkeypatch, sql, said):
    monkeypatch.chdir(project)
    result = fashcast("query", sql)
    assert (result.code, result.out) == (1, "")
    assert said in result.err
    assert query(project, "from mine.it") == [(1,)]
    assert not (project / "out.csv").exists()


def test_rows_stream_and_a_closed_pipe_ends_the_command_quietly(project):
    with spawn("query", "from range(1000000000000)", "--format", "csv", "--project", project) as process:
        assert [process.stdout.readline() for _ in range(2)] == ["range\n", "0\n"]
        process.stdout.close()
        assert process.stderr.read() == ""


def test_ctrl_c_stops_a_model_that_cannot_be_asked_to(short_project, tmp_path):
    endless = "import time\ndef model(ctx):\n    print('started', flush=True)\n    time.sleep(600)"
    project = write_project(shutil.copytree(short_project, tmp_path / "copy"), {"models/mine/slow.py": endless})
    before = (project / "warehouse.duckdb").read_bytes()
    with spawn("build", "--project", project) as process:
        assert "started\n" in process.stderr
        process.send_signal(signal.SIGINT)
        said = process.stderr.read()
    assert process.returncode == 130
    assert said.endswith("Interrupted.\n")
    assert "Traceback" not in said
    assert (project / "warehouse.duckdb").read_bytes() == before
    (project / "models/mine/slow.py").unlink()
    build(project)


def test_a_build_with_nothing_to_do_imports_nothing_heavy(short_project, tmp_path):
    project = shutil.copytree(short_project, tmp_path / "copy")
    build(project)
    script = f"""
import sys
from fashcast_db.cli.app import run
run(["build", "--project", {str(project)!r}])
print(sorted({{"ibis", "lightgbm", "numpy", "pandas", "pyarrow", "scipy", "sklearn"}} & set(sys.modules)))
"""
    said = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout
    assert "0 models ran" in said
    assert said.endswith("\n[]\n")


def test_a_build_says_when_history_was_too_short(short_project, tmp_path):
    report = build(shutil.copytree(short_project, tmp_path / "my shop")).out
    assert "1 series (product and store) for 7 days from 2024-01-11: 28 units" in report
    assert "History is too short to train a model, so a baseline made this forecast." in report
    assert {fashcast(*command).code for command in suggested_commands(report)} == {0}


def test_a_build_counts_its_notes_and_shows_them_as_plain_text(project):
    text = "select 'sales' as source, 'odd' as kind, 1 as rows, chr(27) || range as message from range(10, 22)"
    report = build(write_project(project, {"models/notes/odd.sql": text})).out
    assert r"Note on sales (12 rows): \x1b10 meta.data_notes has 11 more like it." in report


def test_the_demo_reports_its_backtest_and_queries_that_work(demo_run):
    folder, result = demo_run
    scores = "select wape from evaluation.accuracy where level = 'item' and segment = 'all' and {}"
    [(wape,)], [(naive,)] = (query(folder, scores.format(row)) for row in ("chosen", "method = 'seasonal_naive'"))
    assert f"by product and store: {wape:.1%}, against {naive:.1%} for seasonal_naive." in result.out
    assert "too short" not in result.out
    assert "simulated" in result.err
    answers = [fashcast(*command) for command in suggested_commands(result.out)]
    assert [(answer.code, answer.out.count("\n") > 2) for answer in answers] == [(0, True)] * 3


def test_the_demo_leaves_a_folder_in_use_alone(tmp_path, monkeypatch):
    monkeypatch.chdir(write_project(tmp_path, {"demo/mine.txt": "precious"}))
    assert fashcast("demo").code == 1
    assert [path.name for path in (tmp_path / "demo").iterdir()] == ["mine.txt"]


@pytest.mark.parametrize(
    ("settings", "trained", "short"),
    [("", True, False), ("", False, True), ("methods = ['moving_average']", False, False)],
)
def test_a_baseline_that_won_or_was_asked_for_is_not_put_down_to_short_history(bare_project, settings, trained, short):
    files = {
        "models/learning/defaults.sql": f"select {trained} as is_trained",
        "models/forecast/demand.sql": """
            select sku, date '2024-01-04' + step::integer as date, 250 as units, 'moving_average' as method,
                date '2024-01-03' as as_of
            from range(3) as skus (sku), range(2) as steps (step)
        """,
        "models/evaluation/accuracy.sql": """
            select 'item' as level, 'all' as segment, *
            from (values ('moving_average', 0.25, true), ('seasonal_naive', 0.4, false))
                as scores (method, wape, chosen)
        """,
    }
    report = build(write_project(bare_project, files, settings)).out
    assert "3 series (product and store) for 2 days from 2024-01-04: 1,500 units, by moving_average." in report
    assert "by product and store: 25.0%, against 40.0% for seasonal_naive." in report
    assert ("too short" in report) == short
    assert query(bare_project, "select as_of::text from meta.runs") == [("2024-01-03",)]


def test_a_vote_is_not_put_down_to_short_history_though_lightgbm_missed_a_fold(bare_project):
    files = {
        "models/learning/defaults.sql": "select unnest([false, true]) as is_trained",
        "models/forecast/demand.sql": """
            select date '2024-01-04' as date, 1 as units, 'vote' as method, date '2024-01-03' as as_of
        """,
        "models/evaluation/accuracy.sql": """
            select 'item' as level, 'all' as segment, 'vote' as method, 0.25 as wape, true as chosen
        """,
    }
    report = build(write_project(bare_project, files)).out
    assert "by vote." in report and "too short" not in report
