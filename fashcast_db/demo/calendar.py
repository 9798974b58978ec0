"""The days of the simulation, and what they do to the whole chain."""

import numpy as np
import pandas as pd

FIRST_DAY = pd.Timestamp("2023-10-30")
LAST_DAY = pd.Timestamp("2026-04-25")  # of known sales
DAYS = pd.date_range(FIRST_DAY, LAST_DAY + pd.Timedelta(days=28), name="date")  # with the horizon

WEEKDAY_TRAFFIC = np.array([0.8, 0.8, 0.85, 0.9, 1.1, 1.55, 0.0])  # German shops close on Sundays
YEARLY_GROWTH = 0.04


def black_friday_weekend() -> pd.Series:
    """Black Friday, the day after November's fourth Thursday, and the Saturday that follows."""
    fridays = DAYS[(DAYS.month == 11) & (DAYS.day_of_week == 4) & (DAYS.day >= 23) & (DAYS.day <= 29)]
    return pd.Series(DAYS.isin(fridays) | DAYS.isin(fridays + pd.Timedelta(days=1)), DAYS)


def chain_traffic() -> pd.Series:
    """How busy each day is, where an ordinary one is 1."""
    growth = (1 + YEARLY_GROWTH) ** (np.arange(len(DAYS)) / 365)
    advent = np.where((DAYS.month == 12) & (DAYS.day <= 23), 1 + 0.7 * DAYS.day.to_numpy() / 23, 1)
    black_friday = np.where(black_friday_weekend(), 1.6, 1)
    return pd.Series(WEEKDAY_TRAFFIC[DAYS.day_of_week] * growth * advent * black_friday, DAYS)


def consumer_prices(rng: np.random.Generator) -> pd.Series:
    """An index that moves once a month. Demand does not depend on it."""
    month = pd.factorize(DAYS.to_period("M"))[0]
    index = 117 + rng.normal(0.2, 0.25, month.max() + 1).cumsum()
    return pd.Series(index[month].round(1), DAYS)
