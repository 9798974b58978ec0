"""What is on sale each day, at what price, and how much it is wanted."""

import numpy as np
import pandas as pd

from fashcast_db.demo.calendar import DAYS, black_friday_weekend
from fashcast_db.demo.products import LIFE_CURVES

PRICE_ELASTICITY = -1.5
PROMOTION_LIFT = 1.15  # from the advertising, on top of the lower price
CAMPAIGN_LIFT = 2.0
MARKDOWN_DAYS = 42


def simulate_offers(products: pd.DataFrame, rng: np.random.Generator) -> pd.DataFrame:
    """One row for each day and each product on sale, in order of date."""
    days = DAYS.to_numpy()[:, None]
    on_sale = (days >= products["release_date"].to_numpy()) & ~(days > products["end_date"].to_numpy())
    day, product = on_sale.nonzero()
    labels = dict.fromkeys(["sku", "style", "category", "life_curve"], "category")
    offers = products.astype(labels).iloc[product].reset_index(names="product").assign(day=day, date=DAYS[day])

    promotion = _promotions(offers, rng)
    offers["markdown"] = _markdowns(offers)
    offers["promo"] = (promotion > offers["markdown"]).astype(int)
    offers["discount"] = np.maximum(promotion, offers["markdown"])
    offers["price"] = (offers["rrp"] * (1 - offers["discount"])).round(2)
    offers["campaign"] = _campaigns(offers, rng)
    offers["usual_units"] = offers["daily_units"] * _life_curves(offers)
    offers["lift"] = (
        (1 - offers["discount"]) ** PRICE_ELASTICITY
        * PROMOTION_LIFT ** offers["promo"]
        * CAMPAIGN_LIFT ** offers["campaign"]
    )
    return offers


def _life_curves(offers: pd.DataFrame) -> pd.Series:
    age = (offers["date"] - offers["release_date"]) / (offers["end_date"] - offers["release_date"])
    heights = pd.Series(1.0, offers.index)
    for name, curve in LIFE_CURVES.items():
        follows = (offers["life_curve"] == name) & age.notna()
        heights[follows] = np.interp(age[follows], np.linspace(0, 1, len(curve)), curve)
    return heights


def _markdowns(offers: pd.DataFrame) -> pd.Series:
    """Two steps down at the end of a style's life. As in real shops, slow sellers are cut deeper."""
    days_left = (offers["end_date"] - offers["date"]).dt.days
    steps = (days_left < MARKDOWN_DAYS).astype(int) + (days_left < MARKDOWN_DAYS / 2)
    return pd.Series(steps * np.where(offers["appeal"] < 1, 0.25, 0.15))


def _promotions(offers: pd.DataFrame, rng: np.random.Generator) -> pd.Series:
    """A category is 20% off in one week out of ten, and everything is 30% off for Black Friday."""
    promoted = _in_random_weeks(offers, "category", 0.1, rng)
    return (0.2 * promoted).mask(black_friday_weekend().to_numpy()[offers["day"]], 0.3)


def _campaigns(offers: pd.DataFrame, rng: np.random.Generator) -> pd.Series:
    """Now and then a style is in the newsletter for a week, at its usual price."""
    return _in_random_weeks(offers, "style", 0.01, rng)


def _in_random_weeks(offers: pd.DataFrame, key: str, chance: float, rng: np.random.Generator) -> pd.Series:
    week, group = offers["day"] // 7, offers[key].cat.codes
    chosen = rng.random((week.max() + 1, group.max() + 1)) < chance
    return pd.Series(chosen[week, group], offers.index)
