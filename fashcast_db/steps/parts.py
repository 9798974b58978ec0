"""A large chain's examples with their features, in parts that are each joined in memory."""

from datetime import date
from itertools import pairwise

import ibis

from fashcast_db.runner.context import Context


def in_parts(ctx: Context, examples: ibis.Table, *, between_folds: bool = False) -> list[ibis.Table]:
    """Those at the folds' origins. `between_folds` adds the others, which only training has."""
    listed = ctx.ref("learning.parts").to_pyarrow().to_pylist()
    if not listed:
        return [examples]
    origin, sku = examples["origin"], examples["sku"]
    parts = [
        examples.filter(origin == part["origin"], sku.between(part["first_sku"], part["last_sku"])) for part in listed
    ]
    edges = sorted({date.min, *(part["origin"] for part in listed)}) if between_folds else []
    return parts + [examples.filter(origin > earlier, origin < later) for earlier, later in pairwise(edges)]
