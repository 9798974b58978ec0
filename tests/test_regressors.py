"""What every regressor must do, from the estimator up to the command."""

import runpy
from itertools import islice

import numpy as np
import pandas as pd
import pytest
from helpers import build, daily_sales, query, write_project
from sklearn.base import clone
from sklearn.ensemble import BaggingRegressor, ExtraTreesRegressor
from sklearn.linear_model import HuberRegressor, LinearRegression, PoissonRegressor, Ridge
from sklearn.neighbors import KNeighborsRegressor
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.tree import DecisionTreeRegressor
from sklearn.utils.estimator_checks import check_estimator
from test_learners import simulate
from threadpoolctl import threadpool_limits

from fashcast_db.errors import FashcastError
from fashcast_db.learners.boosting import BoostedDemand
from fashcast_db.learners.by_store import STORE, DemandByStore
from fashcast_db.learners.elm import ExtremeLearningMachine
from fashcast_db.learners.neighbours import Neighbours
from fashcast_db.learners.network import Network
from fashcast_db.learners.regression import RegressedDemand
from fashcast_db.learners.sampling import drawn_by_weight, weighted_sample
from fashcast_db.learners.search import Trial, best_point, points_of, search
from fashcast_db.methods import REGRESSORS
from fashcast_db.pipeline import BUILT_IN_MODELS
from fashcast_db.settings import Settings
from fashcast_db.steps import regression

USERS_OWN = {
    "unseeded": ExtraTreesRegressor(10, min_samples_leaf=50),
    "pipeline": make_pipeline(StandardScaler(), LinearRegression()),
    "without_weights": make_pipeline(StandardScaler(), BaggingRegressor(KNeighborsRegressor(100), 2)),
}


class Defaults:
    def var(self, name):
        return Settings().variables()[name]


def method(name):
    """The learner and the grid that a built-in method's file asks for."""
    if name == "lightgbm":
        return BoostedDemand(), runpy.run_path(BUILT_IN_MODELS / "learning" / "fitted.py")["GRID"]
    if name in USERS_OWN:
        return RegressedDemand(USERS_OWN[name]), {}
    asked = []
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(regression, "fit_each_origin", lambda _, *learner_and_grid: asked.extend(learner_and_grid) or {})
        patch.setattr(regression, "predict_each_origin", lambda *_: None)
        runpy.run_path(BUILT_IN_MODELS / "methods" / f"{name}.py")["model"](Defaults())
    return asked[:2]


def wape(forecast, mean):
    return np.abs(forecast - mean).sum() / mean.sum()


@pytest.fixture(scope="module", autouse=True)
def one_thread():
    with threadpool_limits(1):
        yield


@pytest.fixture(scope="module", params=["lightgbm", *REGRESSORS, *USERS_OWN])
def name(request):
    return request.param


@pytest.fixture(scope="module")
def learner(name):
    return method(name)[0]


@pytest.fixture(scope="module")
def fitted(learner):
    features, mean, actual = simulate(100, rows=3000)
    return clone(learner).fit(features, actual), features, mean, actual


def test_it_learns_an_effect_that_the_start_lacks(fitted):
    """Red sells half as much again. A start that is blind to colour misses by 19%."""
    model, features, mean, _ = fitted
    assert wape(model.predict(features), mean) < 0.08


def test_sparse_counts_keep_their_mean(learner):
    features, _, actual = simulate(0.05, rows=4000)
    assert clone(learner).fit(features, actual).predict(features).sum() == pytest.approx(actual.sum(), rel=0.05)


def test_a_few_huge_sales_do_not_move_it(learner, fitted):
    _, features, mean, actual = fitted
    spiked = np.where(np.arange(len(actual)) % 300 == 0, 30 * actual, actual)
    assert spiked.sum() > 1.07 * actual.sum()
    assert clone(learner).fit(features, spiked).predict(features).sum() == pytest.approx(mean.sum(), rel=0.025)


def test_fitting_again_forecasts_the_same_in_any_batch(fitted):
    model, features, _, actual = fitted
    again, whole = clone(model).fit(features, actual), model.predict(features)
    for rows in [features, features[:0], features[7:8], features[features["color"] == "red"].iloc[::-1, ::-1]]:
        np.testing.assert_allclose(again.predict(rows), whole[rows.index], rtol=1e-4)


def test_wild_values_get_a_forecast_near_the_base(fitted):
    model, features, _, _ = fitted
    wild = features[:4].assign(color=["mauve", None, "red", "red"], noise=[np.inf, 1e30, -1e30, np.nan], promo=np.nan)
    multiples = model.predict(wild) / wild["base"]
    assert multiples.between(0.3, 5).all()
    assert (model.predict(wild.assign(base=0.0)) == 0).all()


