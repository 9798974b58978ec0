"""fashcast.toml: what can be set, and what to say when a setting is wrong."""

import re
import tomllib
import zoneinfo
from collections.abc import Collection, Sequence
from contextlib import suppress
from datetime import date
from pathlib import Path
from typing import Annotated, Any, Literal, get_args

from pydantic import BeforeValidator, ByteSize, Field, TypeAdapter, ValidationError, ValidationInfo, field_validator
from pydantic_core import ErrorDetails

from fashcast_db.errors import FashcastError, suggest
from fashcast_db.methods import (
    BASELINES,
    BUILT_IN,
    SERIES_METHODS,
    STANDARD,
    methods_of,
    own_methods,
    refuse_missing_extras,
)
from fashcast_db.names import snake_case
from fashcast_db.places import country_code
from fashcast_db.runner.model import read_text
from fashcast_db.source_settings import OneOrMany, SourceName, SourceSettings, Table
from fashcast_db.spark.settings import SparkSettings

__all__ = ["Settings", "SourceSettings", "load_settings"]

Weekday = Literal["monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday"]

DEFAULT_HORIZON = {"day": 28, "week": 13, "month": 6}
THOROUGH_TUNING_SECONDS = 60
LONGEST_HORIZON = {"day": 1096, "week": 157, "month": 36}  # three years
LEAST_MEMORY = 10**9

_AnyCase = BeforeValidator(lambda value: value.strip().lower() if isinstance(value, str) else value)


