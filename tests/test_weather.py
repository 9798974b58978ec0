"""Simulated dresses that follow the temperature, and socks that do not."""

import shutil

import numpy as np
import pandas as pd
import pytest
from helpers import build, fashcast, query, run_models, write_project
from scipy import stats
from shop import latest_origin, read, what_changed, write_frames

PER_DEGREE = 0.05
CITIES = {"Kiel": 0, "Ulm": 3}


def simulate(seed=0, days=800, ahead=7, shift=6):
    """Sales with their expected values, and weather whose forecast is `shift` degrees off what was coming."""
    random = np.random.default_rng(seed)
    dates = pd.date_range("2022-01-03", periods=days + ahead)
    weather, sales = [], []
    for city, warmth in CITIES.items():
        spells = pd.Series(random.normal(0, 8, len(dates))).ewm(alpha=0.3).mean().to_numpy()
        degrees = warmth + 10 - 8 * np.cos(2 * np.pi * dates.day_of_year.to_numpy() / 365) + spells
        degrees = (degrees + shift * (np.arange(len(dates)) >= days)).round(1)
        rain, sky = random.exponential(2, len(dates)).round(1), random.choice(["sun", "cloud"], len(dates))
        weather.append(pd.DataFrame({"date": dates, "city": city, "temperature": degrees, "rain": rain, "sky": sky}))
        for number in range(5):
            usual = (3 + 2 * number) * np.where(dates.day_of_week == 5, 1.5, 1)
            for category, expected in {"dresses": usual * np.exp(PER_DEGREE * (degrees - 12)), "socks": usual}.items():
                keys = {"date": dates, "sku": f"{category}{number}", "store": city, "category": category}
                sales.append(pd.DataFrame(keys | {"expected": expected, "units": random.poisson(expected)}))
    return pd.concat(sales), pd.concat(weather), dates[days - 1]


def write_chain(folder, sales, weather, as_of, settings="horizon = 14"):
    return write_frames(
        folder,
        settings,
        sales=sales.loc[sales["date"] <= as_of, ["date", "sku", "store", "units"]],
        products=sales[["sku", "category"]].drop_duplicates(),
        stores=pd.DataFrame({"store": list(CITIES), "city": list(CITIES)}),
        weather=weather,
    )


def assert_within_8_percent(project, sales, category):
    """Of the expected sales, on the week's total and on the mean day. A single day carries sampling noise."""
    demand = read(project, "forecast.demand", work=True)
    rows = demand.merge(sales, on=["sku", "store", "date"], suffixes=("", "_sold"))
    days = rows[rows["category"] == category].groupby("date")[["units", "expected"]].sum()
    assert len(days) == 7
    assert days["units"].sum() == pytest.approx(days["expected"].sum(), rel=0.08)
    assert (days["units"] / days["expected"] - 1).abs().mean() < 0.08


@pytest.fixture(scope="module")
def chain(tmp_path_factory):
    sales, weather, as_of = simulate()
    project = write_chain(tmp_path_factory.mktemp("weather"), sales, weather, as_of)
    build(project)
    return project, sales, weather, as_of


def test_weather_is_used_for_the_dresses_alone(chain):
    effect = read(chain[0], "evaluation.weather_effect").set_index(["category", "step_band"])
    assert effect.loc[("dresses", "1-7 days"), "used"] and not effect.loc["socks", "used"].any()
    assert effect.loc[("dresses", "1-7 days"), "gain"] > 0.3
    assert list(effect.loc["dresses", "basis"]) == ["observed", "usual"]
    assert query(chain[0], "select count(*) from meta.data_notes where kind = 'observed_weather'") == [(1,)]


@pytest.mark.parametrize("category", ["dresses", "socks"])
def test_the_forecast_of_a_warm_week(chain, category):
    assert_within_8_percent(*chain[:2], category)


def test_a_cold_week_moves_the_dresses_and_not_the_socks(chain, tmp_path):
    warm, sales, weather, as_of = chain
    weather = weather.assign(temperature=weather["temperature"] - 12 * (weather["date"] > as_of))
    cold = write_chain(shutil.copytree(warm, tmp_path / "cold"), sales, weather, as_of)
    run_models(cold, "forecast.demand", "forecast.by_category")
    assert_within_8_percent(cold, sales.assign(expected=sales["expected"] * np.exp(-12 * PER_DEGREE)), "dresses")
    socks = "forecast.by_category where category = 'socks'"
    assert list(read(cold, socks, work=True)["units"]) == pytest.approx(list(read(warm, socks)["units"]))


def test_later_sales_and_weather_change_no_backtest_forecast(chain, tmp_path):
    project, sales, weather, as_of = chain
    origin = latest_origin(project)
    sales = sales.assign(units=sales["units"].where(sales["date"] <= origin, 40 - sales["units"].clip(upper=39)))
    weather = weather.copy()
    weather.loc[weather["date"] > origin + pd.Timedelta(days=7), ["temperature", "sky"]] = [45, "hail"]
    run_models(write_chain(tmp_path, sales, weather, as_of), "evaluation.backtest", "learning.distributions")
    assert set(read(tmp_path, "weather.effects", work=True)["category"]) == {"dresses"}
    assert what_changed(project, tmp_path, origin) == []


