# /// script
# requires-python = ">=3.11"
# dependencies = ["duckdb<2", "lightgbm", "mlforecast", "pandas", "pyarrow", "scikit-learn"]
# ///
"""The peer: Tweedie LightGBM on lags, rolling means, attributes and the plan, with conformal intervals.

It reads a folder that holdout.py wrote, and leaves forecast.demand in its warehouse.duckdb.
"""

import sys
import tomllib
from datetime import timedelta
from pathlib import Path

import duckdb
import numpy as np
import pandas as pd
import pyarrow.parquet as pq
from lightgbm import LGBMRegressor
from mlforecast import MLForecast
from mlforecast.lag_transforms import RollingMean, SeasonalRollingMean
from mlforecast.utils import PredictionIntervals

KEYS = ["sku", "store"]
OUTPUT = ["units", "p10", "p50", "p90"]
FEATURES = {  # lags, rolling windows and date parts
    "day": ([1, 2, 3, 7, 14, 21, 28, 364], [7, 28, 91], ["dayofweek", "day", "month", "dayofyear"]),
    "week": ([1, 2, 3, 4, 13, 51, 52, 53], [4, 13, 52], ["month", "dayofyear"]),
    "month": ([1, 2, 3, 12, 13, 24], [3, 12], ["month"]),
}


def read(path: Path) -> pd.DataFrame:
    return pq.read_table(path).to_pandas(date_as_object=False, coerce_temporal_nanoseconds=True)


def position(dates: pd.Series, periods: pd.DatetimeIndex) -> pd.Series:
    """The number of the period that holds each date."""
    return pd.Series(periods.searchsorted(dates, side="right") - 1, dates.index)


def list_series(sales: pd.DataFrame, data: Path) -> pd.DataFrame:
    series = sales[KEYS].drop_duplicates().sort_values(KEYS, ignore_index=True).reset_index(names="unique_id")
    for key, path in {"sku": data / "products.parquet", "store": data / "stores.parquet"}.items():
        if path.exists():
            series = series.merge(read(path), how="left", on=key, suffixes=("", f"_of_{key}"))
    return series


def zero_filled(series: pd.DataFrame, sales: pd.DataFrame, periods: pd.DatetimeIndex, horizon: int) -> pd.DataFrame:
    """Each series from its first sale, to its end or through the horizon."""
    start = len(periods) - 1 - horizon
    sold = sales.groupby([*KEYS, position(sales["date"], periods).rename("period")])["units"].sum().reset_index()
    first_sale = series[KEYS].join(sold[sold["units"] > 0].groupby(KEYS)["period"].min(), on=KEYS)["period"]
    ends = series.reindex(columns=["end_date", "close_date"]).astype("datetime64[ns]").min(axis="columns")
    last = position(ends.fillna(periods[-1]), periods)
    until = last.where(last < start, start + horizon - 1)
    # mlforecast refuses series too short for two calibration windows, so young ones keep leading zeros.
    first = np.fmin(first_sale, until.clip(upper=start - 1) - 2 * horizon - 7).clip(lower=0).astype(int)
    lengths = (until - first + 1).where((last >= start) | (until - first > 2 * horizon), 0)
    rows = series[["unique_id", *KEYS]].assign(period=first, last=last).loc[series.index.repeat(lengths)]
    rows["period"] += rows.groupby("unique_id").cumcount()
    rows = rows.merge(sold, how="left", on=[*KEYS, "period"])
    return rows.assign(ds=periods[rows["period"]], y=rows.pop("units").fillna(0))


def plan_by_period(path: Path, periods: pd.DatetimeIndex, grain: str) -> pd.DataFrame:
    """The mean of each of the plan's numbers. `open` is the share of days open, and a day with no row is open."""
    with duckdb.connect() as connection:
        plan = connection.read_parquet(str(path))
        numbers = [name for name, kind in zip(plan.columns, plan.types, strict=True) if kind == "double"]
        means = {name: f'avg("{name}")' for name in numbers}
        if "open" in means:
            period_days = f"date_diff('day', start, start + interval 1 {grain})"
            means["open"] = f"1 - sum((1 - open) * (last_day - date + 1)) / any_value({period_days})"
        keys = [key if key in plan.columns else f"null::varchar as {key}" for key in KEYS]
        start = f"time_bucket(interval 1 {grain}, date, date '{periods[0].date()}') as start"
        values = [f'{mean} as "{name}"' for name, mean in means.items()]
        rows = plan.select(f"*, {start}").aggregate(", ".join([*keys, "start", *values])).to_arrow_table()
    rows = rows.to_pandas(date_as_object=False)
    return rows.assign(period=position(rows["start"], periods)).drop(columns="start").sort_values("period")