class Settings(Table):
    grain: Annotated[Literal["day", "week", "month"], _AnyCase] = "day"
    horizon: int = Field(default=0, ge=1, description="a whole number of periods, 1 or more, without quotes")
    week_start: Annotated[Weekday, _AnyCase] = "monday"
    country: str | None = Field(default=None, description='a two-letter country code, such as "DE"')
    timezone: str | None = Field(default=None, description='the name of a time zone, such as "Europe/Berlin"')
    as_of: date | None = Field(default=None, description="a date as year-month-day, such as 2025-01-31")
    quantiles: list[Annotated[float, Field(ge=0.001, le=0.999)]] = Field(
        default=[0.1, 0.5, 0.9],
        min_length=1,
        max_length=99,
        description="a list of 1 to 99 numbers from 0.001 to 0.999, such as [0.1, 0.5, 0.9]",
    )
    preset: Annotated[Literal["standard", "thorough"], _AnyCase] = "standard"
    methods: Annotated[list[Annotated[str, _AnyCase]], OneOrMany] = Field(
        default=[], min_length=1, description='a list of one or more methods, such as ["lightgbm"]'
    )
    combine: Annotated[Literal["best", "vote", "stack"] | None, _AnyCase] = None
    measure: Annotated[Literal["robust", "wape", "mae", "mape", "mse", "log_mse"], _AnyCase] = "robust"
    best_by: Annotated[Literal["category", "store", "pattern", "all"], _AnyCase] = "category"
    vote_weights: Annotated[Literal["error", "equal"], _AnyCase] = "error"
    stack_features: bool = Field(default=False, description="true or false, without quotes")
    tuning_seconds: float = Field(default=0, ge=0, le=86_400, description="a number of seconds from 0 to 86400")
    mlp_stores: Annotated[Literal["general", "indicators", "each"], _AnyCase] = "general"
    pool_by: Annotated[Literal["auto", "series", "style", "category", "store"], _AnyCase] = "auto"
    service_level: float = Field(default=0.95, ge=0.5, le=0.999, description="a number from 0.5 to 0.999, such as 0.95")
    review_days: int = Field(default=7, ge=1, le=366, description="a whole number of days from 1 to 366")
    lead_time_days: int = Field(default=14, ge=0, le=730, description="a whole number of days from 0 to 730")
    # It changes no result, so neither models nor the comparison of two builds' settings see it.
    memory_limit: int = Field(
        default=4 * 10**9,
        exclude=True,
        repr=False,
        description='a size of 1GB or more, with its unit and in quotes, such as "4GB"',
    )
    engine: Annotated[Literal["duckdb", "spark"], _AnyCase] = "duckdb"
    # Like memory_limit. Its options may hold secrets, too.
    spark: SparkSettings = Field(default=SparkSettings(), exclude=True, repr=False, description="a table, as [spark]")
    sources: dict[SourceName, SourceSettings] = Field(
        default={}, description="a table for each source, as [sources.sales]"
    )

    def model_post_init(self, own: Any) -> None:
        """`own` names the methods that the project's files add."""
        self.__dict__["horizon"] = self.horizon or DEFAULT_HORIZON[self.grain]
        self.__dict__["methods"] = self.methods or methods_of(self.preset, own or ())
        if self.preset == "thorough" and "tuning_seconds" not in self.model_fields_set:
            self.__dict__["tuning_seconds"] = THOROUGH_TUNING_SECONDS

    @field_validator("methods")
    @classmethod
    def _runnable(cls, methods: list[str], info: ValidationInfo) -> list[str]:
        known = sorted([*BUILT_IN, *(info.context or ())])
        if unknown := [method for method in methods if method not in known]:
            raise ValueError(f"There is no method {unknown[0]!r}. Choose from: {', '.join(known)}.")
        refuse_missing_extras(methods)
        return methods

    @field_validator("stack_features")
    @classmethod
    def _only_in_a_stack(cls, is_on: bool, info: ValidationInfo) -> bool:
        if is_on and info.data.get("combine") in ("best", "vote"):
            raise ValueError('It is a form of stacking. Set combine = "stack", or remove one of the two.')
        return is_on

    @field_validator("horizon")
    @classmethod
    def _within_reach(cls, horizon: int, info: ValidationInfo) -> int:
        grain = info.data.get("grain", "day")
        if horizon > LONGEST_HORIZON[grain]:
            raise ValueError(f"The horizon counts {grain}s, and can be at most {LONGEST_HORIZON[grain]}.")
        return horizon

    @field_validator("country")
    @classmethod
    def _has_holidays(cls, country: str) -> str:
        if code := country_code(country):
            return code
        raise ValueError('No public holidays are known for it. Write a two-letter code such as "DE", or leave it out.')

    @field_validator("timezone")
    @classmethod
    def _known_zone(cls, name: str) -> str:
        try:
            return zoneinfo.ZoneInfo(name).key
        except (KeyError, ValueError, OSError):
            raise ValueError from None

    @field_validator("as_of", mode="before")
    @classmethod
    def _unquoted(cls, value: object) -> object:
        with suppress(TypeError, ValueError):
            return date.fromisoformat(value)  # type: ignore[arg-type]
        return value

    @field_validator("memory_limit", mode="before")
    @classmethod
    def _in_bytes(cls, size: object) -> int:
        with suppress(ValidationError, OverflowError):
            if (count := TypeAdapter(ByteSize).validate_python(str(size))) >= LEAST_MEMORY:
                return int(count)
        raise ValueError

    @field_validator("quantiles", "methods")
    @classmethod
    def _each_once(cls, values: list[Any]) -> list[Any]:
        names = [_quantile_name(value) if isinstance(value, float) else value for value in values]
        if repeated := [name for name in names if names.count(name) > 1]:
            raise ValueError(f"It has {repeated[0]} twice. Remove one.")
        return values

    def combinations(self) -> list[str]:
        """The ways to combine the methods, among which the backtest chooses. The first is the default."""
        if len(self.methods) > 1 and (self.combine or self.stack_features):
            return [self.combine or "stack"]
        if len(self.methods) == 1 or set(self.methods) <= set(STANDARD):
            return ["guarded"]
        return ["vote", "stack", "best"]

    def variables(self) -> dict[str, Any]:
        """The settings as models see them."""
        tuned = {"lightgbm", *self.methods} - {*BASELINES, *SERIES_METHODS}
        return self.model_dump(exclude={"sources"}) | {
            "combinations": self.combinations(),
            "tuning_seconds_each": self.tuning_seconds / len(tuned),
            "trains": not set(self.methods) <= set(BASELINES),
            "first_weekday": get_args(Weekday).index(self.week_start),
            "quantiles": {_quantile_name(level): level for level in sorted(self.quantiles)},
            "kept_columns": {name: list(map(snake_case, own.keep)) for name, own in self.sources.items() if own.keep},
        }


def _quantile_name(level: float) -> str:
    return f"p{level * 100:g}".replace(".", "_")


