"""Rewrite all sales after an origin: nothing that was known or forecast at that origin, or before it, may change."""

import numpy as np
import pandas as pd
import pytest
from helpers import build, write_project
from shop import AS_OF, GAP, KNOWN_AT_ORIGIN, latest_origin, read, sales, what_changed, write_shop

from fashcast_db.workbench.leaks import LeakCheck, Leaks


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
    build(write_shop(tmp_path, grain, sales=rewritten_after(origin)))
    assert what_changed(shop, tmp_path, origin) == []
    assert latest_origin(tmp_path) == origin
    assert not read(shop, "forecast.total").equals(read(tmp_path, "forecast.total"))


@pytest.mark.parametrize("grain", ["month"])
def test_a_feature_that_peeks_is_caught(shop, grain, tmp_path, monkeypatch):
    """The build would refuse it first, so its own check is switched off."""
    monkeypatch.setattr(LeakCheck, "run", lambda *_, **__: Leaks())
    peeking = """
        -- grain: sku, store
        select sku, store, avg(units) as lifetime_factor from {{ ref('staging.sales') }} group by sku, store
    """
    origin = latest_origin(shop)
    for name, lines in {"real": sales(), "rewritten": rewritten_after(origin)}.items():
        build(write_project(write_shop(tmp_path / name, grain, sales=lines), {"models/features/peek.sql": peeking}))
    assert what_changed(tmp_path / "real", tmp_path / "rewritten", origin) == list(KNOWN_AT_ORIGIN)