@pytest.mark.parametrize("units", [0, 4])
def test_sales_that_never_vary_are_forecast_as_they_are(learner, units):
    features = pd.DataFrame({"base": np.full(150, units or 0.01), "color": "red", "empty": np.nan})
    assert clone(learner).fit(features, np.full(150, units)).predict(features) == pytest.approx(units, abs=0.01)


@pytest.mark.parametrize("name", ["lightgbm", *REGRESSORS])
def test_the_farthest_points_of_each_grid_can_be_fitted(name):
    (learner, grid), (features, _, actual) = method(name), simulate(100, rows=300)
    for point in list(points_of(grid, learner.get_params()))[1:3]:
        assert np.isfinite(clone(learner).set_params(**point).fit(features, actual).predict(features)).all()


@pytest.mark.parametrize(
    "estimator",
    [
        ExtremeLearningMachine(),
        Network(),
        Neighbours(),
        RegressedDemand(Ridge()),
        DemandByStore(Ridge(), stores="each"),
        BoostedDemand(),
    ],
    ids=lambda estimator: type(estimator).__name__,
)
def test_our_estimators_pass_the_checks_of_scikit_learn(estimator):
    """A learner of demand weighs rows against each other, and judges its evidence by their number."""
    is_relative = isinstance(estimator, RegressedDemand)
    excused = {"check_sample_weight_equivalence_on_dense_data": "weights are not repetitions"} if is_relative else {}
    check_estimator(estimator, expected_failed_checks=excused, on_skip=None)


@pytest.mark.parametrize("name", ["lightgbm", "linear", "knn"])
def test_rows_count_by_their_weights(name):
    features = pd.DataFrame({"base": np.full(300, 10.0)})
    model = method(name)[0].fit(features, np.resize([8, 12, 1000], 300), np.resize([1, 3, 0], 300))
    assert model.predict(features) == pytest.approx(11, rel=0.001)


def test_the_learning_machine_is_steadier_for_more_seeds():
    inputs = np.random.default_rng(0).normal(size=(300, 5))
    target = np.sin(2 * inputs[:, 0]) + inputs[:, 1] * inputs[:, 2]

    def spread(seeds):
        machines = [ExtremeLearningMachine(16, seeds, random_state=state) for state in range(8)]
        return np.std([machine.fit(inputs, target).predict(inputs) for machine in machines], axis=0).mean()

    assert spread(16) < 0.4 * spread(1)


def test_the_network_leaves_out_outliers():
    inputs = np.random.default_rng(0).random((2000, 2))
    spiked = np.where(np.arange(2000) < 5, 1000, inputs[:, 0])
    assert np.abs(Network().fit(inputs, spiked).predict(inputs) - inputs[:, 0]).mean() < 0.03


@pytest.mark.parametrize(
    ("stores", "expected"),
    [
        ("general", [[100, 100], [100, 100]]),
        ("indicators", [[110, 110], [90, 90]]),
        ("each", [[100, 120], [100, 80]]),
    ],
)
def test_stores_are_told_apart_as_asked(stores, expected):
    """Heat lifts one store as much as it lowers the other. A store with few rows and a new one get the mean."""
    cases = pd.DataFrame({STORE: ["coast", "coast", "city", "city"], "heat": [10.0, 30.0] * 2, "base": 100.0})
    features = pd.concat([cases] * 100 + [cases.assign(**{STORE: "kiosk"})], ignore_index=True)
    model = DemandByStore(LinearRegression(), stores=stores).fit(features, np.resize([100, 120, 100, 80], 404))
    assert model.predict(cases) == pytest.approx(np.ravel(expected), abs=0.5)
    assert model.predict(cases.assign(**{STORE: ["kiosk", "kiosk", "new", None]})) == pytest.approx(100, abs=0.5)


def test_a_regressor_may_insist_on_a_target_that_is_not_negative():
    features, mean, actual = simulate(100)
    assert wape(RegressedDemand(PoissonRegressor(alpha=0.001)).fit(features, actual).predict(features), mean) < 0.08


def test_a_regressor_that_aims_at_the_median_is_centred_on_the_mean():
    features, _, actual = simulate(0.3)
    forecast = RegressedDemand(HuberRegressor(max_iter=500)).fit(features, actual).predict(features)
    assert forecast.sum() == pytest.approx(actual.sum(), rel=0.02)


@pytest.mark.parametrize("seed", range(3))
def test_a_bounded_sample_keeps_the_weighted_mean(seed):
    weight = np.random.default_rng(seed).lognormal(0, 2, 20_000)
    values, (rows, shares) = np.log(weight), weighted_sample(weight, 2000)
    assert 1990 < len(set(rows)) == len(rows) <= 2000
    assert np.average(values[rows], weights=shares) == pytest.approx(np.average(values, weights=weight), abs=0.1)
    assert values[drawn_by_weight(weight, 2000)].mean() == pytest.approx(np.average(values, weights=weight), abs=0.1)


