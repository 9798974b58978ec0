# LightGBM's forecasts and their expected absolute errors: one row per series_id and example_number.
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
    units, miss = np.zeros((2, len(rows)), np.float32)
    for fit_origin, learner in learners.items():
        own = (rows["fit_origin"] == np.datetime64(fit_origin)).to_numpy()
        units[own], miss[own] = learner.predict_with_miss(rows[own])
    keys = {name: batch[name] for name in ("series_id", "example_number")}
    return pa.record_batch(keys | {"units": units, "miss": miss})
