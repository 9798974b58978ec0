"""A planner's corrections, checked against the forecast without them."""

import shutil

import numpy as np
import pytest
from helpers import build, build_error, query, run_models, write_project
from shop import KEYS, assert_sound, built_shop, read

HEADER = "date,sku,store,category,factor,units,reason\n"


@pytest.fixture(scope="module")
def plain(tmp_path_factory):
    return built_shop(tmp_path_factory.getbasetemp(), "day")


@pytest.fixture(scope="module")
def project(plain, tmp_path_factory):
    return shutil.copytree(plain, tmp_path_factory.mktemp("overridden") / "shop")


def with_overrides(project, rows):
    return write_project(project, {"data/overrides.csv": HEADER + "\n".join(rows)})


def test_overrides_flow_into_every_table_without_training_again(plain, project):
    rows = [
        "2024-04-02,basic,south,,2,,=fair",
        "2024-04-02,,,bottoms,0.5,,cold",
        "2024-04-03,basic,,,,100,order",
        "2024-04-04,,,,,300,budget",
        "2024-04-04,basic,north,bottoms,,120,window",
        "2024-04-07,basic,north,,0,,",
        "2024-03-20,gone,,,3,,over",
    ]
    build(with_overrides(project, rows))
    before, after = read(plain, "forecast.demand").set_index(KEYS), assert_sound(project).set_index(KEYS)
    model = before["units"]
    sku, store, date = (model.index.get_level_values(key) for key in KEYS)
    expected = model.copy()
    expected[(date == "2024-04-02") & sku.isin(["basic", "o'neill; --"])] *= 0.5
    expected["basic", "south", "2024-04-02"] *= 4
    window = (sku == "basic") & (store == "north")
    for members, total in [((date == "2024-04-03") & (sku == "basic"), 100), ((date == "2024-04-04") & ~window, 180)]:
        expected[members] *= total / model[members].sum()
    expected["basic", "north", "2024-04-04"], expected["basic", "north", "2024-04-07"] = 120, 0
    np.testing.assert_allclose(after["units"], expected, rtol=1e-6)
    np.testing.assert_allclose(after["model_units"], model, rtol=1e-6)

    reasons = after["override_reason"]
    assert reasons["basic", :, "2024-04-02"].tolist() == ["cold", "=fair"]
    assert reasons["basic", "north", "2024-04-07"] == "" and reasons[date == "2024-04-05"].isna().all()
    assert (
        50
        < after.loc[("basic", "north", "2024-04-04"), "p10"]
        < 120
        < after.loc[("basic", "north", "2024-04-04"), "p90"]
    )
    assert after.loc[("basic", "north", "2024-04-04"), "revenue"] == pytest.approx(120 * 48)
    total = read(project, "forecast.total").set_index("date").loc["2024-04-04"]
    assert total[["units", "model_units"]].tolist() == pytest.approx([300, model[date == "2024-04-04"].sum()])
    assert read(project, "evaluation.backtest").equals(read(plain, "evaluation.backtest"))
    trained = "select status from meta.models where name in ('learning.fitted', 'launches.estimates')"
    assert query(project, trained) == [("cached",)] * 2
    assert query(project, "select rows from meta.data_notes where kind = 'past_overrides'") == [(1,)]


def test_an_override_brings_the_day_of_selling_out_forward(tmp_path):
    files = {
        "data/sales.csv": "date,sku,units\n" + "".join(f"2024-03-{day:02},a,10\n" for day in range(1, 29)),
        "data/stock.csv": "date,sku,on_hand\n2024-03-28,a,105\n",
    }
    with_overrides(write_project(tmp_path, files), ["2024-03-30,a,,,,500,wholesale"])
    run_models(tmp_path, "forecast.sold_out", "forecast.cumulative")
    assert query(tmp_path, "select sold_out_date::text from forecast.sold_out", work=True) == [("2024-03-30",)]
    [(units,)] = query(tmp_path, "select max(units) from forecast.cumulative", work=True)
    assert units == pytest.approx(27 * 10 + 500, rel=0.01)


def test_an_override_is_not_carried_past_the_horizon_into_an_order(tmp_path):
    skus = ["paused", "plain", "wholesale"]
    files = {
        "data/sales.csv": "date,sku,units\n"
        + "".join(f"2024-03-{day:02},{sku},10\n" for day in range(1, 29) for sku in skus),
        "data/stock.csv": "date,sku,on_hand\n" + "".join(f"2024-03-28,{sku},100\n" for sku in skus),
    }
    write_project(tmp_path, files, "horizon = 2\nlead_time_days = 30\nmethods = ['moving_average']")
    run_models(
        with_overrides(tmp_path, ["2024-03-29,paused,,,0,,", "2024-03-29,wholesale,,,,500,"]), "forecast.reorder"
    )
    orders = read(tmp_path, "forecast.reorder", work=True).set_index("sku").loc[skus]
    assert list(orders["expected_demand"]) == pytest.approx([360, 370, 860], rel=0.01)
    assert orders["order_units"].between(70, 120).all()


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        (
            ["2024-04-02,Basik,,,2,,"],
            'of 2024-04-02, sku "Basik" matches nothing: no such sku is forecast. The nearest are "basic"',
        ),
        (["2024-04-02,,,hats,2,,"], "no such category"),
        (["2024-04-02,late,north,,2,,"], "matches nothing that is on sale"),
        (["2024-04-02,basic,,tops,2,,"], "matches nothing that is on sale"),
        (["2024-04-02,ended,,,2,,"], "matches nothing that is on sale"),
        (["2024-04-09,,north,,,5,"], "on sale and open"),
        (["2024-04-15,basic,,,2,,"], "the forecast ends on 2024-04-14"),
        (["2024-04-02,basic,,,2,5,"], "a factor or units, and not both"),
        (["2024-04-02,basic,,,,,why"], "a factor or units"),
        (["2024-04-02,basic,,,2,,", "2024-04-02,basic,,,,5,"], "Keep one of them"),
    ],
)
def test_an_override_that_is_unclear_or_matches_nothing_is_an_error(project, rows, message):
    error = build_error(with_overrides(project, rows))
    assert "overrides.csv" in error and message in error