def test_the_features_at_a_past_origin(chain):
    project, _, weather, as_of = chain
    origin = as_of - pd.Timedelta(weeks=3)
    rows = read(project, f"features.weather where city = 'Ulm' and origin = '{origin}' and date > origin", work=True)
    ulm = weather[weather["city"] == "Ulm"].set_index("date")
    around = ulm["temperature"].rolling(29, center=True).mean()
    usual = (around.shift(365) + around.shift(730)) / 2
    known = ulm["temperature"].where(ulm.index <= origin + pd.Timedelta(days=7), usual)
    rows = rows.sort_values("date")
    dates = rows["date"]
    assert list(rows["temperature"]) == pytest.approx(list(known[dates]), abs=1e-3)
    assert list(rows["temperature_over_usual"]) == pytest.approx(list((known - usual)[dates]), abs=1e-3)
    change = known - known.shift().rolling(3).mean()
    assert list(rows["temperature_change"]) == pytest.approx(list(change[dates]), abs=1e-3)
    assert list(rows["temperature_band"]) == [f"{t // 5 * 5:.0f} to {t // 5 * 5 + 5:.0f}" for t in known[dates]]
    assert list(rows["sky"][:7]) == list(ulm["sky"][dates[:7]]) and rows["sky"][7:].isna().all()


def test_a_backtest_knows_only_forecasts_issued_by_its_origin(tmp_path):
    sales, weather, as_of = simulate(days=70)
    origin = as_of - pd.Timedelta(weeks=2)
    issues = [(-3, 1, 50), (0, 1, 51), (-3, 2, 52), (1, 2, 53), (1, 3, 54), (0, 8, 55)]  # days after the origin
    issued = pd.DataFrame(
        {"issued": origin + pd.Timedelta(days=when), "date": origin + pd.Timedelta(days=step), "temperature": degrees}
        for when, step, degrees in issues
    )
    write_chain(tmp_path, sales, pd.concat([weather, issued.assign(city="Kiel")]), as_of)
    run_models(tmp_path, "features.weather")
    rows = read(tmp_path, f"features.weather where city = 'Kiel' and origin = '{origin}' and date > origin", work=True)
    observed = weather[weather["city"] == "Kiel"].set_index("date")["temperature"]
    lately = observed[:origin][-28:].mean()
    assert list(rows.sort_values("date")["temperature"]) == pytest.approx([51, 52] + [lately] * 12, abs=1e-3)


def test_sensitivity(chain):
    project, sales, weather, as_of = chain
    table = read(project, "analysis.weather_sensitivity")
    days = sales[sales["date"] <= as_of].groupby(["category", "store", "date"], as_index=False)["units"].sum()
    days = days.merge(weather, left_on=["store", "date"], right_on=["city", "date"])
    days["rate"] = days["units"] / days.groupby(["category", "city"])["units"].transform("mean")
    for (category, name), row in table[table["band"].isna()].set_index(["category", "weather"]).iterrows():
        own = days[days["category"] == category]
        correlation = stats.pearsonr(own["rate"], own[name]).statistic
        assert row["correlation"] == pytest.approx(correlation, abs=0.005)
        p_value = 2 * stats.norm.sf(abs(np.arctanh(row["correlation"])) * np.sqrt(own["date"].nunique() - 3))
        assert row["p_value"] == pytest.approx(p_value, abs=1e-4)
        assert (row["deseasoned_p_value"] < 0.001) == ((category, name) == ("dresses", "temperature"))
    [band] = table.query("category == 'dresses' and band == '15 to 20'").itertuples()
    warm = days.query("category == 'dresses' and 15 <= temperature < 20")["units"]
    assert (band.periods, band.mean_units) == (len(warm), pytest.approx(warm.mean()))


def test_a_season_is_not_taken_for_weather(tmp_path):
    sales, weather, as_of = simulate()
    season = np.exp(0.6 * np.cos(2 * np.pi * sales["date"].dt.day_of_year / 365))
    sales["units"] = np.random.default_rng(0).poisson(10 * season)
    run_models(
        write_chain(tmp_path, sales, weather, as_of), "evaluation.weather_effect", "analysis.weather_sensitivity"
    )
    assert not read(tmp_path, "evaluation.weather_effect", work=True)["used"].any()
    rows = read(tmp_path, "analysis.weather_sensitivity where weather = 'temperature' and band is null", work=True)
    assert (rows["correlation"] < -0.7).all() and (rows["deseasoned_correlation"].abs() < 0.12).all()


def test_honest_readers_of_the_weather_raise_no_alarm(chain, tmp_path):
    project = shutil.copytree(chain[0], tmp_path / "copy")
    mine = """
        -- grain: sku, store, origin
        select levels.sku, levels.store, levels.origin, levels.level, history.units, effects.effect, known.temperature
        from {{ ref('panel.levels') }} as levels
        join {{ ref('panel.series') }} as series using (series_id)
        join {{ ref('panel.calendar') }} as calendar on calendar.date = levels.origin
        left join {{ ref('panel.neutral_history') }} as history using (series_id, period)
        left join {{ ref('weather.past_effects') }} as effects using (category, city, period)
        left join {{ ref('weather.known') }} as known
            on known.city = series.city and known.origin = levels.origin and known.step = 3
    """
    write_project(project, {"models/features/mine.sql": mine})
    for model in ["features.aggregates", "weather.responses"]:
        assert fashcast("edit", model, "--project", project).code == 0
    result = fashcast("check", "--project", project)
    assert result.code == 0, result.err
