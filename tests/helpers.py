"""Write a project, run the command, and query what it made."""

import io
import json
import os
import shutil
import subprocess
import sys
import textwrap
from contextlib import contextmanager, redirect_stderr, redirect_stdout
from datetime import date, timedelta
from pathlib import Path
from typing import NamedTuple
from unittest.mock import patch

from filelock import FileLock

from fashcast_db import Project
from fashcast_db.cli.app import run
from fashcast_db.pipeline import BUILT_IN_MODELS
from fashcast_db.runner import model_paths

COMMAND = Path(sys.executable).with_name("fashcast")


class Result(NamedTuple):
    code: int
    out: str
    err: str


def write_project(folder, files=None, settings=None):
    """Writes files by relative path, as bytes or as text (dedented). Call it again to change some."""
    files = dict(files or {})
    if settings is not None or not (folder / "fashcast.toml").exists():
        files.setdefault("fashcast.toml", settings or "")
    for name, content in files.items():
        path = folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else textwrap.dedent(content).lstrip("\n").encode())
    return folder


@contextmanager
def only_built_in(folder, names=()):
    """Inside the block, these are the only built-in models. `folder` is a new one, which gets their files."""
    for name, path in model_paths(BUILT_IN_MODELS).items():
        if name in names:
            (folder / path.parent.name).mkdir(parents=True, exist_ok=True)
            shutil.copy(path, folder / path.parent.name)
    with patch("fashcast_db.pipeline.BUILT_IN_MODELS", folder):
        yield


def made_once(base, name, make):
    """A worker's own copy of a folder that the first worker to need it makes, and the result of `make(folder)`."""
    shared = (base.parent if "PYTEST_XDIST_WORKER" in os.environ else base) / f"shared_{name}"
    with FileLock(shared.with_suffix(".lock")):
        if not (returned := shared.with_suffix(".json")).exists():
            returned.write_text(json.dumps(make(shared)))
        return shutil.copytree(shared, base / name), Result(*json.loads(returned.read_text()))


def daily_sales(units, start=date(2024, 1, 1)):
    """The text of a sales file with one row a day."""
    return "date,units\n" + "".join(f"{start + timedelta(day)},{sold}\n" for day, sold in enumerate(units))


def fashcast(*arguments):
    """Runs the command in this process, which saves seconds of imports. A traceback fails the test."""
    with redirect_stdout(io.StringIO()) as out, redirect_stderr(io.StringIO()) as err:
        code = run([str(argument) for argument in arguments])
    return Result(code, out.getvalue(), err.getvalue())


def spawn(*arguments, **options):
    """Starts the installed command as a process of its own."""
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    return subprocess.Popen([COMMAND, *map(str, arguments)], **pipes | options)


def build(project):
    result = fashcast("build", "--project", project)
    assert result.code == 0, result.err
    return result


def build_error(project):
    """The message of a build that must fail."""
    result = fashcast("build", "--project", project)
    assert (result.code, result.out) == (1, ""), result
    return result.err.partition("Error: ")[2]


def run_models(project, *models):
    """Runs only these models and what they need. Read them with `query(..., work=True)`."""
    with Project(project).runner() as runner:
        return runner.run(models)


def query(project, sql, work=False):
    """Rows, as tuples, from the warehouse or the work database."""
    with Project(project).connect(work=work) as connection:
        return connection.execute(sql).fetchall()