def planned(rows: pd.DataFrame, plan: pd.DataFrame) -> pd.DataFrame:
    """The plan's numbers for each row. A blank key means all, and the more specific row wins."""
    drivers = pd.DataFrame(index=rows.index)
    # The groups come in order of how specific they are.
    for (has_sku, has_store), part in plan.groupby([plan[key].notna() for key in KEYS]):
        keys = ["sku"] * bool(has_sku) + ["store"] * bool(has_store)
        wanted = rows[[*keys, "period"]].sort_values("period")
        for column in part.columns.drop([*KEYS, "period"]):
            known = part[[*keys, "period", column]].dropna()
            reach = None if column == "price" else 0  # a price holds until its next row
            found = pd.merge_asof(wanted, known, on="period", by=keys or None, tolerance=reach)[column]
            drivers[column] = found.set_axis(wanted.index).fillna(drivers.get(column, np.nan))
    if "price" in drivers:
        drivers["price"] = drivers["price"].groupby(rows["unique_id"]).bfill()
    return drivers.fillna({"open": 1}).fillna(0)


def forecast(
    past: pd.DataFrame, future: pd.DataFrame, series: pd.DataFrame, grain: str, frequency: str
) -> pd.DataFrame:
    lags, windows, date_parts = FEATURES[grain]
    transforms = {1: [RollingMean(window, min_samples=1) for window in windows]}
    if grain == "day":
        transforms[7] = [SeasonalRollingMean(7, 8, min_samples=1)]
    static = series.apply(lambda c: c if pd.api.types.is_numeric_dtype(c) else pd.factorize(c)[0]).fillna(0)
    static = static.set_index("unique_id").loc[:, lambda table: table.nunique() > 1].add_prefix("static_")
    model = LGBMRegressor(
        objective="tweedie",
        tweedie_variance_power=1.1,
        n_estimators=500,
        learning_rate=0.05,
        num_leaves=127 if len(past) > 100_000 else 15,
        colsample_bytree=0.8,
        verbose=-1,
    )
    horizon = future["ds"].nunique()
    engine = MLForecast({"units": model}, frequency, lags=lags, lag_transforms=transforms, date_features=date_parts)
    engine.fit(
        past.join(static, on="unique_id"),
        static_features=list(static),
        dropna=False,
        prediction_intervals=PredictionIntervals(n_windows=2, h=horizon),
    )
    drivers = future if future.shape[1] > 2 else None
    rows = engine.predict(horizon, level=[80], X_df=drivers, ids=list(future["unique_id"].unique()))
    return rows.assign(p10=rows["units-lo-80"], p50=rows["units"], p90=rows["units-hi-80"])


def main(folder: Path) -> None:
    settings = tomllib.loads((folder / "fashcast.toml").read_text(encoding="utf-8"))
    grain, horizon, start = settings["grain"], settings["horizon"], pd.Timestamp(settings["as_of"] + timedelta(days=1))
    frequency = {"day": "D", "week": f"W-{start.day_name()[:3].upper()}", "month": "MS"}[grain]
    sales, step = read(folder / "data/sales.parquet"), pd.tseries.frequencies.to_offset(frequency)
    # One period more than the horizon, to hold whatever comes later.
    periods = pd.date_range(step.rollback(sales["date"].min()), start + horizon * step, freq=step, unit="ns")

    series = list_series(sales, folder / "data")
    rows = zero_filled(series, sales, periods, horizon)
    plan = folder / "data/plan.parquet"
    drivers = planned(rows, plan_by_period(plan, periods, grain)) if plan.exists() else rows[[]]
    table = rows[["unique_id", "ds", "y"]].join(drivers)
    past, future = table[table["ds"] < start], table[table["ds"] >= start].drop(columns="y")
    predicted = forecast(past, future, series, grain, frequency)

    on_sale = (rows["period"] <= rows["last"]) & (drivers.get("open", 1) > 0)
    demand = rows.assign(on_sale=on_sale).merge(predicted, on=["unique_id", "ds"])
    demand[OUTPUT] = demand[OUTPUT].clip(lower=0).mul(demand["on_sale"], axis="index")
    with duckdb.connect(folder / "warehouse.duckdb") as warehouse:
        warehouse.execute("create schema forecast")
        warehouse.from_df(demand).select("sku, store, ds::date as date, units, p10, p50, p90").create("forecast.demand")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
