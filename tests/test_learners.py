import numpy as np
import pandas as pd
import pytest
from sklearn.base import clone

from fashcast_db.learners.boosting import BoostedDemand
from fashcast_db.learners.distribution import count_quantile, gamma_quantile
from fashcast_db.learners.encoding import Encoder
from fashcast_db.learners.expanding_ridge import expanding_coefficients


def simulate(scale, rows=6000):
    """Features, their true mean, and Poisson draws around it."""
    random = np.random.default_rng(0)
    features = pd.DataFrame(
        {
            "base": scale * random.lognormal(0, 0.5, rows),
            "promo": (random.random(rows) < 0.3).astype(float),
            "color": random.choice(["red", "blue", "green"], rows),
            "noise": np.where(random.random(rows) < 0.1, np.nan, random.normal(size=rows)),
        }
    )
    mean = features["base"] * (1 + features["promo"]) * np.where(features["color"] == "red", 1.5, 1)
    return features, mean.to_numpy(), random.poisson(mean).astype(float)


@pytest.fixture(scope="module", params=[0.3, 10_000], ids=["sparse", "large"])
def fitted(request):
    features, mean, actual = simulate(request.param)
    return BoostedDemand().fit(features, actual), features, mean, actual


def test_it_recovers_the_mean(fitted):
    model, features, mean, _ = fitted
    predicted = model.predict(features)
    assert predicted.sum() == pytest.approx(mean.sum(), rel=0.05)
    assert np.abs(predicted - mean).sum() / mean.sum() < 0.2 < np.abs(features["base"] - mean).sum() / mean.sum()


def test_a_stored_model_predicts_the_same_in_any_batch(fitted):
    model, features, _, _ = fitted
    stored, whole = BoostedDemand.from_json(model.to_json()), model.predict(features)
    for rows in [features, features[:0], features[7:8], features[features["color"] == "red"].iloc[::-1, ::-1]]:
        np.testing.assert_array_equal(stored.predict(rows), whole[rows.index])


def test_fitting_again_gives_the_same_model(fitted):
    model, features, _, actual = fitted
    assert clone(model).fit(features, actual).to_json() == model.to_json()


def test_unseen_values_get_a_finite_forecast(fitted):
    model, features, _, _ = fitted
    predicted = model.predict(features[:3].assign(color=["mauve", None, "red"], noise=np.inf, promo=np.nan))
    assert np.isfinite(predicted).all() and (predicted > 0).all()


def test_text_is_numbered_by_size_and_constant_columns_are_dropped():
    seen = pd.DataFrame({"color": ["red", "blue", "red"], "brand": "own", "rrp": 5.0})
    encoded = Encoder().fit(seen, np.array([1.0, 9.0, 2.0])).transform(seen.assign(color=["blue", "new", "red"]))
    np.testing.assert_array_equal(encoded, [[1], [np.nan], [0]])


@pytest.mark.parametrize("level", [0.1, 0.5, 0.9])
def test_quantiles_match_closed_forms(level):
    """A negative binomial of size 1 is geometric, and a gamma of shape 1 is exponential."""
    mean = np.array([0.05, 0.7, 3.0, 40.0])
    geometric = np.ceil(np.log(1 - level) / np.log(mean / (1 + mean))) - 1
    np.testing.assert_array_equal(count_quantile(level, mean, mean + mean**2), geometric)
    np.testing.assert_allclose(gamma_quantile(level, mean, mean**2), -mean * np.log(1 - level))


def test_two_nearly_equal_terms_do_not_take_huge_opposite_effects():
    random = np.random.default_rng(0)
    first, sliver = random.normal(size=2000), random.normal(0, 0.01, 2000)
    target = 0.2 * first + 5 * sliver + random.normal(0, 0.1, 2000)
    ones, time = np.ones(2000), np.zeros(2000, int)
    [effects] = expanding_coefficients(np.column_stack([first, first + sliver]), target, ones, ones, time, 1)
    assert effects.sum() == pytest.approx(0.2, abs=0.02) and np.abs(effects).max() < 0.25