def test_the_grid_starts_at_the_defaults_and_goes_to_its_far_corners():
    points = list(points_of({"depth": [1, 2, 3], "rate": [1, 2, 3]}, {"depth": 1, "rate": 1}))
    assert points[:3] == [{}, {"depth": 3, "rate": 3}, {"depth": 2, "rate": 2}]
    assert len(points) == len(set(map(str, points))) == 9
    assert list(points_of({"depth": [5]}, {"depth": None})) == [{}, {"depth": 5}]


@pytest.mark.parametrize(("deadline", "tried"), [(0, 0), (5, 1), (10, 3), (1000, 6)])
def test_the_search_starts_no_trial_that_would_pass_its_deadline(deadline, tried):
    spent = []
    points = points_of({"depth": range(6)}, {"depth": 0})
    assert len(search(points, lambda _: spent.append(3) or {}, deadline, clock=lambda: sum(spent))) == tried


def test_an_origin_chooses_only_by_the_errors_known_then():
    trials = [
        Trial({}, dict.fromkeys(range(1, 41), 10)),
        Trial({"good": "early"}, {period: 9 if period <= 10 else 11 for period in range(1, 41)}),
        Trial({"good": "late"}, {period: 10 if period <= 10 else 5 for period in range(1, 41)}),
    ]
    assert [best_point(trials, last) for last in (0, 10, 40)] == [{}, {"good": "early"}, {"good": "late"}]


def test_luck_seldom_displaces_the_defaults():
    searches = np.random.default_rng(0).normal(10, 2, (200, 10, 26))
    chosen = [
        best_point([Trial({"number": number}, dict(enumerate(own))) for number, own in enumerate(errors)], 26)
        for errors in searches
    ]
    assert sum(point != {"number": 0} for point in chosen) < 200 * 0.08


def own_method(folder, arguments, settings=""):
    """A project in which one kind of display in three lifts sales by half, and the true mean of its forecast."""
    random = np.random.default_rng(0)
    days = pd.date_range("2024-01-01", periods=400 + 28)
    kinds = random.choice(["a", "b", "c"], len(days))
    units = random.poisson(np.where(kinds == "b", 300, 200))
    rows = ", ".join(f"(date '{day.date()}', '{kind}')" for day, kind in zip(days, kinds, strict=True))
    files = {
        "data/sales.csv": daily_sales(units[:400]),
        "models/features/display.sql": f"-- grain: date\nselect * from (values {rows}) as displays (date, kind)",
        "models/methods/mine.py": f"""
            from sklearn.tree import DecisionTreeRegressor
            from fashcast_db.steps.regression import forecast_with

            def model(ctx):
                return forecast_with(ctx, {arguments})
            """,
    }
    return write_project(folder, files, f'methods = ["mine"]\n{settings}'), np.where(kinds == "b", 300, 200)[400:]


def test_a_users_regressor_is_tuned_and_forecasts(tmp_path, monkeypatch):
    """By default this tree can never split, so only the planted setting finds the display that sells."""
    # LightGBM is tuned too, and its grid is large.
    monkeypatch.setattr("fashcast_db.steps.fitting.points_of", lambda *arguments: islice(points_of(*arguments), 3))
    tree = 'DecisionTreeRegressor(max_depth=3, min_samples_leaf=10**6), grid={"min_samples_leaf": [20]}'
    project, mean = own_method(tmp_path, tree, "tuning_seconds = 600")
    assert "DecisionTreeRegressor: tried 2 of its settings, and chose min_samples_leaf=20." in build(project).err
    assert wape(np.ravel(query(project, "select units from forecast.demand order by date")), mean) < 0.08
    [(oldest,), *_, (newest,)] = query(
        project,
        "select corr(mine, actual) from learning.candidates where actual > 0 group by origin order by origin",
        work=True,
    )
    assert oldest < 0.5 < 0.8 < newest


@pytest.mark.parametrize(
    ("regressor", "grid", "advice"),
    [
        (DecisionTreeRegressor(), {"max_dept": [2]}, "Did you mean max_depth"),
        (DecisionTreeRegressor(), {"max_depth": 2}, "a list of values for max_depth"),
        (DecisionTreeRegressor, None, "needs a scikit-learn regressor"),
    ],
)
def test_a_slip_in_a_users_method_is_named_before_any_fitting(regressor, grid, advice):
    with pytest.raises(FashcastError, match=advice):
        regression.forecast_with(Defaults(), regressor, grid)
