"""Rewrite all sales after an origin: nothing that was known or forecast at that origin, or before it, may change."""

import shutil

import numpy as np
import pandas as pd
import pytest
from helpers import query, run_models, write_project
from shop import AS_OF, GAP, KNOWN_AT_ORIGIN, latest_origin, read, sales, what_changed, write_shop

BACKTEST = ["evaluation.backtest", "learning.distributions"]


def rewritten_after(origin):
    random = np.random.default_rng(1)
    later = sales()[sales()["date"] > origin].sample(frac=0.6, random_state=1)
    later = later.assign(units=random.uniform(0, 90, len(later)).round(2), price=7)
    days = pd.date_range(origin, AS_OF)[1:].difference(GAP)
    # New keys that sort first, a revived series, sales before release, and a new product in a store that had none left.
    pairs = [("a new", "a store"), ("dead", "south"), ("launch", "north"), ("listed", "south"), ("a new", "outlet")]
    new = [pd.DataFrame({"date": days, "sku": sku, "store": store, "units": 25.5}) for sku, store in pairs]
    return pd.concat([sales()[sales()["date"] <= origin], later, *new])


def test_later_sales_change_no_feature_and_no_backtest_forecast(shop, grain, tmp_path):
    origin = latest_origin(shop)
    run_models(write_shop(tmp_path, grain, sales=rewritten_after(origin)), *BACKTEST, "forecast.total")
    assert what_changed(shop, tmp_path, origin) == []
    assert query(tmp_path, "select max(origin) from evaluation.backtest", work=True) == [(origin.date(),)]
    assert not read(shop, "forecast.total", work=True).equals(read(tmp_path, "forecast.total", work=True))


@pytest.mark.parametrize("grain", ["month"])
def test_a_feature_that_peeks_is_caught(shop, grain, tmp_path):
    """A build would refuse it first, so the models are run without one."""
    peeking = """
        -- grain: sku, store
        select sku, store, avg(units) as lifetime_factor from {{ ref('staging.sales') }} group by sku, store
    """
    origin = latest_origin(shop)
    for name, lines in {"real": sales(), "rewritten": rewritten_after(origin)}.items():
        project = write_shop(shutil.copytree(shop, tmp_path / name), grain, sales=lines)
        run_models(write_project(project, {"models/features/peek.sql": peeking}), *BACKTEST)
    assert what_changed(tmp_path / "real", tmp_path / "rewritten", origin) == list(KNOWN_AT_ORIGIN)
