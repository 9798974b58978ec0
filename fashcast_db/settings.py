"""fashcast.toml."""

import tomllib
from datetime import date
from pathlib import Path
from typing import Annotated, Any, Literal, get_args

from pydantic import BaseModel, ConfigDict, Field

Weekday = Literal["monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday"]
Method = Literal["lightgbm", "seasonal_naive", "seasonal_average", "moving_average", "linear_trend"]


class Settings(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)

    grain: Literal["day", "week", "month"] = "day"
    horizon: int = Field(28, ge=1)
    week_start: Weekday = "monday"
    country: str | None = None
    timezone: str | None = None
    as_of: date | None = None
    quantiles: list[Annotated[float, Field(gt=0, lt=1)]] = [0.1, 0.5, 0.9]
    methods: list[Method] = list(get_args(Method))

    def variables(self) -> dict[str, Any]:
        """The settings as models see them."""
        return self.model_dump() | {
            "first_weekday": get_args(Weekday).index(self.week_start),
            "quantiles": {f"p{level * 100:g}".replace(".", "_"): level for level in sorted(self.quantiles)},
        }


def load_settings(project: Path) -> Settings:
    return Settings(**tomllib.loads((project / "fashcast.toml").read_text(encoding="utf-8-sig")))
