"""The calendar, a product's life and its demand pattern, against pandas and the standard library."""

import numpy as np
import pandas as pd
import pytest
from helpers import daily_sales, query, run_models, write_project
from shop import AS_OF, PRODUCTS, periods, read, write_frames, write_shop


@pytest.fixture(scope="module", params=["day", "week"])
def chain(request, tmp_path_factory):
    folder = write_shop(tmp_path_factory.mktemp("chain"), request.param)
    run_models(folder, "features.life", "features.calendar", "analysis.demand_patterns")
    return folder, request.param


def test_life(chain):
    folder, grain = chain
    life = read(folder, "features.life", work=True)
    products = PRODUCTS.set_index("sku")
    day = life["date"] + pd.Timedelta(days=3 * (grain == "week"))
    first_lines = {"returns": "2023-11-07", "zeros": "2023-11-07", "once": "2023-10-11", "yesterday": "2024-03-31"}
    born = pd.to_datetime(life["sku"].map(products["release_date"].dropna().to_dict() | first_lines))
    age = (day - born).dt.days.clip(lower=0)
    assert age.notna().any() and age.isna().any()
    np.testing.assert_allclose(life["age"].astype(float), age)
    np.testing.assert_allclose(life["newness"], (0.5 ** (age / 28)).where(age <= 182, 0))
    to_end = (pd.to_datetime(life["sku"].map(products["end_date"])) - day).dt.days
    np.testing.assert_allclose(life["days_to_end"], to_end.clip(0, 182).fillna(182))


def test_calendar(chain):
    folder, grain = chain
    for row in read(folder, "features.calendar", work=True).itertuples():
        assert (row.day_of_month, row.month, row.week) == (row.date.day, row.date.month, row.date.isocalendar().week)
        if grain == "day":
            assert (row.weekday, row.weekend) == (row.date.weekday(), row.date.day_name() in ("Saturday", "Sunday"))


def test_a_short_history_has_no_place_in_the_year(tmp_path):
    run_models(write_project(tmp_path, {"data/sales.csv": daily_sales([1] * 300)}), "features.calendar")
    assert set(read(tmp_path, "features.calendar", work=True)) == {"date", "weekday", "weekend", "day_of_month"}


def test_demand_is_measured_over_available_periods(chain):
    folder, grain = chain
    patterns = read(folder, "analysis.demand_patterns", work=True)
    assert len(patterns) == 13
    for row in patterns.itertuples():
        units = periods(grain, row.sku, row.store).loc[:AS_OF].query("share > 0")["units"]
        sold = units[units > 0]
        assert (row.periods, row.selling_periods, row.pattern == "unsold") == (len(units), len(sold), sold.empty)
        if len(sold):
            expected = (len(units) / len(sold), sold.var(ddof=0) / sold.mean() ** 2)
            assert (row.mean_interval, row.squared_variation) == pytest.approx(expected, abs=1e-6)


def test_the_four_patterns(tmp_path):
    cycles = {"smooth": [5, 6, 5, 4], "erratic": [1, 9, 1, 9], "intermittent": [5, 5, 5, 0], "lumpy": [1, 0, 9, 0]}
    sales = pd.DataFrame({sku: units * 5 for sku, units in cycles.items()}, pd.date_range("2024-01-01", periods=20))
    sales = sales.reset_index(names="date").melt("date", var_name="sku", value_name="units")
    run_models(write_frames(tmp_path, sales=sales), "analysis.demand_patterns")
    found = query(tmp_path, "select sku, pattern from analysis.demand_patterns", work=True)
    assert dict(found) == {name: name for name in cycles}
