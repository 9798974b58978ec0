"""Splits a project into what was known one horizon ago, and what then sold."""

import shutil
from datetime import date
from pathlib import Path

import tomli_w
from duckdb import DuckDBPyConnection, DuckDBPyRelation

from fashcast_db import Project
from fashcast_db.errors import FashcastError
from fashcast_db.quoting import identifier
from fashcast_db.runner import Runner
from fashcast_db.settings import Settings, load_settings
from fashcast_db.warehouse import open_work

# Each source's rows as they were known at the cut-off. Nobody is told the weather that followed.
KNOWN = {
    "sales": "select date, sku, store, units, price from staging.sales_days where date <= $cutoff",
    "products": "from staging.products",
    "stores": "from staging.stores",
    "plan": "from staging.plan",
    "events": "from staging.events",
    "weather": "from staging.weather where last_day <= $cutoff",
    "signals": "from staging.signals where date <= $cutoff",
    "stock": "from staging.stock where date <= $cutoff",
}
STAGING = ["span", "sales_days", *KNOWN]

# Every period of each series that had a sales line by the cut-off and had not ended. No row means no sale.
# The naive forecast repeats the last season: seven days, or one week or month.
ACTUALS = """
with series as (
    select distinct sku, store from staging.sales_days
    left join staging.products using (sku)
    left join staging.stores using (store)
    where date <= $cutoff and coalesce(least(end_date, close_date) > $cutoff, true)
),

periods as (
    select
        cast($cutoff + 1 + range * $period as date) as date,
        cast($cutoff + 1 + (range % $season - $season) * $period as date) as repeats
    from range($horizon)
),

sold as (
    select sku, store, time_bucket($period, date, $cutoff + 1) as date, sum(units) as units
    from staging.sales group by all
)

select series.sku, series.store, periods.date, coalesce(sold.units, 0) as actual, coalesce(earlier.units, 0) as naive
from series
cross join periods
left join sold on (series.sku, series.store, periods.date) = (sold.sku, sold.store, sold.date)
left join sold as earlier on (series.sku, series.store, periods.repeats) = (earlier.sku, earlier.store, earlier.date)
"""


def hold_out(project: Project, scratch: Path) -> str:
    """Writes actuals.parquet and a folder for each contestant, and says what was held out.

    Staging runs in a scratch database. Only a source that is a database writes in the project, to .fashcast/fetched.
    """
    settings = load_settings(project.path)
    with open_work(scratch / "staging/work.duckdb", settings.memory_limit) as connection:
        Runner(connection, project.graph(settings), lambda *_: None).run(f"staging.{name}" for name in STAGING)
        cutoff = _cutoff(connection, settings)

        def rows(query: str) -> DuckDBPyRelation:
            query = query.replace("$cutoff", f"date '{cutoff}'").replace("$horizon", str(settings.horizon))
            query = query.replace("$season", "7" if settings.grain == "day" else "1")
            return connection.sql(query.replace("$period", f"interval 1 {settings.grain}"))

        [(series, units)] = rows(ACTUALS).aggregate("count(distinct (sku, store)), sum(actual)").fetchall()
        if not units:
            raise FashcastError(
                f"{project.path}: nothing sold both up to {cutoff} and after it, so there is nothing to score. "
                "Shorten the horizon or add history."
            )
        rows(ACTUALS).to_parquet(str(scratch / "actuals.parquet"))
        for name, query in KNOWN.items():
            # fashcast works out last_day again, and would take the column for a feature.
            _export(rows(query), scratch / "fashcast/data" / f"{name}.parquet", without="last_day")
            _export(rows(query), scratch / "mlforecast/data" / f"{name}.parquet")

    kept = settings.model_dump(exclude={"sources", "timezone"}, exclude_none=True)  # staging has applied those
    kept["sources"] = {name: {"keep": own.keep} for name, own in settings.sources.items() if own.keep}
    for name in ("fashcast", "mlforecast"):
        text = tomli_w.dumps(kept | {"as_of": cutoff, "quantiles": [0.1, 0.5, 0.9]})
        (scratch / name / "fashcast.toml").write_text(text, encoding="utf-8")
    for name in ("models", "macros"):
        if (project.path / name).is_dir():
            shutil.copytree(project.path / name, scratch / "fashcast" / name)
    return f"{series:,} series, {settings.horizon} {settings.grain}s after {cutoff}."


def _cutoff(connection: DuckDBPyConnection, settings: Settings) -> date:
    horizon = f"interval {settings.horizon} {settings.grain}"
    cutoff: date = connection.sql(f"select cast(as_of + 1 - {horizon} as date) - 1 from staging.span").fetchall()[0][0]
    return cutoff


def _export(rows: DuckDBPyRelation, path: Path, without: str = "") -> None:
    """Staging has every source and column, also those that the project lacks. Only the real ones are written."""
    [counts] = rows.aggregate("count(columns(*))").fetchall()
    filled = [name for name, count in zip(rows.columns, counts, strict=True) if count and name != without]
    if filled:
        path.parent.mkdir(parents=True, exist_ok=True)
        rows.select(", ".join(map(identifier, filled))).to_parquet(str(path))
