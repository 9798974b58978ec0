import re
import shutil

import pytest
from helpers import build, build_error, query, run_models, write_project

from fashcast_db import Project
from fashcast_db.pipeline import BUILT_IN_MODELS

LEAST = 'memory_limit = "1GB"\n'
# Half a gigabyte of distinct text, which DuckDB can group on disk but not hold as one value.
WORDS = "select repeat(md5(range::varchar), 8) as word from range(2000000)"


@pytest.mark.parametrize("grain", ["day"])
def test_the_least_memory_gives_the_same_forecast_and_reruns_nothing(shop, tmp_path):
    project = shutil.copytree(shop, tmp_path / "shop")
    build(project)
    write_project(project, settings=LEAST + (project / "fashcast.toml").read_text())
    assert Project(project).build().ran == ()
    shutil.rmtree(project / ".fashcast")
    build(project)
    forecast = "from forecast.demand order by sku, store, date"
    assert query(project, forecast) == query(shop, forecast)


def test_models_that_do_not_fit_side_by_side_take_turns(bare_project):
    fits_alone = f"select len(list(word)) as words from ({WORDS} limit 300000)"
    write_project(bare_project, {f"models/own/{name}.sql": fits_alone for name in "abc"}, LEAST)
    records = run_models(bare_project, "own.a", "own.b", "own.c")
    assert [record.rows for record in records.values()] == [1, 1, 1]


def test_what_does_not_fit_is_spilled(bare_project):
    write_project(bare_project, {"models/own/words.sql": f"select count(distinct word) as words from ({WORDS})"}, LEAST)
    run_models(bare_project, "own.words")
    assert query(bare_project, "from own.words", work=True) == [(2_000_000,)]


def test_what_cannot_be_spilled_names_the_model_and_the_setting(bare_project):
    write_project(bare_project, {"models/own/words.sql": f"select list(word) as words from ({WORDS})"}, LEAST)
    message = build_error(bare_project)
    assert "words.sql" in message
    assert 'with memory_limit at 1GB. Raise it in fashcast.toml, as in memory_limit = "2GB"' in message


@pytest.mark.parametrize("grain", ["day"])
def test_fitting_and_predicting_in_parts_gives_the_same_forecast(shop, tmp_path):
    project = shutil.copytree(shop, tmp_path / "shop")
    parts = (BUILT_IN_MODELS / "learning" / "parts.sql").read_text()
    write_project(project, {"models/learning/parts.sql": re.sub(r"examples_each = \d+", "examples_each = 60", parts)})
    run_models(project, "learning.lightgbm")
    assert query(project, "select count(distinct last_sku) > 1 from learning.parts", work=True) == [(True,)]
    forecasts = "from learning.lightgbm order by all"
    assert query(project, forecasts, work=True) == query(shop, forecasts, work=True) != []
