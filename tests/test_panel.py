import numpy as np
import pandas as pd
import pytest
from helpers import query, run_models
from shop import AS_OF, SERIES, periods, read, start_of, write_frames

WINDOWS = {
    "day": {"latest": 7, "short": 28, "medium": 56, "long": 112, "year": 364},
    "week": {"latest": 1, "short": 4, "medium": 8, "long": 16, "year": 52},
    "month": {"latest": 1, "short": 2, "medium": 3, "long": 6, "year": 12},
}


def test_windows_count_only_the_days_on_which_a_series_could_sell(shop, grain):
    windows = read(shop, "panel.windows where is_scored", work=True)
    assert set(zip(windows["sku"], windows["store"], strict=True)) >= SERIES.keys() - {("ended", "outlet")}
    for row in windows.to_dict("records"):
        past = periods(grain, row["sku"], row["store"])[: row["origin"]]
        for name, length in WINDOWS[grain].items():
            found = [row[f"{name}_units"], row[f"{name}_exposure"]]
            assert found == pytest.approx(list(past.tail(length).sum()), abs=1e-3), (name, row)


def test_exposure_is_the_share_of_a_period_that_is_open_and_on_sale(shop, grain):
    examples = read(shop, f"panel.examples where origin = '{AS_OF}'", work=True)
    assert examples.groupby(["sku", "store"]).ngroups == len(SERIES) - 1
    for (sku, store), rows in examples.groupby(["sku", "store"]):
        expected = periods(grain, sku, store)["share"][rows["date"]]
        assert list(rows["exposure"]) == pytest.approx(list(expected)), (sku, store)


def test_nothing_is_learned_from_periods_that_were_closed_missing_or_off_sale(shop, grain):
    training = read(shop, "learning.training join panel.examples using (series_id, example_number)", work=True)
    assert len(training) > 100
    for (sku, store), rows in training.groupby(["sku", "store"]):
        expected = periods(grain, sku, store).loc[rows["date"]]
        assert (expected["share"] > 0).all()
        assert list(rows["actual"]) == list(expected["units"])


@pytest.mark.parametrize(("grain", "days"), [("day", 1), ("week", 7), ("month", 30)])
def test_the_specific_plan_row_wins_and_a_promotion_holds_only_for_its_date(shop, grain, days):
    plan = read(shop, f"features.plan where origin = '{AS_OF}'", work=True)
    is_exempt = (plan["sku"] == "basic") & (plan["store"] == "south")
    is_promoted = (plan["date"] == start_of(["2024-04-02"], grain)[0]) & ~is_exempt
    assert list(plan["promo"]) == pytest.approx(list(is_promoted / days))


@pytest.mark.parametrize("grain", ["day"])
def test_a_price_holds_until_its_next_row(shop):
    prices = read(shop, f"features.price where origin = '{AS_OF}' and price is not null", work=True)
    assert prices.groupby(["sku", "store"])["price"].agg(list).to_dict() == {
        ("basic", "north"): [48] * 6,  # closed days need no price
        ("basic", "south"): [45] * 6 + [35] * 7,
    }


def test_gaps_and_sales_off_sale_are_noted(shop):
    notes = {kind: rest for kind, *rest in query(shop, "select kind, rows, message from meta.data_notes")}
    assert "from 2024-01-17 to 2024-01-30" in notes["gap"][1]
    assert "2024-02-20, sku early" in notes["sale_before_release"][1]
    assert notes["sale_on_closed_day"][0] == 1
    assert "no_sales_before_as_of" not in notes and "sale_after_end" not in notes


SIX_DAY_WEEKS = pd.bdate_range("2024-01-01", "2024-03-30", freq="C", weekmask="1111110")
# Daily but for twelve days, and then so seldom that twelve days would be nothing unusual.
FADING = [*pd.date_range("2023-01-01", "2023-02-28"), *pd.date_range("2023-03-13", "2023-12-31")]
FADING += [*pd.date_range("2024-01-09", "2024-07-01", freq="9D")]


@pytest.mark.parametrize(
    ("dates", "settings", "gaps"),
    [
        (SIX_DAY_WEEKS, "grain = 'week'", []),
        (SIX_DAY_WEEKS, "as_of = 2024-03-31", []),
        (SIX_DAY_WEEKS, "as_of = 2024-04-02", [("2024-03-31", "2024-04-02")]),
        (SIX_DAY_WEEKS[:-1], "as_of = 2024-03-30", [("2024-03-30", "2024-03-30")]),
        (pd.date_range("2024-01-01", periods=20, freq="15D"), "", []),
        (
            pd.date_range("2024-01-01", periods=40, freq="7D").delete([9, 10]),
            "grain = 'week'",
            [("2024-03-04", "2024-03-17")],
        ),
        (FADING, "horizon = 200", [("2023-03-01", "2023-03-12")]),
    ],
    ids=["sunday", "as_of on sunday", "late as_of", "missing saturday", "sparse", "weekly", "fading"],
)
def test_a_silence_is_a_gap_only_where_it_was_unusual(tmp_path, dates, settings, gaps):
    project = write_frames(tmp_path, settings, sales=pd.DataFrame({"date": dates, "units": 5}))
    run_models(project, "panel.gaps")
    assert query(project, "select first_day::text, last_day::text from panel.gaps", work=True) == gaps


def test_weekly_totals_and_their_plan_describe_whole_weeks(tmp_path):
    fridays = pd.date_range("2024-01-05", periods=10, freq="7D")
    project = write_frames(
        tmp_path,
        "grain = 'week'\nweek_start = 'sunday'\nhorizon = 2",
        sales=pd.DataFrame({"date": fridays[:8], "units": [7, 7, 7, 7, 7, 0, 7, 7]}),
        plan=pd.DataFrame({"date": fridays, "open": [1, 1, 0, 1, 1, 0, 1, 1, 0, 1], "origin": np.arange(10)}),
    )
    run_models(project, "panel.windows", "features.plan", "notes.off_sale")
    live = "where origin = '2024-02-24'"
    assert query(project, f"select medium_units, medium_exposure from panel.windows {live}", work=True) == [(49, 7)]
    ahead = f"select date::text, exposure, planned_origin from panel.examples natural join features.plan {live}"
    assert sorted(query(project, ahead, work=True)) == [("2024-02-25", 0, 8), ("2024-03-03", 1, 9)]
    assert query(project, "select kind, rows from notes.off_sale", work=True) == [("sale_on_closed_day", 1)]
