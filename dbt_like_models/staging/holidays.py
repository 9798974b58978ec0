# The public holidays of each country and region of the stores.
# grain: country, region, date
# column is_national: Whether the whole country has the day off.
from functools import cache

import pyarrow as pa

from fashcast_db.places import public_holidays
from fashcast_db.runner.context import Context

COLUMNS = pa.schema(
    {"country": pa.string(), "region": pa.string(), "date": pa.date32(), "name": pa.string(), "is_national": pa.bool_()}
)


def model(ctx: Context) -> pa.Table:
    years = tuple(ctx.ref("staging.years").to_pyarrow()["year"].to_pylist())
    days_off = cache(public_holidays)
    rows = []
    for place in ctx.ref("staging.places").to_pyarrow().to_pylist():
        if country := place["country_code"]:
            regions = tuple((place["region_codes"] or "").split(","))
            national = days_off(country, ("",), years)
            for day, name in days_off(country, regions, years).items():
                rows.append(place | {"date": day, "name": name, "is_national": day in national})
    return pa.Table.from_pylist(rows, COLUMNS)
