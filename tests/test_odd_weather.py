"""Weather and signals come in every shape, and none of them may break the build."""

import numpy as np
import pandas as pd
import pytest
from helpers import build, run_models
from shop import HORIZON, assert_sound, read, write_frames

AS_OF = pd.Timestamp("2024-03-31")
DAYS = pd.date_range("2023-10-02", "2024-04-07")
CLASHING = [
    *["step", "period", "origin", "basis", "cycle", "units", "step_band", "last_day", "recency", "preference"],
    *["weather", "text", "temperature_change", "temperature_band"],
]


def chain(folder, grain="day", **frames):
    lines = pd.MultiIndex.from_product([DAYS[DAYS <= AS_OF], ["north", "south"]], names=["date", "store"]).to_frame()
    sales = lines.assign(units=np.random.default_rng(0).poisson(9, len(lines)))
    stores = pd.DataFrame({"store": ["north", "south"], "city": ["Kiel", "Ulm"]})
    return write_frames(folder, f"grain = '{grain}'\nhorizon = {HORIZON[grain]}", sales=sales, stores=stores, **frames)


def test_columns_may_have_any_name_and_a_city_no_weather(tmp_path):
    names = [*CLASHING, "Humidity %s in %"]
    values = {name: 100 * place + DAYS.day for place, name in enumerate(names)}
    frame = pd.DataFrame({"date": DAYS, **values, "text": np.where(DAYS.day % 2, "it's 5%s", "dry")})
    build(chain(tmp_path, weather=frame.assign(city="Kiel", temperature=DAYS.day), signals=frame))
    assert_sound(tmp_path)
    [weather] = read(tmp_path, f"features.weather where date = '{AS_OF}' and origin = date", work=True).itertuples()
    assert (weather.city, weather.step_, weather.period_, weather.origin_, weather.basis_) == (
        "Kiel",
        31,
        131,
        231,
        331,
    )
    assert (weather.temperature_change, weather.temperature_change_) == (2, 1231)
    signals = read(tmp_path, f"features.signals where origin = '{AS_OF}'", work=True)
    assert list(signals["cycle_latest"]) == [431, 431]
    assert list(read(tmp_path, "meta.data_notes where kind = 'city_without_weather'")["rows"]) == [1]


@pytest.mark.parametrize(
    ("grain", "days", "columns", "known"),
    [
        ("day", DAYS, {"sky": "sun"}, ["sun", "sun"]),
        ("week", DAYS, {"temperature": DAYS.day}, [28, 28]),
        ("month", DAYS, {"temperature": DAYS.day}, [16, 16]),
        ("day", DAYS[:40], {"temperature": 5}, []),
        ("day", DAYS[DAYS > AS_OF], {"temperature": 5}, []),
    ],
    ids=["text only", "by week", "by month", "ended long ago", "future only"],
)
def test_weather_without_a_city(tmp_path, grain, days, columns, known):
    chain(tmp_path, grain, weather=pd.DataFrame({"date": days, **columns}))
    readers = ["weather.effects", "evaluation.weather_effect", "analysis.weather_sensitivity", "panel.cycles"]
    run_models(tmp_path, *readers)
    rows = read(tmp_path, f"weather.known where origin = '{AS_OF}' and step = 0", work=True)
    assert list(rows[next(iter(columns))]) == known
    assert read(tmp_path, "weather.effects", work=True).empty
