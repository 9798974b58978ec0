"""Choosing and combining methods, checked against pandas on the methods' own forecasts."""

import shutil
from functools import cache

import numpy as np
import pandas as pd
import pytest
from helpers import build, build_error, daily_sales, run_models, write_project
from shop import assert_sound, latest_origin, read, what_changed, write_frames
from sklearn.utils.estimator_checks import parametrize_with_checks

from fashcast_db.learners.stacking import Stack

BASELINES = ["seasonal_naive", "seasonal_average", "moving_average", "linear_trend"]
MEASURES = {
    "mse": lambda units, actual: (units - actual) ** 2,
    "wape": lambda units, actual: (units - actual).abs(),
    "mape": lambda units, actual: ((units - actual).abs() / actual).where(actual > 0),
    "log_mse": lambda units, actual: (np.log1p(units) - np.log1p(actual)) ** 2,
}
SKUS = pd.DataFrame({"sku": list("abcdefghi"), "category": ["weekly", "rising", "rare"] * 3})


def simulated_sales():
    """Each category suits another baseline."""
    random, day = np.random.default_rng(0), np.arange(36 * 7)
    means = {"weekly": np.where(day % 7 == 5, 90, 20), "rising": 10 + 2 * day, "rare": np.full(len(day), 0.4)}
    dates = pd.date_range("2024-01-01", periods=len(day))
    return pd.concat(
        pd.DataFrame({"date": dates, "sku": sku, "units": random.poisson(means[category])})
        for sku, category in SKUS.to_numpy()
    )


@pytest.fixture(scope="module")
def project_with(tmp_path_factory):
    """Gives one project new settings again and again, so that only the combining runs."""
    folder = write_frames(tmp_path_factory.mktemp("combining"), sales=simulated_sales(), products=SKUS)

    def changed(settings, methods=BASELINES):
        return write_project(folder, settings=f"horizon = 14\nmethods = {methods}\n{settings}")

    return changed


@pytest.fixture(scope="module")
def built_with(project_with):
    def built(settings, methods=BASELINES):
        build(project := project_with(settings, methods))
        return project

    return built


@pytest.fixture(scope="module")
def stacked(built_with, tmp_path_factory):
    """The project, built once for each form of the stack. Copy it before changing it."""
    return cache(lambda form: shutil.copytree(built_with(form), tmp_path_factory.mktemp("stacked") / "shop"))


def candidates(project):
    return read(
        project,
        """(select * from learning.candidates join panel.series using (series_id)
        join (select period, date from panel.calendar) using (period))""",
        work=True,
    )


def assert_forecast_is_weighted(project, segment="category"):
    weights = read(project, "evaluation.weights").pivot(index="segment", columns="method", values="weight").fillna(0)
    rows = candidates(project).merge(assert_sound(project).rename(columns={"as_of": "origin"}))
    own = weights.loc[rows[segment] if len(weights) > 1 else ["all"] * len(rows)]
    expected = (rows[weights.columns].to_numpy() * own.to_numpy()).sum(axis=1).clip(0)
    assert len(rows) == 14 * len(SKUS)
    np.testing.assert_allclose(rows["units"], expected, rtol=1e-5, atol=1e-6)
    return weights


@pytest.mark.parametrize("measure", MEASURES)
def test_best_takes_each_categorys_winner_on_earlier_folds(built_with, measure):
    project = built_with(f"combine = 'best'\nmeasure = '{measure}'")
    rows, origin = candidates(project).dropna(subset="actual"), latest_origin(project)

    def winners(known):
        errors = known[BASELINES].apply(MEASURES[measure], actual=known["actual"])
        return errors.groupby(known["category"]).sum().idxmin(axis=1)

    assert assert_forecast_is_weighted(project).idxmax(axis=1).equals(winners(rows))
    assert winners(rows)[["weekly", "rising"]].tolist() == ["seasonal_average", "linear_trend"]
    demand = read(project, "forecast.demand").merge(SKUS)
    assert demand["method"].tolist() == winners(rows)[demand["category"]].tolist()
    newest = rows[rows["origin"] == origin].merge(read(project, "evaluation.backtest").drop(columns="actual"))
    earlier = winners(rows[rows["date"] <= origin])
    expected = [row[earlier[row["category"]]] for _, row in newest.iterrows()]
    np.testing.assert_allclose(newest["units"], expected, rtol=1e-6)


