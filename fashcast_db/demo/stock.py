"""A store can only sell what is on its shelves."""

import numpy as np
import pandas as pd
from numpy.typing import NDArray

COVER_DAYS = 16
SUPPLY_FAILURE = 0.02  # the weekly chance that a product's deliveries stop
SUPPLY_RECOVERY = 0.3  # and that they start again


def sell(
    offers: pd.DataFrame, demand: NDArray[np.int64], planned: NDArray[np.float64], rng: np.random.Generator
) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
    """Units sold and closing stock, for offers (down) and stores (across).

    Shelves are filled on a product's first day in a store, and topped up on Mondays to cover the `planned`
    daily rate. They run empty when demand beats that plan, or when the supplier fails.
    """
    full = np.where(planned > 0, np.ceil(COVER_DAYS * planned) + 1, 0).astype(np.int64)
    products = offers["product"].to_numpy()
    shelves = np.zeros((products.max() + 1, demand.shape[1]), np.int64)
    was_stocked = np.zeros(shelves.shape, bool)
    is_supplied = np.ones(len(shelves), bool)
    sold, on_hand = np.zeros_like(demand), np.zeros_like(demand)

    for rows in offers.groupby("day").indices.values():
        product, is_monday = products[rows], offers["date"].iloc[rows[0]].day_of_week == 0
        if is_monday:
            is_supplied = rng.random(len(shelves)) < np.where(is_supplied, 1 - SUPPLY_FAILURE, SUPPLY_RECOVERY)
        is_delivered = ~was_stocked[product] | (is_monday & is_supplied[product, None])
        opening = np.maximum(shelves[product], full[rows] * is_delivered)
        was_stocked[product] |= opening > 0
        sold[rows] = np.minimum(demand[rows], opening)
        on_hand[rows] = shelves[product] = opening - sold[rows]
    return sold, on_hand
