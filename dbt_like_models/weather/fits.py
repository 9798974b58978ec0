# How each weather term moves each category's sales, as it could have been learned at each origin.
# grain: category, origin_cycle
import numpy as np
import pandas as pd
import pyarrow as pa

from fashcast_db.learners.expanding_ridge import expanding_coefficients
from fashcast_db.runner.context import Context

LARGEST_SURPRISE = 2


def model(ctx: Context) -> pa.Table:
    days = ctx.ref("weather.days")
    terms = [name for name in days.columns if name.startswith("term_")]
    rows = days.filter(days.surprise.notnull()).select(
        "category", "city", "period", "cycle", "surprise", "weight", *terms
    )
    by_category = rows.order_by("period", "city").to_pyarrow().to_pandas().groupby("category")
    schema = pa.schema({"category": "string", "origin_cycle": "int32"} | dict.fromkeys(terms, "float64"))
    fits = [_fit(own, terms).assign(category=category) for category, own in by_category if terms]
    return pa.Table.from_pandas(pd.concat(fits), schema, preserve_index=False) if fits else schema.empty_table()


def _fit(rows: pd.DataFrame, terms: list[str]) -> pd.DataFrame:
    # A surprise is known a cycle later. Neighbouring days, and the cities of one date, share much of theirs.
    known = rows["cycle"].to_numpy() + 1
    worth = 1 / np.sqrt(rows.groupby("period")["city"].transform("size").to_numpy()) / 2
    cycles = np.arange(known[0], 1)
    surprise = rows["surprise"].clip(-LARGEST_SURPRISE, LARGEST_SURPRISE).to_numpy()
    coefficients = expanding_coefficients(
        rows[terms].fillna(0).to_numpy(), surprise, rows["weight"].to_numpy(), worth, known - known[0], len(cycles)
    )
    return pd.DataFrame(coefficients.astype(np.float32), columns=terms).assign(origin_cycle=cycles)
