# One stored LightGBM for each origin, fitted on the dates up to that origin.
# grain: fit_origin
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import pyarrow as pa
from threadpoolctl import threadpool_limits

from fashcast_db.learners.boosting import BoostedDemand
from fashcast_db.runner.context import Context


def model(ctx: Context) -> pa.Table:
    fits = ctx.ref("learning.fits").order_by("share").to_pyarrow().to_pylist()[::-1]
    training = ctx.ref("learning.training").order_by("series_id", "example_number").limit(None if fits else 0)
    rows = training.to_pyarrow().to_pandas(strings_to_categorical=True)
    features = [name for name in rows if "." in name or name == "base"]

    def fit(plan: dict[str, Any]) -> dict[str, Any]:
        known = rows[(rows["period"] <= plan["origin_period"]) & (rows["draw"] < plan["share"])]
        repeats = 1 / (1 - known.duplicated(["series_id", "period"]).mean())
        learner = BoostedDemand(plan["years"], repeats).fit(known[features], known["actual"], known["weight"])
        return {"fit_origin": plan["fit_origin"], "model": learner.to_json()}

    with threadpool_limits(1, "blas"), ThreadPoolExecutor() as pool:
        return pa.Table.from_pylist(list(pool.map(fit, fits)), pa.schema({"fit_origin": "date32", "model": "string"}))
