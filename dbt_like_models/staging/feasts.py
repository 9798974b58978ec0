# The first day of each movable feast, in each country of the stores.
# grain: country, feast, date
# column is_kept: Whether the feast is a public holiday there. Easter is also kept where no other feast is.
import re
from datetime import date, timedelta

import pyarrow as pa

from fashcast_db.places import public_holidays
from fashcast_db.runner.context import Context

COLUMNS = pa.schema({"country": pa.string(), "feast": pa.string(), "date": pa.date32(), "is_kept": pa.bool_()})
ORTHODOX = {"BG", "BY", "CY", "EG", "ET", "GE", "GR", "MD", "ME", "MK", "RO", "RS", "RU", "UA"}
# What each feast's holidays are called, and a country whose dates stand in where it is not a holiday.
LUNAR = {
    "eid_al_fitr": ("Fitr", "TR"),
    "eid_al_adha": ("Adha", "TR"),
    "lunar_new_year": ("(Chinese|Lunar|Korean) New Year", "SG"),
}


def model(ctx: Context) -> pa.Table:
    years = ctx.ref("staging.years").to_pyarrow()["year"].to_pylist()
    usual = {feast: first_days(public_holidays(country, [], years), name) for feast, (name, country) in LUNAR.items()}
    rows = []
    for place in ctx.ref("staging.places").select("country", "country_code").distinct().to_pyarrow().to_pylist():
        code = place["country_code"]
        holidays = public_holidays(code, [], years) if code else {}
        own = {feast: first_days(holidays, name) for feast, (name, _) in LUNAR.items()}
        # Eid begins when the moon is seen, which differs by country. The New Year's holidays may begin on its eve.
        feasts = {feast: (("eid" in feast and own[feast]) or usual[feast], bool(own[feast])) for feast in LUNAR}
        mondays = first_days(public_holidays("GR" if code in ORTHODOX else "NL", [], years), "Easter Monday")
        feasts["easter"] = (
            [monday - timedelta(1) for monday in mondays],
            bool(first_days(holidays, "Easter|Good Friday")) or not any(own.values()),
        )
        for feast, (days, is_kept) in feasts.items():
            rows += [place | {"feast": feast, "date": day, "is_kept": is_kept} for day in days]
    return pa.Table.from_pylist(rows, COLUMNS)


def first_days(holidays: dict[date, str], name: str) -> list[date]:
    days = {day for day, names in holidays.items() if re.search(name, names)}
    return sorted(day for day in days if not any(day - timedelta(back) in days for back in range(1, 15)))
