"""The README's commands, and the example queries."""

import re
import shlex
import shutil
from pathlib import Path

import pytest
from helpers import fashcast, query

ROOT = Path(__file__).parents[1]
ORDERS = "Order Date,Article,Qty\n" + "".join(f"2025-03-{day},SCARF,3\n" for day in range(10, 20))


def test_the_readme_commands_run(demo_project, tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(demo_project, tmp_path / "demo").parent)
    Path("orders.csv").write_text(ORDERS)
    commands = re.findall(r"^uv run fashcast (.*)", (ROOT / "README.md").read_text(), re.MULTILINE)
    results = [fashcast(*shlex.split(command, comments=True)) for command in commands]
    assert {result.code for result in results} == {0}, results


def test_the_readme_lists_every_page():
    linked = set(re.findall(r"\]\((docs/\w+\.md)\)", (ROOT / "README.md").read_text()))
    assert linked == {f"docs/{page.name}" for page in (ROOT / "docs").glob("*.md")}


@pytest.mark.parametrize("path", sorted((ROOT / "sql" / "examples").glob("*.sql")), ids=lambda path: path.stem)
def test_an_example_query_answers(demo_project, path):
    rows = query(demo_project, path.read_text())
    assert any(None not in row for row in rows)
