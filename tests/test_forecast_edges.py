"""The least data and the oddest settings that must still give a forecast."""

import numpy as np
import pandas as pd
import pytest
from helpers import build, daily_sales, query, write_project
from shop import FREQUENCY, GRAINS, assert_sound, read, write_frames

WEEK = [3, 4, 5, 6, 7, 12, 1]


def forecast_of(folder, units, settings, **sound):
    build(write_project(folder, {"data/sales.csv": daily_sales(units)}, settings))
    return assert_sound(folder, **sound)


def test_one_day_of_dates_and_units_is_enough(tmp_path):
    demand = forecast_of(tmp_path, [5], "horizon = 1")
    assert demand[["sku", "store", "date", "units", "method"]].to_numpy().tolist() == [
        ["all", "all", pd.Timestamp("2024-01-02"), 5, "moving_average"]
    ]
    assert demand["revenue"].isna().all()
    assert read(tmp_path, "evaluation.backtest").empty and read(tmp_path, "evaluation.accuracy").empty


def test_short_history_is_forecast_by_a_baseline_that_is_named(short_project):
    assert query(short_project, "select distinct method, units from forecast.demand") == [("moving_average", 4)]


def test_sales_that_are_all_zero_forecast_nothing(tmp_path):
    demand = forecast_of(tmp_path, [0] * 200, "")
    assert demand["units"].max() < 1e-3 and demand["p90"].max() == 0


def test_a_horizon_of_over_a_year_with_other_quantiles(tmp_path):
    names = ["p2_5", "p50", "p97_5"]
    demand = forecast_of(tmp_path, WEEK * 60, "horizon = 400\nquantiles = [0.975, 0.025, 0.5]", quantiles=names)
    assert list(demand.filter(regex=r"^p\d")) == names
    assert list(demand["units"]) == pytest.approx((WEEK * 58)[:400], rel=0.15, abs=0.25)
    assert (demand["units"] / (WEEK * 58)[:400] - 1).abs().mean() < 0.03


def test_a_single_method_and_a_single_quantile(tmp_path):
    settings = "horizon = 9\nmethods = ['seasonal_naive']\nquantiles = [0.9]"
    demand = forecast_of(tmp_path, [9] * 70 + WEEK, settings, quantiles=["p90"])
    assert list(demand["units"]) == (WEEK * 2)[:9]
    assert query(tmp_path, "select method, weight from evaluation.weights") == [("seasonal_naive", 1)]
    assert query(tmp_path, "select distinct method, coverage from evaluation.accuracy where chosen") == [
        ("seasonal_naive", None)
    ]


def test_the_backtest_chooses_among_the_methods_asked_for(tmp_path):
    demand = forecast_of(tmp_path, range(100, 1100, 5), "horizon = 7\nmethods = ['moving_average', 'linear_trend']")
    assert set(demand["method"]) == {"linear_trend"}
    assert list(demand["units"]) == pytest.approx(range(1100, 1135, 5))


def test_lightgbm_alone_is_not_blended(tmp_path):
    demand = forecast_of(tmp_path, range(100, 1100, 5), "methods = ['lightgbm']")
    assert set(demand["method"]) == {"lightgbm"}


@pytest.mark.parametrize("seed", range(3))
def test_any_chain_gets_a_sound_forecast(tmp_path, seed):
    """Period totals of any size and sparseness, with returns, that start and stop at random."""
    random, grain = np.random.default_rng(seed), GRAINS[seed % 3]
    dates = pd.period_range("2020-01-06", periods=random.integers(5, 90), freq=FREQUENCY[grain]).start_time
    frames = [pd.DataFrame({"date": dates, "sku": "steady", "store": "0", "units": 1})]
    for number in range(20):
        own = dates[slice(*np.sort(random.choice(len(dates) + 1, 2, replace=False)))]
        units = (random.normal(1, 1, len(own)) * 10.0 ** random.integers(-2, 8)).round(2)
        lines = pd.DataFrame({"date": own, "sku": f"s{number // 2}", "store": str(number % 2), "units": units})
        frames.append(lines.sample(frac=random.uniform(0.1, 1), random_state=seed))
    sales, horizon = pd.concat(frames), random.integers(1, 30)
    build(write_frames(tmp_path, f"grain = '{grain}'\nhorizon = {horizon}", sales=sales))
    demand = assert_sound(tmp_path)
    assert demand.groupby(["sku", "store"]).size().to_dict() == dict.fromkeys(
        sales.groupby(["sku", "store"]).groups, horizon
    )
    assert demand["units"].max() < 100 * sales["units"].max()
