# The stored model's forecast under each scenario: one row per scenario, series_id and example_number.
# skip_unless: scenarios.reruns, learning.fitted
from collections.abc import Iterator
from functools import partial

import ibis
import pyarrow as pa

from fashcast_db.learners.boosting import BoostedDemand
from fashcast_db.runner.context import Context, Mapped
from fashcast_db.steps.scenarios import HELD, rows_of, scenarios_in
from fashcast_db.steps.threads import OneThreadEach

SCHEMA = pa.schema({"scenario": "string", "series_id": "int32", "example_number": "int64", "units": "float32"})


def model(ctx: Context) -> Iterator[Mapped]:
    live = ctx.ref("learning.fitted").order_by(ibis.desc("fit_origin")).limit(1).to_pyarrow().to_pylist()[0]
    learner, threads = BoostedDemand.from_json(live["model"]), OneThreadEach()
    reruns, plans, weathers = ctx.ref("scenarios.reruns"), ctx.ref("scenarios.plans"), ctx.ref("scenarios.weathers")
    whole = {"panel.examples": ctx.ref("panel.examples"), "panel.origins": ctx.ref("panel.origins")}
    with_weather = scenarios_in(ctx.ref("scenarios.changes").filter(ibis._.changes_weather))

    def predict(scenario: str, batch: pa.RecordBatch) -> pa.RecordBatch:
        with threads.working():
            units = learner.predict(batch.to_pandas(strings_to_categorical=True))
        columns = [[scenario] * len(batch), batch["series_id"], batch["example_number"], units]
        return pa.record_batch(columns, names=SCHEMA.names).cast(SCHEMA)

    for name in scenarios_in(reruns):
        series = reruns.filter(reruns.scenario == name).series_id
        narrow = {key: rows.filter(rows.origin_cycle == 0, rows.series_id.isin(series)) for key, rows in whole.items()}
        replace = {"staging.plan": rows_of(plans, name)}
        replace |= {"weather.known": rows_of(weathers, name)} if name in with_weather else {}
        with ctx.rerun("scenarios.examples", replace=replace, narrow=narrow, hold=HELD) as examples:
            yield ctx.map_batches(partial(predict, name), examples)