@pytest.mark.parametrize(("by", "segments"), [("store", ["all"]), ("pattern", ["intermittent", "smooth"])])
def test_best_by_another_segment(project_with, by, segments):
    run_models(project := project_with(f"combine = 'best'\nbest_by = '{by}'"), "evaluation.weights")
    weights = read(project, "evaluation.weights", work=True)
    assert set(segments) <= set(weights["segment"]) <= {*segments, "erratic"} and (weights["weight"] == 1).all()


def test_a_plain_vote_is_the_mean(built_with):
    weights = assert_forecast_is_weighted(built_with("combine = 'vote'\nvote_weights = 'equal'"))
    assert weights.loc["all"].to_dict() == dict.fromkeys(BASELINES, 0.25)


def test_a_weighted_vote_favours_the_smaller_error(built_with):
    project = built_with("combine = 'vote'\nmeasure = 'mse'", ["seasonal_naive", "linear_trend"])
    weights = assert_forecast_is_weighted(project).loc["all"]
    errors = read(project, "evaluation.accuracy where level = 'item'").set_index("method")["mse"]
    assert weights.sum() == pytest.approx(1)
    assert weights.idxmax() == errors[["seasonal_naive", "linear_trend"]].idxmin()


def own_method(factor):
    return (
        f"select series_id, example_number, {factor} * units as units from {{{{ ref('baselines.seasonal_average') }}}}"
    )


def test_the_backtest_takes_the_stack_when_no_mean_of_the_methods_is_right(tmp_path):
    sales = simulated_sales().merge(SKUS).query("category == 'weekly'").drop(columns="category")
    write_frames(tmp_path, "horizon = 14\nmethods = ['low', 'lower']", sales=sales)
    write_project(tmp_path, {"models/methods/low.sql": own_method(0.6), "models/methods/lower.sql": own_method(0.5)})
    run_models(tmp_path, "evaluation.weights", "forecast.demand", "evaluation.accuracy")
    assert set(read(tmp_path, "evaluation.weights", work=True)["combination"]) == {"stack"}
    assert read(tmp_path, "forecast.demand", work=True)["units"].sum() == pytest.approx(3 * 2 * (90 + 6 * 20), rel=0.05)
    accuracy = read(tmp_path, "evaluation.accuracy where level = 'item'", work=True).set_index("method")
    assert {"low", "lower", "vote", "best", "stack"} <= set(accuracy.index) and accuracy["chosen"].sum() == 1
    assert accuracy.loc["stack", "wape"] < accuracy.loc["mixed", "wape"] < accuracy.loc["vote", "wape"]


@pytest.mark.parametrize("form", ["combine = 'stack'", "stack_features = true"])
def test_a_stack_beats_every_baseline_and_knows_only_earlier_folds(stacked, tmp_path, form):
    project = stacked(form)
    accuracy = read(project, "evaluation.accuracy where level = 'item'").set_index("method")
    assert accuracy.loc["stack", "chosen"] and accuracy["mse"].idxmin() == "stack"
    origin, sales = latest_origin(project), simulated_sales()
    other = shutil.copytree(project, tmp_path / "other")
    sales["units"] *= np.where(sales["date"] > origin, 3, 1)
    write_project(other, {"data/sales.csv": sales.to_csv(index=False)})
    run_models(other, "learning.features", "evaluation.backtest", "learning.distributions")
    assert what_changed(project, other, origin) == []


def test_the_stack_is_its_weights_and_the_second_form_is_more(stacked):
    assert_forecast_is_weighted(project := stacked("combine = 'stack'"))
    ridge = read(project, "forecast.demand")["units"]
    assert (read(stacked("stack_features = true"), "forecast.demand")["units"] - ridge).abs().mean() > 0.1


