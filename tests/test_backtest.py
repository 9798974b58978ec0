import numpy as np
import pandas as pd
import pytest
from helpers import run_models
from shop import AS_OF, GAP, HORIZON, PRODUCTS, STORES, periods, read, start_of, write_frames

LEVELS = {
    "item": ["sku", "store"],
    "by_category_city": ["category", "city"],
    "by_category": ["category"],
    "by_style": ["style"],
    "by_store": ["store"],
    "total": [],
}


def measures(rows):
    actual, error = rows["actual"], rows["units"] - rows["actual"]
    with np.errstate(divide="ignore", invalid="ignore"):
        values = {
            "wape": error.abs().sum() / actual.sum(),
            "mape": (error.abs() / actual)[actual > 0].mean(),
            "mae": error.abs().mean(),
            "mse": (error**2).mean(),
            "rmse": (error**2).mean() ** 0.5,
            "r2": 1 - (error**2).mean() / actual.var(ddof=0),
            "bias": error.sum() / actual.sum(),
        }
    if "p10" in rows:
        values["coverage"] = actual.between(rows["p10"], rows["p90"]).mean()
    return {name: value if np.isfinite(value) else np.nan for name, value in values.items()}


def assert_scores(found, rows):
    expected = measures(rows)
    assert found[list(expected)].to_dict() == pytest.approx(expected, rel=1e-5, nan_ok=True), found


def test_the_backtest_has_every_known_step_beside_what_sold(shop, grain):
    backtest = read(shop, "evaluation.backtest")
    assert backtest["origin"].nunique() >= 2 and backtest["date"].max() == start_of([AS_OF], grain)[0]
    for (origin, sku, store), rows in backtest.groupby(["origin", "sku", "store"]):
        ahead = periods(grain, sku, store)[origin + pd.Timedelta(days=1) :].head(HORIZON[grain])
        ahead = ahead.assign(step=range(1, len(ahead) + 1)).drop(start_of(GAP, grain), errors="ignore")
        assert list(rows["date"]) == list(ahead.index)
        assert rows[["step", "actual"]].to_numpy().tolist() == ahead[["step", "units"]].to_numpy().tolist()


def test_accuracy_follows_from_the_backtest(shop):
    backtest = read(shop, "evaluation.backtest").merge(PRODUCTS, how="left").merge(STORES)
    backtest = backtest.fillna({"category": "all", "style": backtest["sku"]})
    expected = {("item", "all"): backtest}
    for level, keys in LEVELS.items():
        expected.setdefault((level, "all"), backtest.groupby(["origin", "date", *keys])[["actual", "units"]].sum())
    for level in ["store", "category"]:
        expected |= {(level, segment): rows for segment, rows in backtest.groupby(level)}
    chosen = read(shop, "evaluation.accuracy where chosen and level <> 'launch'").set_index(["level", "segment"])
    assert sorted(chosen.index) == sorted(expected)
    for key, rows in expected.items():
        assert_scores(chosen.loc[key], rows)


def test_each_method_is_scored_on_the_same_rows(shop):
    candidates = read(shop, "learning.candidates where actual is not null", work=True)
    others = read(shop, "evaluation.accuracy where level = 'item' and not chosen").set_index("method")
    assert len(others) >= 3 and len(candidates) == len(read(shop, "evaluation.backtest"))
    for method, found in others.iterrows():
        assert_scores(found, candidates.assign(units=candidates[method].astype(float)))


@pytest.mark.parametrize("kind", ["sparse counts", "large turnover"])
def test_quantiles_are_calibrated_on_simulated_sales(tmp_path, kind):
    random = np.random.default_rng(0)
    dates, skus = pd.date_range("2024-01-01", periods=26 * 7), range(80)
    sales = pd.MultiIndex.from_product([dates, skus], names=["date", "sku"]).to_frame(index=False)
    mean = random.lognormal(0, 0.7, len(skus))[sales["sku"]] * np.where(sales["date"].dt.day_of_week == 5, 1.6, 1)
    if kind == "sparse counts":
        sales["units"] = random.poisson(0.4 * mean * random.gamma(2, 1 / 2, len(mean)))
    else:
        sales["units"] = (50_000 * mean * random.lognormal(0, 0.15, len(mean))).round(2)
    as_of = dates[-15]
    write_frames(tmp_path, f"horizon = 14\nas_of = {as_of.date()}", sales=sales)
    run_models(tmp_path, "forecast.demand", "evaluation.backtest")
    sold = sales.rename(columns={"units": "actual"}).astype({"sku": str})
    live = read(tmp_path, "forecast.demand", work=True).merge(sold)
    assert len(live) == 14 * len(skus)
    for rows in [live, read(tmp_path, "evaluation.backtest", work=True)]:
        # A count often equals its quantile, so the level lies between the shares below it and up to it.
        for name, level in {"p10": 0.1, "p50": 0.5, "p90": 0.9}.items():
            assert (rows["actual"] < rows[name]).mean() - 0.05 < level < (rows["actual"] <= rows[name]).mean() + 0.05
        assert rows["units"].sum() == pytest.approx(rows["actual"].sum(), rel=0.12)
        if kind == "large turnover":
            assert rows["actual"].between(rows["p10"], rows["p90"]).mean() == pytest.approx(0.8, abs=0.05)
        else:
            assert (rows[["p10", "p50", "p90"]] % 1 == 0).all(axis=None)
