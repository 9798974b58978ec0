"""Further columns become features, unless they leak or cannot be learned from."""

import re

import numpy as np
import pandas as pd
import pytest
from helpers import daily_sales, query, run_models, write_project
from shop import read, write_frames

from fashcast_db.errors import FashcastError

DAYS = pd.date_range("2024-01-01", periods=240)
SOLD_BY_NAME = ["Total Sold", "Lagerbestand", "Umsatz2024", "ventes_cumul", "giacenza", "Status", "stock as of"]
HARMLESS_NAMES = ["sales_area", "Verkaufspreis", "Absatzhöhe", "stockings", "active_wear", "initial_stock"]


def simulate(seed):
    """Sales that follow each product's appeal and each store's floor area exactly, but for chance."""
    random = np.random.default_rng(seed)
    products = pd.DataFrame({"sku": [f"p{number}" for number in range(80)], "appeal": random.lognormal(-2, 0.5, 80)})
    stores = pd.DataFrame({"store": list("abcdefgh"), "floor_area": random.integers(200, 2000, 8)})
    first = random.choice([0, 100], 80)
    last = np.where(random.random(80) < 0.3, first + random.integers(60, 100, 80), 999)
    day = np.arange(len(DAYS))[:, None]
    rate = ((day >= first) & (day <= last)) * products["appeal"].to_numpy()
    units = random.poisson(rate[:, :, None] * stores["floor_area"].to_numpy() / 500)
    index = pd.MultiIndex.from_product([DAYS, products["sku"], stores["store"]], names=["date", "sku", "store"])
    sales = pd.DataFrame({"units": units.ravel()}, index).query("units > 0").reset_index()
    products["ticket"] = (10 / products["appeal"]).round(2)
    sales["price"] = sales["sku"].map(products.set_index("sku")["ticket"])
    products = products.assign(
        cloth=random.choice(["wool", "silk", "linen"], 80), drop=np.where(first, "late", "early")
    )
    stores["frontage"] = stores["floor_area"] / 40
    return sales, products, stores, last < 999


def screened(folder, settings="", **frames):
    run_models(write_frames(folder, settings, **frames), "notes.adopted_columns", "features.product", "features.store")
    notes = query(folder, "select source, message from notes.adopted_columns where kind = 'leaky_column'", work=True)
    return {(source, message.split()[0]) for source, message in notes}


@pytest.mark.parametrize("seed", range(3))
def test_leaks_are_found_by_their_values_and_true_causes_are_not(tmp_path, seed):
    sales, products, stores, has_stopped = simulate(seed)
    random = np.random.default_rng(seed)

    def of_product(values, how="sum"):
        return products["sku"].map(values.groupby(sales["sku"]).agg(how))

    total = of_product(sales["units"])
    leaks = {
        "a": total,
        "b": total / 1000,
        "c": (total * random.uniform(1, 1.3, 80)).round(),  # exported some weeks later
        "d": of_product(sales["units"] * sales["price"]),
        "e": total.rank(ascending=False),
        "f": np.where(has_stopped, "X", "Y"),
        "g": np.where(has_stopped, 0, random.integers(1, 90, 80)),
        "h": of_product(sales["date"], "max"),
        "i": of_product(sales["units"].where(sales["date"] > DAYS[-29], 0)),
    }
    stores["j"] = stores["store"].map(sales.groupby("store")["units"].sum()) / 52
    found = screened(tmp_path, sales=sales, products=products.assign(**leaks), stores=stores)
    assert found == {("products", name) for name in leaks} | {("stores", "j")}
    assert set(read(tmp_path, "features.product", work=True)) == {"sku", "style", "appeal", "ticket", "cloth", "drop"}
    assert {"floor_area", "frontage"} < set(read(tmp_path, "features.store", work=True))


def test_a_class_cut_from_the_total_is_a_leak(tmp_path):
    random = np.random.default_rng(0)
    index = pd.MultiIndex.from_product([DAYS[:60], range(200)], names=["date", "sku"])
    sales = pd.DataFrame({"units": random.poisson(np.tile(np.linspace(1, 3, 200), 60))}, index).reset_index()
    total = sales.groupby("sku")["units"].sum()
    products = pd.DataFrame({"band": pd.qcut(total, 3, list("CBA")), "tier": np.where(total.index < 100, "low", "top")})
    assert screened(tmp_path, sales=sales, products=products.reset_index()) == {("products", "band")}


def test_leaks_are_found_by_their_names_and_settings_overrule(tmp_path):
    products = pd.DataFrame({"sku": ["all"]} | dict.fromkeys([*SOLD_BY_NAME, *HARMLESS_NAMES, "Remark", "Brand"], 20))
    settings = "[sources.products]\nkeep = ['status']\nignore = ['Remark', 'brand']"
    found = screened(tmp_path, settings, sales=pd.DataFrame({"date": DAYS[:9], "units": 1}), products=products)
    expected = {"total_sold", "lagerbestand", "umsatz2024", "ventes_cumul", "giacenza", "stock_as_of"}
    assert found == {("products", name) for name in expected}
    adopted = set(read(tmp_path, "features.product", work=True)) - {"sku", "style"}
    assert adopted == {"status", *map(str.lower, HARMLESS_NAMES)}


def test_the_note_says_what_is_adopted_and_whether_it_is_known_ahead(tmp_path):
    dated = pd.DataFrame({"date": DAYS[:20]})
    frames = {
        "sales": dated.assign(units=1),
        "plan": dated.assign(window=1, flyer="big", comment=[f"call {number}" for number in range(20)], blank=None),
        "signals": dated.assign(searches=5),
    }
    run_models(write_frames(tmp_path, **frames), "notes.adopted_columns", "features.plan")
    notes = query(tmp_path, "select source, kind, message from notes.adopted_columns order by all", work=True)
    assert [(source, kind, message.partition(". To")[0]) for source, kind, message in notes] == [
        ("plan", "adopted_columns", "Adopted as features, known ahead: flyer, window."),
        ("plan", "free_text_column", "comment is set aside: it is free text, or hardly any value comes twice"),
        (
            "signals",
            "adopted_columns",
            "Adopted as features, not known ahead, so used as they stood at each origin: searches.",
        ),
    ]
    assert set(read(tmp_path, "features.plan", work=True)) == {"sku", "store", "origin", "date", "flyer", "window"}


@pytest.mark.parametrize(
    ("setting", "message"),
    [
        ("ignore = ['Coment']", "names Coment, which data/products.csv does not have. Did you mean comment"),
        ("ignore = 'SKU'", "names SKU, which is required"),
        ("ignore = ['Comment']\nkeep = ['comment']", "and so does ignore"),
    ],
)
def test_a_wrong_column_in_the_settings_is_refused(tmp_path, setting, message):
    files = {"data/sales.csv": daily_sales([1, 2]), "data/products.csv": "sku,Comment\na,b\n"}
    with pytest.raises(FashcastError, match=re.escape(message)):
        run_models(write_project(tmp_path, files, f"[sources.products]\n{setting}"), "sources.products")
