# Each country and region as the stores write it, with the codes under which its public holidays are known.
# grain: country, region
# column country_code: Null if the country is not given or not known.
# column region_codes: Joined by commas. Empty for the whole country, and null if the region is not known.
import pyarrow as pa

from fashcast_db.places import country_code, region_codes
from fashcast_db.runner.context import Context

COLUMNS = pa.schema(dict.fromkeys(["country", "region", "country_code", "region_codes"], pa.string()))


def model(ctx: Context) -> pa.Table:
    places = ctx.ref("staging.store_places").select("country", "region").distinct().to_pyarrow().to_pylist()
    for place in places:
        country = place["country_code"] = country_code(place["country"])
        regions = region_codes(country, place["region"]) if country and place["region"] != "all" else []
        place["region_codes"] = None if regions is None else ",".join(regions)
    return pa.Table.from_pylist(places, COLUMNS)
