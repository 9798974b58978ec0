# The units that each driver adds in the stored LightGBM, before weather: one row per cell, period and driver.
# skip_unless: drivers.sample, learning.fitted
import ibis
import pyarrow as pa

from fashcast_db.learners.boosting import BoostedDemand
from fashcast_db.runner.context import BATCH_ROWS, Context
from fashcast_db.steps.parts import in_parts

SCHEMA = pa.schema({"cell": "int32", "period": "int32", "driver": "string", "effect": "float32"})


def model(ctx: Context) -> pa.Table:
    live = ctx.ref("learning.fitted").order_by(ibis.desc("fit_origin")).limit(1).to_pyarrow().to_pylist()[0]
    learner = BoostedDemand.from_json(live["model"])
    drivers = {row["feature"]: row["driver"] for row in ctx.ref("drivers.names").to_pyarrow().to_pylist()}
    columns = ["cell", "period", "series_id", "weight", "base", *learner.encoder_.columns_]
    examples = pa.concat_tables(
        part.select(columns).to_pyarrow() for part in in_parts(ctx, ctx.ref("drivers.examples"))
    )
    # In a fixed order, since the last digits of a sum depend on it.
    examples = examples.sort_by([(key, "ascending") for key in columns[:3]]).combine_chunks()
    results = []
    for batch in examples.to_batches(BATCH_ROWS):
        rows = batch.to_pandas(strings_to_categorical=True)
        effects = learner.explain(rows, drivers).mul(rows["weight"], axis=0)
        totals = effects.groupby([rows["cell"], rows["period"]]).sum()
        cells, periods = (totals.index.get_level_values(key) for key in ("cell", "period"))
        for driver, effect in totals.items():
            results.append(
                pa.table([cells, periods, pa.repeat(driver, len(totals)), effect], SCHEMA.names).cast(SCHEMA)
            )
    return pa.concat_tables([SCHEMA.empty_table(), *results])
