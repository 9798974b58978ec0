# LightGBM's forecasts: one row per series_id and example_number.
from collections.abc import Mapping
from datetime import date
from functools import partial

import numpy as np
import pyarrow as pa

from fashcast_db.learners.boosting import BoostedDemand
from fashcast_db.runner.context import Context, Mapped


def model(ctx: Context) -> Mapped:
    stored = ctx.ref("learning.fitted").to_pyarrow().to_pylist()
    learners = {row["fit_origin"]: BoostedDemand.from_json(row["model"]) for row in stored}
    return ctx.map_batches(partial(predict, learners), ctx.ref("learning.to_predict"))


def predict(learners: Mapping[date, BoostedDemand], batch: pa.RecordBatch) -> pa.RecordBatch:
    rows = batch.to_pandas(strings_to_categorical=True, date_as_object=False)
    units = np.zeros(len(rows))
    for fit_origin, learner in learners.items():
        own = (rows["fit_origin"] == np.datetime64(fit_origin)).to_numpy()
        units[own] = learner.predict(rows[own])
    return batch.select(["series_id", "example_number"]).append_column("units", pa.array(units))
