"""Puts stores, weather and offers together into demand, and into the files that a chain would export."""

from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from fashcast_db.demo.calendar import LAST_DAY, consumer_prices
from fashcast_db.demo.offers import simulate_offers
from fashcast_db.demo.products import simulate_products
from fashcast_db.demo.stock import sell
from fashcast_db.demo.stores import STORES, city_events, open_days, store_sizes, store_traffic, trading_days
from fashcast_db.demo.weather import Weather

SEED = 1
DISPERSION = 6  # of the negative binomial: the variance is mean + mean² / DISPERSION
DAILY_VISITORS = 900  # in a store of size 1
PRODUCT_COLUMNS = [
    *("sku", "style", "size", "color", "brand", "category", "description", "fabric"),
    *("rrp", "cost", "release_date", "end_date"),
]


def simulate() -> dict[str, pd.DataFrame]:
    """The rows of each file, by its path in the project."""
    rng = np.random.default_rng(SEED)
    weather, events, sizes = Weather.simulate(rng), city_events(rng), store_sizes(rng)
    traffic = store_traffic(events, weather.rain, rng) * sizes
    products = simulate_products(rng)
    offers = simulate_offers(products, rng)

    # Each array from here has offers down and stores across.
    day, lift = offers["day"], offers[["lift"]].to_numpy()
    expected = _at_temperature(offers, weather.temperature) * lift * traffic.to_numpy()[day]
    demand = rng.poisson(expected * rng.gamma(DISPERSION, 1 / DISPERSION, expected.shape))
    # The chain stocks up for the season, but not for warm spells, promotions or Christmas.
    planned = _at_temperature(offers, weather.usual_temperature) * (trading_days() * sizes).to_numpy()[day]
    sold, on_hand = sell(offers, demand, planned, rng)

    is_listed = trading_days().to_numpy()[day]
    is_past = (offers[["date"]] <= LAST_DAY).to_numpy()
    return {
        "data/sales.parquet": _rows(offers, is_past & (sold > 0), units=sold, price=offers[["price"]].to_numpy()),
        "data/stock.parquet": _rows(offers, is_past & is_listed, on_hand=on_hand),
        "data/plan.parquet": _plan(offers),
        "data/products.csv": products[PRODUCT_COLUMNS],
        "data/stores.csv": STORES,
        "data/weather.csv": weather.as_known(rng),
        "data/signals.csv": _signals(traffic, rng),
        "data/events.csv": _events(events, offers),
        "truth/demand.parquet": _rows(offers, is_listed, expected=expected.round(4), demand=demand),
        "truth/styles.csv": products[["style", "life_curve", "appeal"]].drop_duplicates().round(3),
    }


def _at_temperature(offers: pd.DataFrame, temperature: pd.DataFrame) -> NDArray[np.float64]:
    """Daily units at full price, were each store of size 1 and each day an ordinary one."""
    warmth = temperature[STORES["city"]].to_numpy()[offers["day"]] - 10
    return np.asarray(offers[["usual_units"]].to_numpy() * np.exp(offers[["warmth_effect"]].to_numpy() * warmth))


def _rows(offers: pd.DataFrame, keep: NDArray[np.bool_], **columns: NDArray[Any]) -> pd.DataFrame:
    """A row of date, sku and store for each cell to keep."""
    offer, store = keep.nonzero()
    keys = {
        "date": offers["date"].array.take(offer),
        "sku": offers["sku"].array.take(offer),
        "store": pd.Categorical(STORES["store"]).take(store),
    }
    values = {name: np.broadcast_to(cells, keep.shape)[keep] for name, cells in columns.items()}
    return pd.DataFrame(keys | values, copy=False)


def _by_date_and_store(cells: pd.DataFrame, name: str) -> pd.DataFrame:
    return cells.melt(var_name="store", value_name=name, ignore_index=False).reset_index()


def _plan(offers: pd.DataFrame) -> pd.DataFrame:
    """Prices are for all stores and closures for all products, so each leaves the other key blank."""
    closed = _by_date_and_store(trading_days() & ~open_days(), "is_closed").query("is_closed").assign(open=0)
    plan = pd.concat([offers[["date", "sku", "price", "discount", "promo"]], closed])
    plan = plan.astype({"promo": "Int8", "open": "Int8"}).sort_values("date", kind="stable")
    return plan[["date", "sku", "store", "price", "discount", "promo", "open"]]


def _signals(traffic: pd.DataFrame, rng: np.random.Generator) -> pd.DataFrame:
    visitors = pd.DataFrame(rng.poisson(DAILY_VISITORS * traffic), traffic.index, traffic.columns)
    rows = _by_date_and_store(visitors.where(trading_days()).loc[:LAST_DAY], "footfall").dropna()
    rows = rows.astype({"footfall": int}).assign(cpi=rows["date"].map(consumer_prices(rng)))
    return rows.sort_values(["date", "store"])


def _events(in_cities: pd.DataFrame, offers: pd.DataFrame) -> pd.DataFrame:
    campaigns = offers.loc[offers["campaign"], ["date", "sku"]].assign(event="newsletter")
    return pd.concat([in_cities, campaigns]).sort_values("date", kind="stable")
