"""Fits one learner for each origin, on the dates up to it, with the parameters that did best before it."""

import sys
import time
from collections.abc import Mapping
from concurrent.futures import ThreadPoolExecutor
from datetime import date
from typing import Any, TypeVar

import duckdb
import ibis
import pandas as pd
import pyarrow as pa
from sklearn.base import clone

from fashcast_db.errors import FashcastError, suggest
from fashcast_db.learners.demand import DemandLearner
from fashcast_db.learners.search import Grid, Point, best_point, points_of, search
from fashcast_db.runner.context import Context
from fashcast_db.steps.parts import in_parts
from fashcast_db.steps.threads import OneThreadEach

Learner = TypeVar("Learner", bound=DemandLearner)
Plan = Mapping[str, Any]  # a row of learning.fits


def fit_each_origin(ctx: Context, learner: Learner, grid: Grid, name: str) -> dict[date, Learner]:
    """`name` is what the user is told was tuned."""
    plans = ctx.ref("learning.fits").order_by("share", "fit_origin").to_pyarrow().to_pylist()[::-1]
    if not plans:
        return {}
    fits = _Fits(learner, _pulled(*in_parts(ctx, ctx.ref("learning.training"), between_folds=True)))
    is_tuned = grid and ctx.var("tuning_seconds_each")
    chosen = _tune(ctx, fits, plans, grid, name) if is_tuned else [{} for _ in plans]
    with ThreadPoolExecutor() as pool:
        return dict(zip((plan["fit_origin"] for plan in plans), pool.map(fits.fit, plans, chosen), strict=True))


def refuse_odd_grid(grid: Grid, parameters: Mapping[str, Any]) -> None:
    """Checked even without a budget, so that a slip does not wait for the first thorough build."""
    for name, values in grid.items():
        if name not in parameters:
            raise FashcastError(f"the grid names {name}, which is not a parameter. {suggest(name, parameters)}")
        if isinstance(values, str) or not hasattr(values, "__len__") or not len(values):
            raise FashcastError(f"the grid needs a list of values for {name}, with at least one in it.")


class _Fits:
    """Remembers its fits, so that a point which wins its trial is not fitted again."""

    def __init__(self, learner: DemandLearner, training: pd.DataFrame) -> None:
        self.learner, self.threads, self._training = learner, OneThreadEach(), training
        self._features = [name for name in training.columns if "." in name or name == "base"]
        self._fitted: list[tuple[Plan, Point, DemandLearner]] = []

    def fit(self, plan: Plan, point: Point) -> Any:
        for known_plan, known_point, learner in self._fitted:
            if known_plan is plan and known_point == point:
                return learner
        rows = self._training
        known = rows[(rows["period"] <= plan["origin_period"]) & (rows["draw"] < plan["share"])]
        repeats = 1 / (1 - known.duplicated(["series_id", "period"]).mean())
        learner = clone(clone(self.learner).set_params(years=plan["years"], repeats=repeats, **point))
        with self.threads.working():
            learner.fit(known[self._features], known["actual"], known["weight"])
        self._fitted.append((plan, point, learner))
        return learner


def _tune(ctx: Context, fits: _Fits, plans: list[Plan], grid: Grid, name: str) -> list[Point]:
    """The point for each plan."""
    deadline = time.monotonic() + ctx.var("tuning_seconds_each")
    rows = _pulled(ctx.ref("bench.trial_examples"))
    [miss] = ctx.ref("bench.miss")["formula"].to_pyarrow().to_pylist()
    tested = [plan for plan in plans if (rows["fit_period"] == plan["origin_period"]).any()]

    def forecasts(plan: Plan, point: Point) -> pd.DataFrame:
        own = rows[rows["fit_period"] == plan["origin_period"]]
        with fits.threads.working():
            return pd.DataFrame(own[["period", "actual"]]).assign(forecast=fits.fit(plan, point).predict(own))

    def errors_of(point: Point) -> dict[int, float]:
        with ThreadPoolExecutor() as pool, duckdb.connect(config={"threads": 1}) as connection:
            scored = connection.from_df(pd.concat(pool.map(forecasts, tested, [point] * len(tested))))
            return dict(scored.aggregate(f"period, coalesce(sum({miss}), 0)", "period").order("period").fetchall())

    trials = search(points_of(grid, fits.learner.get_params()), errors_of, deadline) if tested else []
    chosen = [best_point(trials, plan["origin_period"]) for plan in plans]
    _, live = max(zip(plans, chosen, strict=True), key=lambda pair: pair[0]["origin_period"])
    words = ", ".join(f"{key.removeprefix('regressor__')}={value!r}" for key, value in live.items())
    print(f"Tuned {name}: tried {len(trials)} of its settings, and chose {words or 'the defaults'}.", file=sys.stderr)
    return chosen


def _pulled(*parts: ibis.Table) -> pd.DataFrame:
    """In a fixed order. Sorting their keys here takes a fraction of the time that sorting whole rows in SQL does."""
    table = pa.concat_tables(part.to_pyarrow() for part in parts)
    rows: pd.DataFrame = table.to_pandas(strings_to_categorical=True, date_as_object=False)
    return rows.sort_values(["series_id", "example_number"], ignore_index=True)