def test_the_stack_finds_planted_weights():
    random = np.random.default_rng(0)
    forecasts = random.gamma(4, 10, (5000, 3))
    actual = forecasts @ [0.7, 0, 0.5] + random.normal(size=5000)
    np.testing.assert_allclose(Stack().fit(forecasts, actual).coef_, [0.7, 0, 0.5], atol=0.01)


@parametrize_with_checks([Stack()])
def test_the_stack_is_a_scikit_learn_estimator(estimator, check):
    check(estimator)


@pytest.mark.parametrize("settings", ["preset = 'thorough'", "methods = ['knn', 'svr']\nstack_features = true"])
def test_with_too_little_history_no_learner_is_claimed(tmp_path, settings):
    result = build(write_project(tmp_path, {"data/sales.csv": daily_sales([4] * 10)}, f"horizon = 7\n{settings}"))
    demand = assert_sound(tmp_path)
    np.testing.assert_allclose(demand["units"], 4, rtol=0.02)
    assert {"knn", "svr", "lightgbm"}.isdisjoint(read(tmp_path, "evaluation.weights")["method"]), result.out


def test_an_unknown_method_lists_the_known_ones(tmp_path):
    write_project(tmp_path, {"models/methods/mine.sql": own_method(1)}, "methods = ['prophet']")
    message = build_error(tmp_path)
    assert all(word in message for word in ["line 1", "'prophet'", "mine", "elm_grey", "seasonal_naive", "chronos"])


def test_a_missing_extra_gives_the_install_command_before_anything_runs(tmp_path, monkeypatch):
    monkeypatch.setattr("fashcast_db.methods.find_spec", lambda _: None)
    write_project(tmp_path, {"data/sales.csv": daily_sales([4] * 10)}, "methods = ['ets', 'knn', 'xgboost']")
    message = build_error(tmp_path)
    assert "Not installed: ets, xgboost" in message and 'pip install "fashcast-db[statistics,xgboost]"' in message
    assert not (tmp_path / ".fashcast").exists()


@pytest.mark.parametrize("name", ["units", "order", "stack", "history", "lightgbm", "linear_trend"])
def test_a_method_cannot_take_the_name_of_a_column(tmp_path, name):
    write_project(tmp_path, {f"models/methods/{name}.sql": own_method(1)})
    assert f"Rename the file, as to my_{name}.sql" in build_error(tmp_path)


def monthly_sales(own_seasons):
    """Thirty months of 60 products: each with a season of its own, or all with no season and a level that wanders."""
    random, months = np.random.default_rng(0), pd.date_range("2022-01-01", periods=30, freq="MS")
    if own_seasons:
        logs = np.tile(random.normal(0, 0.8, (12, 60)), (3, 1))[:30] + random.normal(0, 0.05, (30, 60))
    else:
        logs = random.normal(0, 0.25, (30, 60)).cumsum(axis=0)
    units = pd.DataFrame(random.poisson(500 * np.exp(logs)), months.rename("date")).add_prefix("sku")
    return units.melt(ignore_index=False, var_name="sku", value_name="units").reset_index()


@pytest.mark.parametrize("own_seasons", [True, False])
def test_the_seasonal_average_gets_the_share_that_did_best_on_earlier_folds(tmp_path, own_seasons):
    settings = "grain = 'month'\nhorizon = 3\nmeasure = 'wape'\nmethods = ['lightgbm', 'seasonal_average']"
    run_models(write_frames(tmp_path, settings, sales=monthly_sales(own_seasons)), "learning.seasonal_shares")
    rows = candidates(tmp_path)
    shares = read(tmp_path, "learning.seasonal_shares", work=True).set_index("origin")["share"]
    assert sorted(shares.index) == sorted(rows["origin"].unique())[1:]
    for origin, share in shares.items():
        known = rows[rows["date"] <= origin]
        gap, miss = (known[name] - known["lightgbm"] for name in ("seasonal_average", "actual"))
        errors = {tried: (tried * gap - miss).abs().sum() for tried in [0, 0.25, 0.5, 1]}
        assert share == (min([0, 0.25, 0.5], key=errors.get) if errors[1] <= 1.25 * errors[0] else 0)
    assert (shares > 0).all() == own_seasons
