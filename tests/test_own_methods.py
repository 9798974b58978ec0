"""Methods as an analyst meets them: looked at before they are chosen, and written in a file."""

import shutil

import numpy as np
import pandas as pd
import pytest
from helpers import build, build_error, daily_sales, fashcast, query, run_models, write_project
from shop import assert_sound

from fashcast_db import Project

NOT_A_NUMBER = """
    import numpy as np
    from sklearn.linear_model import Ridge
    from fashcast_db.steps.regression import forecast_with

    class Diverged(Ridge):
        def predict(self, X):
            return np.full(len(X), np.nan)

    def model(ctx):
        return forecast_with(ctx, Diverged())
    """


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    return write_project(tmp_path_factory.mktemp("methods"), {"data/sales.csv": daily_sales([4] * 200)})


@pytest.mark.parametrize("method", ["linear", "elm_grey"])
def test_a_method_that_the_settings_leave_out_can_be_shown_and_previewed(project, method):
    write_project(project, settings="methods = ['moving_average']")
    assert "example_number" in fashcast("show", f"methods.{method}", "--project", project).out
    header, *rows = fashcast("preview", f"methods.{method}", "--format", "csv", "--project", project).out.splitlines()
    units = [float(row.split(",")[header.split(",").index("units")]) for row in rows]
    assert units == pytest.approx([4] * 20, rel=0.02)


def test_a_preview_of_a_method_without_its_extra_gives_the_install_command(tmp_path, monkeypatch):
    monkeypatch.setattr("fashcast_db.methods.find_spec", lambda _: None)
    result = fashcast("preview", "methods.xgboost", "--project", write_project(tmp_path))
    assert result.code == 1 and 'pip install "fashcast-db[xgboost]"' in result.err


@pytest.mark.parametrize("line", ["from fashcast_db.steps import regression", "import fashcast_db.steps.regression"])
def test_a_shared_step_brings_its_tables_however_it_is_imported(tmp_path, line):
    write_project(tmp_path, {"data/sales.csv": daily_sales([4]), "models/methods/mine.py": line})
    assert {"learning.training", "learning.to_predict"} <= set(Project(tmp_path).graph().inputs["methods.mine"])


def test_a_regressor_that_predicts_no_number_stops_the_build(project):
    write_project(project, {"models/methods/diverged.py": NOT_A_NUMBER}, "methods = ['diverged']")
    message = build_error(project)
    assert "diverged.py" in message and "Diverged predicts no finite number" in message


def test_a_method_with_no_number_is_not_credited_with_the_forecast(project):
    void = "select series_id, example_number, cast('nan' as double) as units from {{ ref('panel.examples') }}"
    run_models(write_project(project, {"models/methods/void.sql": void}, "methods = ['void']"), "forecast.demand")
    assert query(project, "select distinct method from forecast.demand", work=True) == [("seasonal_average",)]


@pytest.mark.parametrize("grain", ["day"])
def test_the_second_stage_keeps_closed_days_at_zero(shop, tmp_path, monkeypatch):
    """The batches are small, so that some lack an origin, as in a large chain."""
    monkeypatch.setattr("fashcast_db.runner.context.BATCH_ROWS", 100)
    settings = "horizon = 14\nmethods = ['moving_average', 'seasonal_average']\nstack_features = true"
    project = write_project(shutil.copytree(shop, tmp_path / "shop"), settings=settings)
    build(project)
    demand = assert_sound(project)
    shut = demand[(demand["store"] == "north") & (demand["date"] >= pd.Timestamp("2024-04-08"))]
    assert len(shut) and np.all(shut["units"] == 0)
