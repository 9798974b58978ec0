"""A kill, a full disk or a refused rename at each stage of a build costs neither the warehouse nor the record."""

import errno
import os
import shutil
import signal
import subprocess
import sys

import duckdb
import pyarrow.parquet as pq
import pytest
from helpers import build, build_error, only_built_in, query
from small_record import day, records, sell_until, write_small_record

from fashcast_db import Project

# Dies, or can write no more to any file, as it reaches a model or an operation on a file.
BUILDER = """
import os, pathlib, resource, signal, sys
import fashcast_db.pipeline
from fashcast_db import FashcastError, Project

project, fault, operation, suffix = sys.argv[1:]
fashcast_db.pipeline.BUILT_IN_MODELS = pathlib.Path(project, "none")

def before(event, arguments):
    if event == operation and str(arguments[0]).endswith(suffix):
        print("reached", flush=True)
        if fault == "kill":
            os.kill(os.getpid(), signal.SIGKILL)
        resource.setrlimit(resource.RLIMIT_FSIZE, (0, 0))

sys.addaudithook(before)
try:
    Project(project).build(lambda *step: before("model", step))
except FashcastError as error:
    sys.exit(f"Error: {error}")
"""
# Each stage, and the day of the build that the warehouse holds if the fault comes there.
STAGES = [
    ("open", ".gitignore", 3),
    ("model", "forecast.demand", 3),
    ("os.mkdir", "history", 3),
    ("open", "warehouse.duckdb.draft", 3),
    ("os.rename", "history/.draft", 4),
]


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    """Published as of day 3, with things of the user's in it, and about to be published as of day 4."""
    project = tmp_path_factory.mktemp("built")
    with only_built_in(project / "none"):
        build(sell_until(write_small_record(project), 3))
    with duckdb.connect(project / "warehouse.duckdb") as connection:
        connection.execute("""
            create schema "My Own";
            create table "My Own".budget as select 7 as x;
            create macro forecast.twice(x) as 2 * x;
            create macro "My Own".budgets() as table from "My Own".budget;
            create view evaluation.mine as select forecast.twice(x) from "My Own".budgets();
        """)
    return sell_until(project, 4)


@pytest.fixture
def project(built, bare_project):
    return shutil.copytree(built, bare_project, dirs_exist_ok=True)


def assert_whole(project, last):
    assert query(project, "select distinct as_of from forecast.demand") == [(day(last),)]
    assert query(project, "select max(date) from evaluation.track_record") == [(day(4) if last == 4 else None,)]
    assert query(project, "from evaluation.mine") == [(14,)]
    assert {pq.read_table(project / "history" / name).num_rows for name in records(project)} == {4}


@pytest.mark.parametrize("fault", ["kill", "full disk"])
@pytest.mark.parametrize(("operation", "suffix", "last"), STAGES)
def test_a_fault_leaves_the_old_build_or_the_new(project, fault, operation, suffix, last):
    kept = records(project)
    command = [sys.executable, "-B", "-c", BUILDER, project, fault, operation, suffix]
    ended = subprocess.run(command, capture_output=True, text=True, check=False)
    assert "reached" in ended.stdout
    assert "Traceback" not in ended.stderr
    assert ended.returncode == (-signal.SIGKILL if fault == "kill" else int(last == 3)), ended.stderr
    assert_whole(project, last)
    if ended.returncode:
        assert records(project) == kept

    build(project)
    assert_whole(project, 4)
    assert sorted(path.name for path in project.glob("history/*")) == ["2024-01-03.parquet", "2024-01-04.parquet"]
    assert list(project.glob("*.draft*")) == []


def test_where_an_open_file_cannot_be_replaced_the_finished_build_is_kept(project, monkeypatch):
    def as_on_windows(source, target):
        raise PermissionError(errno.EACCES, "Access is denied")

    kept = records(project)
    with monkeypatch.context() as patch:
        patch.setattr(os, "replace", as_on_windows)
        message = build_error(project)
    assert "close it in every SQL console" in message
    assert "The build is finished and kept" in message
    assert_whole(project, 3)
    assert records(project) == kept
    assert Project(project).build().ran == ()
    assert_whole(project, 4)