def load_settings(project: Path) -> Settings:
    path = project / "fashcast.toml"
    if not path.is_file():
        _refuse_missing(path)
    text = read_text(path) if path.is_file() else ""
    try:
        return Settings.model_validate(tomllib.loads(text), context=own_methods(project))
    except tomllib.TOMLDecodeError as error:
        raise FashcastError(_explain_syntax(error, path, text)) from None
    except ValidationError as error:
        messages = dict.fromkeys(_explain(fault, path, text) for fault in error.errors()[:10])
        raise FashcastError("\n".join(messages)) from None


def _refuse_missing(path: Path) -> None:
    if not (path.parent / "data").is_dir():
        raise FashcastError(
            f"{path.parent} is not a project: it has neither fashcast.toml nor a data folder. "
            "Put your sales in data/sales.csv, name another folder with --project, or try `fashcast demo`."
        )
    for other in path.parent.iterdir():  # Notepad saves fashcast.toml.txt; the defaults would be a silent mistake
        if re.fullmatch(r"fashcast\.(toml|tml|txt|toml\.txt|toml\.toml)", other.name.lower()):
            raise FashcastError(f"{other}: settings are read only from a file named fashcast.toml. Rename it.")


def _explain_syntax(error: tomllib.TOMLDecodeError, path: Path, text: str) -> str:
    lines = text.rstrip().split("\n")
    cause, _, position = str(error).rpartition(" (at ")
    number = min(int(found[0]), len(lines)) if (found := re.search(r"\d+", position)) else len(lines)
    fix = (
        "It is set twice: remove one."
        if re.search("overwrite|twice", cause)
        else 'Write one name = value on each line, with text in straight quotes: grain = "week".'
    )
    return f"{path}, line {number}: this is not valid TOML ({cause}). {fix}{_excerpt(lines, number)}"


def _explain(fault: ErrorDetails, path: Path, text: str) -> str:
    keys = [key for key in fault["loc"] if isinstance(key, str) and key != "[key]"][:3]
    if keys[:1] == ["spark"]:
        keys = keys[:2]
    fields = (SourceSettings if len(keys) > 2 else SparkSettings if keys[:-1] == ["spark"] else Settings).model_fields
    name, context = keys[-1], fault.get("ctx", {})
    if len(keys) == 2 and fault["type"] == "value_error":
        advice = str(context["error"])
    elif fault["type"] == "extra_forbidden" and len(fault["loc"]) <= 3:
        advice = _explain_name(name, fields)
    elif fault["type"] == "literal_error" and len(keys) == 1:
        choices = re.findall(r"'(\w+)'", context["expected"])
        advice = f"For {name}, {fault['input']!r} is not available. {suggest(str(fault['input']), choices)}"
    else:
        wanted = fields[name if name in fields and keys[:-1] != ["sources"] else keys[0]].description
        advice = f"{name} cannot have this value. {str(context.get('error', '')) or f'Write {wanted}.'}"
    lines = text.split("\n")
    number = _line_of(keys, lines)
    return f"{path}, line {number}: {advice}{_excerpt(lines, number)}"


def _explain_name(name: str, known: Collection[str]) -> str:
    if name in Settings.model_fields:
        return f"{name} does not belong in a table. Move it above the first line in [brackets]."
    if name in SourceSettings.model_fields:
        return f"{name} is a setting of one source. Move it under a line such as [sources.sales]."
    return f"The setting {name} is not available. {suggest(name.lower(), known)}"


def _line_of(keys: Sequence[str], lines: Sequence[str]) -> int:
    """tomllib keeps no positions, so this finds the longest start of the file that lacks the setting."""
    for count in reversed(range(len(lines))):
        try:
            table = tomllib.loads("\n".join(lines[:count]))
            for key in keys:
                table = table[key]
        except KeyError:
            return count + 1
        except tomllib.TOMLDecodeError:  # cut inside a value of several lines
            continue
    return 1


def _excerpt(lines: Sequence[str], number: int) -> str:
    line = lines[number - 1]
    may_hold_secret = re.search(r"(?i)://|url|pass|pwd|secret|token", line)
    return "" if may_hold_secret or not line.replace("\t", " ").isprintable() else f"\n  {number} | {line[:200]}"
