# LightGBM's forecasts and their expected absolute errors: one row per series_id and example_number.
from fashcast_db.learners.boosting import BoostedDemand
from fashcast_db.runner.context import Context, Mapped
from fashcast_db.steps.predicting import predict_each_origin


def model(ctx: Context) -> Mapped:
    stored = ctx.ref("learning.fitted").to_pyarrow().to_pylist()
    learners = {row["fit_origin"]: BoostedDemand.from_json(row["model"]) for row in stored}
    predictors = {origin: learner.predict_with_miss for origin, learner in learners.items()}
    used = {name for learner in learners.values() for name in learner.encoder_.columns_}
    return predict_each_origin(ctx, predictors, ["units", "miss"], reads=used)
