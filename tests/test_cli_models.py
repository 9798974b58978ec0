"""show, edit and preview."""

import json
import shutil

import pytest
from helpers import fashcast, write_project

from fashcast_db.pipeline import BUILT_IN_MODELS


@pytest.fixture
def project(short_project, tmp_path, monkeypatch):
    """With the cache of a build, but nothing published."""
    monkeypatch.chdir(shutil.copytree(short_project, tmp_path / "shop"))
    (tmp_path / "shop/warehouse.duckdb").unlink()
    yield tmp_path / "shop"
    assert not (tmp_path / "shop/warehouse.duckdb").exists()


def statuses():
    return {row["name"]: row["status"] for row in json.loads(fashcast("show", "--format", "json").out)}


def test_show_gives_lineage_columns_and_rendered_sql(project):
    text = """
        -- grain: date
        -- column x: The horizon.
        select date, {{ horizon }} as x from {{ ref('staging.sales') }}
    """
    write_project(project, {"models/features/mine.sql": text})
    result = fashcast("show", "models/features/mine.sql")
    assert result.err == "[1/1] features.mine\n"
    for line in ["Status:  yours", "Reads:   staging.sales", "select date, 7 as x from staging.sales"]:
        assert line in result.out.splitlines()
    assert "Read by: learning.features" in result.out
    assert "x       INTEGER  The horizon." in result.out
    assert "def model" in fashcast("show", "learning.fitted").out


def test_edit_copies_once_and_show_says_when_the_built_in_has_changed(project, tmp_path, monkeypatch):
    built_in = shutil.copytree(BUILT_IN_MODELS, tmp_path / "built_in")
    for module in ("pipeline", "workbench.copies"):
        monkeypatch.setattr(f"fashcast_db.{module}.BUILT_IN_MODELS", built_in)
    copy, original = project / "models/features/store.sql", built_in / "features/store.sql"
    assert statuses()["features.store"] == "built-in"
    assert fashcast("edit", "features.store").out == f"{copy}\n"
    assert copy.read_bytes() == original.read_bytes()

    mine = "-- grain: store\nselect 'all' as store, 5 as floors"
    copy.write_text(mine)
    assert fashcast("edit", "features.store").code == 1
    assert copy.read_text() == mine
    assert fashcast("preview", "features.store", "--format", "csv").out == "store,floors\nall,5\n"
    assert statuses()["features.store"] == "edited"

    original.write_text(original.read_text() + "-- A later release.\n")
    shown = fashcast("show", "features.store").out
    assert "the built-in has changed since" in shown
    assert "+-- A later release." in shown


def test_preview_orders_by_the_grain_and_limits(project):
    write_project(
        project, {"models/mine/it.sql": "-- grain: id\nselect -range as x, range as id from range(29, -1, -1)"}
    )
    for options, count in [([], 20), (["--limit", 2], 2), (["--limit", 0], 30)]:
        rows = json.loads(fashcast("preview", "mine.it", "--format", "json", *options).out)
        assert [row["id"] for row in rows] == list(range(count))
    assert fashcast("preview", "mine.it", "--limit", -1).code == 2


def test_a_view_that_fails_when_read_is_explained(project):
    write_project(
        project, {"models/mine/it.sql": "-- materialized: view\nselect sku::int from {{ ref('staging.sales') }}"}
    )
    result = fashcast("preview", "mine.it")
    assert (result.code, result.out) == (1, "")
    assert "it.sql: Conversion Error" in result.err


@pytest.mark.parametrize("command", ["show", "edit", "preview"])
def test_an_unknown_model_or_project(project, tmp_path, command):
    result = fashcast(command, "features.prise")
    assert (result.code, result.out) == (1, "")
    assert "Did you mean features.price?" in result.err
    assert fashcast(command, "features.price", "--project", tmp_path / "nowhere").code == 1
    assert not (tmp_path / "nowhere").exists()
