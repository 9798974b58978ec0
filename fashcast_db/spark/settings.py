"""What can be set under [spark] in fashcast.toml."""

from collections.abc import Iterator, Mapping
from typing import Any

from pydantic import Field, field_validator

from fashcast_db.source_settings import Table


class SparkSettings(Table):
    master: str = Field(default="local[*]", min_length=1, description='a master URL, such as "spark://main:7077"')
    prefix: str = Field(
        default="", pattern="^([a-z][a-z0-9_]*)?$", description='lower-case letters, digits and _, such as "shop_"'
    )
    options: dict[str, str] = Field(
        default={}, description='a table of Spark\'s own settings, such as { "spark.executor.memory" = "8g" }'
    )

    @field_validator("options", mode="before")
    @classmethod
    def _as_text(cls, options: object) -> object:
        return dict(_flattened(options)) if isinstance(options, dict) else options


def _flattened(options: Mapping[str, Any], prefix: str = "") -> Iterator[tuple[str, object]]:
    """Without quotes, TOML reads spark.executor.cores as three nested tables."""
    for name, value in options.items():
        if isinstance(value, dict):
            yield from _flattened(value, f"{prefix}{name}.")
        else:
            yield prefix + name, str(value).lower() if isinstance(value, int | float) else value
