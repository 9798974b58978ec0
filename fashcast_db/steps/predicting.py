"""Streams the examples to forecast through the learner that was fitted for their origin."""

from collections.abc import Callable, Collection, Mapping, Sequence
from datetime import date

import numpy as np
import pandas as pd
import pyarrow as pa

from fashcast_db.learners.loss import Floats
from fashcast_db.runner.context import Context, Mapped
from fashcast_db.steps.parts import in_parts
from fashcast_db.steps.threads import OneThreadEach

Predictor = Callable[[pd.DataFrame], Floats | Sequence[Floats]]


def predict_each_origin(
    ctx: Context, predictors: Mapping[date, Predictor], columns: Sequence[str], reads: Collection[str] | None = None
) -> Mapped:
    """One row per series_id and example_number. A predictor returns one array for each of the `columns`.

    Where `reads` lists the features that the predictors use, no others are fetched.
    """
    threads = OneThreadEach()

    def predict(batch: pa.RecordBatch) -> pa.RecordBatch:
        rows = batch.to_pandas(strings_to_categorical=True, date_as_object=False)
        values = np.zeros((len(columns), len(rows)), np.float32)
        for fit_origin, predictor in predictors.items():
            if (own := (rows["fit_origin"] == np.datetime64(fit_origin)).to_numpy()).any():
                with threads.working():
                    values[:, own] = predictor(rows if own.all() else rows[own])
        keys = {name: batch[name] for name in ("series_id", "example_number")}
        return pa.record_batch(keys | dict(zip(columns, values, strict=True)))

    examples = ctx.ref("learning.to_predict")
    wanted = (
        examples.columns if reads is None else sorted({"series_id", "example_number", "fit_origin", "base", *reads})
    )
    return ctx.map_batches(predict, *(part.select(*wanted) for part in in_parts(ctx, examples)))
