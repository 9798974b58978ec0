"""Each city's weather, and a forecast of it that fades towards the usual."""

from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd

from fashcast_db.demo.calendar import DAYS, LAST_DAY

CLIMATE = pd.DataFrame(  # in °C: the year's mean, and how far July lies above it
    {"Berlin": (10.5, 9.5), "Hamburg": (9.8, 8.3), "Cologne": (11.2, 8.2), "Munich": (9.3, 9.8), "Leipzig": (10, 9.3)},
    index=["mean", "swing"],
)
FORECAST_DAYS = 14


@dataclass(frozen=True)
class Weather:
    """Days down and cities across."""

    usual_temperature: pd.DataFrame
    temperature: pd.DataFrame
    rain: pd.DataFrame

    @classmethod
    def simulate(cls, rng: np.random.Generator) -> Self:
        summer = np.cos(2 * np.pi * (DAYS.day_of_year.to_numpy() - 200) / 365.25)
        usual = pd.DataFrame(np.outer(summer, CLIMATE.loc["swing"]), DAYS, CLIMATE.columns) + CLIMATE.loc["mean"]
        # Warm and cold spells last about a week and cover most of the country.
        shocks = rng.normal(0, 8, (len(DAYS), 1)) + rng.normal(0, 4, usual.shape)
        spells = pd.DataFrame(shocks, DAYS, usual.columns).ewm(alpha=0.2).mean()
        rain = (rng.random(usual.shape) < 0.4) * rng.exponential(4.5, usual.shape)
        return cls(usual, (usual + spells).round(1), pd.DataFrame(rain, DAYS, usual.columns).round(1))

    def as_known(self, rng: np.random.Generator) -> pd.DataFrame:
        """What was observed up to the last day, and the forecast issued on it."""
        lead = np.maximum((DAYS - LAST_DAY).days.to_numpy(), 0)[:, None]
        doubt = 1 - 0.93**lead
        error = doubt * (self.usual_temperature - self.temperature + rng.normal(0, 1.5, self.temperature.shape))
        rain = self.rain + doubt * (self.rain.mean() - self.rain)
        rows = pd.DataFrame({"temperature": (self.temperature + error).stack(), "rain": rain.stack()}).round(1)
        rows = rows.rename_axis(["date", "city"]).reset_index()
        rows.loc[rows["date"] > LAST_DAY, "issued"] = LAST_DAY
        return rows[rows["date"] <= LAST_DAY + pd.Timedelta(days=FORECAST_DAYS)]
