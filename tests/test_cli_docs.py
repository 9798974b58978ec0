"""The examples in the pages on commands, model files and methods."""

import re
import shlex
import shutil
from pathlib import Path

import pytest
from helpers import build, daily_sales, fashcast, query, run_models, write_project

DOCS = Path(__file__).parents[1] / "docs"


def test_the_example_commands_and_python(demo_project, tmp_path, monkeypatch):
    page = (DOCS / "commands.md").read_text()
    monkeypatch.chdir(shutil.copytree(demo_project, tmp_path / "demo").parent)
    Path("orders.csv").write_text("Order Date,Qty\n2025-03-13,2\n")
    results = [fashcast(*shlex.split(line)) for line in re.findall(r"^fashcast (.*)", page, re.MULTILINE)]
    assert {result.code for result in results} == {0}, results

    names = {}
    exec(re.search(r"```python\n(.*?)```", page, re.DOTALL)[1], names)
    [(total,)] = query(demo_project, "select sum(units) from forecast.total")
    assert names["by_store"]["units"].sum() == pytest.approx(total)


def test_the_example_method_joins_the_standard_preset(tmp_path):
    files = re.findall(r"`(\S+)`:\n\n```python\n(.*?)```", (DOCS / "methods.md").read_text(), re.DOTALL)
    write_project(tmp_path, [*files, ("data/sales.csv", daily_sales([3, 4, 5, 6, 7, 20, 9] * 40))])
    run_models(tmp_path, "evaluation.accuracy")
    errors = dict(query(tmp_path, "select method, wape from evaluation.accuracy where level = 'item'", work=True))
    assert errors["extra_trees"] < 0.1 < errors["moving_average"]


def test_the_example_models(short_project, tmp_path):
    files = re.findall(r"`(\S+)`:\n\n```\w+\n(.*?)```", (DOCS / "models.md").read_text(), re.DOTALL)
    project = write_project(shutil.copytree(short_project, tmp_path / "shop"), files)
    build(project)
    assert query(project, "select share from review.busy_shares") == [(pytest.approx(1 / 7),)] * 7
    assert query(project, "select sold, place, out_of from review.busy_ranks") == [(4, 4, 7)] * 7
