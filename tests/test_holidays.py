"""Public holidays, retail days and last year's counterparts, against dates from a printed calendar."""

from datetime import date, timedelta

import pytest
from helpers import query, run_models, write_project

MODELS = ["features.holidays", "features.retail_days", "panel.last_year", "notes.places"]
SALES = "date,units\n2022-01-03,1\n2022-01-04,1\n2023-06-01,1\n2024-12-30,1\n2024-12-31,1\n"
STORES = """
    store,country,region,open_date
    munich,,Bayern,
    nuremberg,Deutschland,DE-BY,
    berlin,,BE,
    bremen,,"HB,HE",
    lost,,Atlantis,
    london,United Kingdom,England,
    paris,FRA,,
    nowhere,Narnia,,
    later,,BY,2024-03-01
"""


def made(folder, settings, stores=None):
    files = {"data/sales.csv": SALES} | ({"data/stores.csv": stores} if stores else {})
    run_models(write_project(folder, files, settings), *MODELS)
    return folder


@pytest.fixture(scope="module")
def chain(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("LANGUAGE", "de")
        return made(tmp_path_factory.mktemp("chain"), "country = 'DE'", STORES)


@pytest.fixture(scope="module")
def weekly(tmp_path_factory):
    return made(tmp_path_factory.mktemp("weekly"), "country = 'DE'\ngrain = 'week'")


def rows(project, sql):
    return query(project, sql, work=True)


def counterparts(project):
    found = rows(project, "select date, date_then, is_feast from panel.last_year")
    return {str(day): (str(then), is_feast) for day, then, is_feast in found}


def test_each_store_has_the_holidays_that_hold_for_sure_where_it_is(chain):
    def off(day):
        found = rows(chain, f"select region from features.holidays where date = '{day}' and is_holiday = 1")
        return {region for (region,) in found}

    assert off("2024-01-06") == {"Bayern", "DE-BY", "BY"}
    assert off("2024-03-08") == {"BE"}
    assert off("2024-05-30") == {"Bayern", "DE-BY", "BY"}  # Hesse has it, and Bremen does not
    assert off("2024-08-26") == {"England"}
    assert off("2024-10-03") == {"Bayern", "DE-BY", "BY", "BE", "HB,HE", "Atlantis", "all"}
    notes = rows(chain, "select kind, rows, message from notes.places order by kind")
    assert [(kind, count, message.split('"')[1]) for kind, count, message in notes] == [
        ("several_regions", 1, "HB,HE"),
        ("unknown_country", 1, "Narnia"),
        ("unknown_region", 1, "Atlantis"),
    ]


@pytest.mark.parametrize(
    ("day", "expected"),
    [
        ("2024-01-06", (1, "regional", "Epiphany", 2 / 8, 0, 0)),  # the ninth store is not yet open
        ("2024-03-08", (0, "none", "none", 1 / 9, 14, 14)),
        ("2024-03-29", (1, "easter", "Good Friday", 7 / 9, 0, 0)),
        ("2024-03-30", (0, "none", "none", 0, 2, 1)),
        ("2024-10-03", (1, "national", "German Unity Day", 6 / 9, 0, 0)),
        ("2024-12-25", (1, "christmas", "Christmas Day", 8 / 9, 0, 0)),
    ],
)
def test_a_day_in_bavaria(chain, day, expected):
    sql = f"select * exclude (country, region, date) from features.holidays where region = 'Bayern' and date = '{day}'"
    assert rows(chain, sql) == [pytest.approx(expected, abs=1e-4)]


def test_retail_days_follow_the_country(chain):
    def days(country):
        sql = f"""
            select occasion, strftime(date, '%m-%d') from features.retail_days
            where country = '{country}' and year(date) = 2023 and days_to_occasion = 0
        """
        return dict(rows(chain, sql))

    everywhere = {"black_friday": "11-24", "cyber_monday": "11-27", "christmas": "12-25", "singles_day": "11-11"}
    everywhere |= {"valentines_day": "02-14", "easter": "04-09", "lunar_new_year": "01-22"}
    everywhere |= {"eid_al_fitr": "04-21", "eid_al_adha": "06-28"}
    assert days("DE") == everywhere | {"mothers_day": "05-14", "fathers_day": "05-18"}
    assert days("United Kingdom") == everywhere | {"mothers_day": "03-19", "fathers_day": "06-18"}
    assert days("FRA") == everywhere | {"mothers_day": "06-04", "fathers_day": "06-18"}
    assert days("Narnia") == everywhere | {"mothers_day": "05-14", "fathers_day": "06-18"}


@pytest.mark.parametrize(
    ("flag", "first", "last"),
    [
        ("black_friday", "11-29", "11-29"),
        ("cyber_weekend", "11-30", "12-02"),
        ("before_christmas", "11-27", "12-23"),
        ("christmas_rush", "12-17", "12-23"),
        ("before_feast", "03-24", "03-30"),
    ],
)
def test_retail_flags(chain, flag, first, last):
    sql = f"select min(date), max(date) from features.retail_days where country = 'DE' and year(date) = 2024 and {flag}"
    assert rows(chain, sql) == [(date.fromisoformat(f"2024-{first}"), date.fromisoformat(f"2024-{last}"))]


def test_last_year_is_aligned_on_the_feast(chain):
    then = counterparts(chain)
    assert then["2024-07-10"] == ("2023-07-12", False)
    assert then["2024-03-29"] == ("2023-04-07", True)  # Good Friday
    assert then["2024-04-12"] == ("2023-03-31", False)  # would have been the Friday after Easter
    assert then["2024-11-29"] == ("2023-11-24", True)  # Black Friday
    assert then["2024-11-22"] == ("2023-11-17", False)  # would have been Black Friday
    assert then["2024-12-24"] == ("2023-12-24", True)
    assert then["2025-01-01"] == ("2024-01-01", True)
    for year in (2022, 2023, 2024):  # Easter moves by four weeks at most here, and no day is lost or used twice
        spring = [date(year, 2, 1) + timedelta(days) for days in range(120)]
        assert sorted(then[str(day)][0] for day in spring) == [str(day - timedelta(364)) for day in spring]


def test_by_week_flags_are_shares(weekly):
    sql = "select is_holiday, chain_off, days_to, days_since from features.holidays where date = '{}'"
    assert rows(weekly, sql.format("2024-12-23")) == [pytest.approx((2 / 7, 2 / 7, 0, 0))]
    assert rows(weekly, sql.format("2024-04-22")) == [(0, 0, 3, 14)]
    sql = "select black_friday, cyber_weekend, before_christmas, occasion from features.retail_days"
    assert rows(weekly, f"{sql} where date = '2024-11-25'") == [pytest.approx((1 / 7, 2 / 7, 5 / 7, "black_friday"))]
    then = counterparts(weekly)
    assert then["2024-03-25"] == ("2023-04-03", True)
    assert then["2024-11-25"] == ("2023-11-20", True)
    assert then["2024-12-23"] == ("2023-12-25", True)
    assert then["2024-07-08"] == ("2023-07-10", False)


@pytest.mark.parametrize(
    ("country", "feast", "feast_then"),
    [("TR", "2024-04-10", "2023-04-21"), ("CN", "2024-02-10", "2023-01-22"), ("GR", "2024-05-05", "2023-04-16")],
)
def test_a_chain_is_aligned_on_its_own_feasts(tmp_path, country, feast, feast_then):
    then = counterparts(made(tmp_path, f"country = '{country}'"))
    assert then[feast] == (feast_then, True)
    assert then["2024-03-31"] == ("2023-04-02", False)  # the western Easter


def test_without_a_country_there_are_retail_days_but_no_holidays(tmp_path):
    made(tmp_path, "grain = 'month'")
    assert rows(tmp_path, "from features.holidays") == rows(tmp_path, "from notes.places") == []
    sql = "select country, black_friday from features.retail_days where date = '2024-11-01'"
    assert rows(tmp_path, sql) == [("all", 1 / 30)]
    assert counterparts(tmp_path)["2024-03-01"] == ("2023-03-01", False)
