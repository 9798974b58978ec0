"""Publishing while other programs read, write, build, or die."""

import signal
import subprocess
import sys
from contextlib import contextmanager

import duckdb
import pytest
from helpers import build, build_error, query, write_project

from fashcast_db import Project

CLIENT = """
import sys, duckdb
connection = duckdb.connect(sys.argv[1], read_only=sys.argv[2] == "read")
for statement in sys.stdin:
    print(connection.execute(statement).fetchall(), flush=True)
connection.close()
"""

# Runs a Python statement whenever the build is about to do some kind of file operation on the warehouse.
BUILDER = """
import os, pathlib, signal, sys
import fashcast_db.pipeline
from fashcast_db import Project

project, operation, suffix, statement = sys.argv[1:]
fashcast_db.pipeline.BUILT_IN_MODELS = pathlib.Path(project, "none")

def before(event, arguments):
    if event == operation and str(arguments[0]).endswith(suffix) and "warehouse" in str(arguments[0]):
        if os.path.exists(arguments[0]):
            exec(statement)

sys.addaudithook(before)
Project(project).build()
"""


def version(number):
    return {f"models/mine/{name}.sql": f"select {number} as {name}" for name in "ab"}


def published(project):
    return query(project, "from mine.a, mine.b")


@pytest.fixture
def project(bare_project):
    """Published with ones, and about to be published with twos."""
    build(write_project(bare_project, version(1)))
    return write_project(bare_project, version(2))


def python(script, *arguments):
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    return subprocess.Popen([sys.executable, "-c", script, *map(str, arguments)], **pipes)


@contextmanager
def client(project, mode, file="warehouse.duckdb"):
    """Another program with the file open, and a function that has it run a statement."""
    with python(CLIENT, project / file, mode) as process:

        def ask(statement):
            print(statement, file=process.stdin, flush=True)
            return process.stdout.readline().strip()

        assert ask("select 1") == "[(1,)]"
        yield process, ask


def crash_after(project, statement):
    with client(project, "write") as (process, ask):
        assert ask(statement)
        process.kill()
    assert (project / "warehouse.duckdb.wal").exists()


def test_a_reader_neither_blocks_a_build_nor_is_disturbed(project):
    with client(project, "read") as (_, ask):
        build(project)
        assert published(project) == [(2, 2)]
        assert ask("from mine.a, mine.b") == "[(1, 1)]"


def test_a_reader_in_this_process_does_not_block_a_build(project):
    with duckdb.connect(project / "warehouse.duckdb", read_only=True):
        build(project)
        assert published(project) == [(2, 2)]


def test_a_writer_is_named_and_loses_nothing_and_the_build_is_kept(project):
    with client(project, "write") as (process, ask):
        message = build_error(project)
        ask("create table later as select 7")
    assert f"(PID {process.pid}). Close it" in message
    assert published(project) == [(1, 1)]
    assert Project(project).build().ran == ()
    assert query(project, "from mine.a, later") == [(2, 7)]


def test_a_writer_in_this_process_keeps_its_file_and_its_lock(project):
    with duckdb.connect(project / "warehouse.duckdb") as writer:
        assert "open for writing in this program" in build_error(project)
        assert "Could not set lock" in python(CLIENT, project / "warehouse.duckdb", "write").communicate()[1]
        writer.execute("create table later as select 7")
    build(project)
    assert query(project, "from mine.a, later") == [(2, 7)]


def test_until_the_last_moment_a_build_shuts_out_writers_and_builds_but_not_readers(project):
    with python(BUILDER, project, "os.rename", ".draft", "print(flush=True); input()") as builder:
        assert builder.stdout.readline() == "\n"
        assert "Could not set lock" in python(CLIENT, project / "warehouse.duckdb", "write").communicate()[1]
        assert "Another build is already running" in build_error(project)
        assert published(project) == [(1, 1)]
        assert builder.communicate("\n") == ("", "")
    assert published(project) == [(2, 2)]


def test_a_work_database_that_another_program_has_open_is_kept(project):
    with client(project, "read", ".fashcast/work.duckdb") as (process, _):
        assert f"(PID {process.pid}). Close it" in build_error(project)
    assert sorted(Project(project).build().ran) == ["mine.a", "mine.b"]


def test_what_a_crashed_writer_committed_is_kept_exactly_once(project):
    crash_after(project, "create table budget (x integer); insert into budget values (7)")
    with client(project, "read"):
        build(project)
    assert query(project, "from mine.a, budget") == [(2, 7)]
    assert [path.name for path in project.glob("*warehouse*")] == ["warehouse.duckdb"]


def test_the_log_of_a_deleted_warehouse_is_kept_but_not_replayed(project):
    crash_after(project, "insert into mine.a values (7)")
    (project / "warehouse.duckdb").unlink()
    build(project)
    assert published(project) == [(2, 2)]
    assert (project / ".warehouse.duckdb.orphaned.wal").exists()


@pytest.mark.parametrize(
    ("operation", "suffix", "seen"),
    [("open", ".draft", 1), ("os.rename", ".wal", 1), ("os.rename", ".draft", 1), ("os.remove", ".wal", 2)],
)
def test_a_killed_build_is_published_whole_or_not_at_all(project, operation, suffix, seen):
    crash_after(project, "create table budget (x integer); insert into budget values (7)")
    with python(BUILDER, project, operation, suffix, "os.kill(os.getpid(), signal.SIGKILL)") as builder:
        assert builder.wait() == -signal.SIGKILL
    assert published(project) == [(seen, seen)]
    build(project)
    assert query(project, "from mine.a, mine.b, budget") == [(2, 2, 7)]
    assert list(project.glob("*.draft*")) == []


def test_a_rename_that_fails_leaves_everything_in_place(project):
    crash_after(project, "create table budget as select 7")
    _, said = python(BUILDER, project, "os.rename", ".draft", "raise PermissionError('refused')").communicate()
    assert "could not be replaced, and is as it was" in said
    assert query(project, "from mine.a, budget") == [(1, 7)]
