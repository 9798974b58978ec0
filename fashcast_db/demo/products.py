"""The range: styles in colours and sizes, with the appeal that the chain cannot see."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from fashcast_db.demo.calendar import FIRST_DAY, LAST_DAY


@dataclass(frozen=True)
class Category:
    garment: str
    rrp: float
    daily_units: float  # of one style in a store of size 1, at 10 °C
    warmth_effect: float  # on the logarithm of demand, per °C
    sizes: dict[str, float]  # with each one's share
    cuts: tuple[str, ...]
    fabrics: tuple[str, ...]
    is_basic: bool = False  # never launched, marked down or ended


LETTERS = {"S": 0.2, "M": 0.36, "L": 0.29, "XL": 0.15}
WAISTS = {"28/32": 0.17, "30/32": 0.33, "32/32": 0.32, "34/34": 0.18}
FEET = {"35-38": 0.3, "39-42": 0.45, "43-46": 0.25}
CATEGORIES = {
    "dresses": Category("dress", 60, 3.5, 0.06, LETTERS, ("wrap", "midi", "shirt"), ("linen", "viscose", "satin")),
    "tops": Category("top", 25, 5, 0.035, LETTERS, ("cropped", "boxy", "ribbed"), ("cotton", "linen", "jersey")),
    "knitwear": Category("jumper", 55, 3.5, -0.04, LETTERS, ("cable", "roll-neck", "v-neck"), ("merino", "cotton")),
    "coats": Category("coat", 140, 2, -0.07, LETTERS, ("belted", "quilted", "hooded"), ("wool", "nylon", "twill")),
    "jeans": Category("jeans", 70, 4, 0, WAISTS, ("slim", "straight", "wide-leg"), ("denim", "stretch denim"), True),
    "socks": Category("socks", 10, 8, 0, FEET, ("ankle", "crew", "trainer"), ("cotton", "bamboo"), True),
}
# Each of these multiplies demand, so that a product's description tells something of its sales.
COLORS = {"black": 1.4, "navy": 1.15, "white": 1.05, "beige": 0.95, "green": 0.8, "red": 0.7}
DETAILS = {"with a logo": 0.75, "with contrast stitching": 0.9, "in a plain finish": 1.1, "in a soft finish": 1.35}
BRAND_PRICES = {"Everyday": 0.8, "Studio": 1.0, "Atelier": 1.4}

# Demand at evenly spaced points from a style's release to its end.
LIFE_CURVES = {
    "early_peak": (1.4, 2.2, 1.3, 0.8, 0.5, 0.35, 0.25),
    "slow_build": (0.3, 0.7, 1.2, 1.6, 1.4, 0.9, 0.5),
    "steady": (1.0, 1.0, 1.0, 1.0, 1.0, 1.0, 1.0),
}
# The brand hints at the curve: its chance of each, in the order above.
BRAND_CURVES = {"Everyday": (0.1, 0.1, 0.8), "Studio": (0.8, 0.1, 0.1), "Atelier": (0.1, 0.8, 0.1)}

BASIC_STYLES = 5  # in each basic category
COLORS_PER_STYLE = 2


def simulate_products(rng: np.random.Generator) -> pd.DataFrame:
    """One row for each size of each colour of each style."""
    styles = [
        _style(f"{name[:2].upper()}{number:03}", name, release, rng)
        for week, name in enumerate(CATEGORIES)
        for number, release in enumerate(_release_dates(CATEGORIES[name], week), start=101)
    ]
    products = pd.DataFrame([product for style in styles for product in _products(style, rng)])
    return products[~(products["end_date"] < FIRST_DAY)].reset_index(drop=True)


def _release_dates(category: Category, week: int) -> list[pd.Timestamp]:
    """Seasonal categories take weekly turns to launch a style, from before the first day until after the last."""
    start = FIRST_DAY - pd.Timedelta(weeks=28 - week)
    if category.is_basic:
        return [start - pd.Timedelta(weeks=52)] * BASIC_STYLES
    return list(pd.date_range(start, LAST_DAY + pd.Timedelta(weeks=6), freq="28D"))


def _style(code: str, name: str, release: pd.Timestamp, rng: np.random.Generator) -> dict[str, Any]:
    category = CATEGORIES[name]
    brand, detail = rng.choice(list(BRAND_PRICES)), rng.choice(list(DETAILS))
    cut, fabric = rng.choice(category.cuts), rng.choice(category.fabrics)
    rrp = round(category.rrp * BRAND_PRICES[brand] * rng.uniform(0.85, 1.15)) - 0.01
    life = pd.Timedelta(weeks=int(rng.integers(20, 29)), days=-2)  # ends on a Saturday
    return {
        "style": code,
        "brand": brand,
        "category": name,
        "description": f"{cut} {fabric} {category.garment} {detail}",
        "fabric": fabric,
        "rrp": round(rrp, 2),
        "cost": round(rrp * rng.uniform(0.3, 0.4), 2),
        "release_date": release,
        "end_date": pd.NaT if category.is_basic else release + life,
        "life_curve": "steady" if category.is_basic else rng.choice(list(LIFE_CURVES), p=BRAND_CURVES[brand]),
        "appeal": DETAILS[detail] * rng.lognormal(0, 0.3),
        "warmth_effect": category.warmth_effect,
    }


def _products(style: dict[str, Any], rng: np.random.Generator) -> Iterator[dict[str, Any]]:
    category = CATEGORIES[style["category"]]
    for color in rng.choice(list(COLORS), COLORS_PER_STYLE, replace=False):
        for size, share in category.sizes.items():
            yield style | {
                "sku": f"{style['style']}-{color}-{size}",
                "size": size,
                "color": color,
                "description": f"{color} {style['description']}".capitalize(),
                "daily_units": category.daily_units * style["appeal"] * COLORS[color] / COLORS_PER_STYLE * share,
            }
