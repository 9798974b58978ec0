import re
from datetime import date
from pathlib import Path

import pytest
from helpers import build_error, write_project

from fashcast_db.errors import FashcastError
from fashcast_db.settings import Settings, SourceSettings, load_settings


def load(folder, text):
    return load_settings(write_project(folder, settings=text.encode()))


def test_a_data_folder_alone_has_the_defaults(tmp_path):
    (tmp_path / "data").mkdir()
    variables = load_settings(tmp_path).variables()
    assert (variables["grain"], variables["horizon"], variables["first_weekday"]) == ("day", 28, 0)
    assert variables["quantiles"] == {"p10": 0.1, "p50": 0.5, "p90": 0.9}


def test_another_folder_is_not_a_project(tmp_path):
    assert "is not a project" in build_error(tmp_path)


def test_a_misnamed_file_is_not_passed_over(tmp_path):
    (tmp_path / "data").mkdir()
    (tmp_path / "fashcast.toml.txt").write_text('grain = "week"')
    assert "fashcast.toml.txt: settings are read only from" in build_error(tmp_path)


@pytest.mark.parametrize(
    ("text", "name", "value"),
    [
        ('grain = "Week"', "horizon", 13),
        ('grain = "month"', "horizon", 6),
        ('\ufeffgrain = "month"\r\nhorizon = 36\r\n', "horizon", 36),
        ('week_start = "Sunday"', "first_weekday", 6),
        ('country = "uk"', "country", "GB"),
        ('as_of = "2025-01-31"', "as_of", date(2025, 1, 31)),
        ("quantiles = [0.57, 0.025]", "quantiles", {"p2_5": 0.025, "p57": 0.57}),
        ('methods = "lightgbm"', "methods", ["lightgbm"]),
        ('preset = "standard"\nengine = "duckdb"\ncombine = "vote"', "combine", "vote"),
    ],
)
def test_values(tmp_path, text, name, value):
    assert load(tmp_path, text).variables()[name] == value


@pytest.mark.parametrize(
    ("text", "line", "fix"),
    [
        ("grain = week", 1, "straight quotes"),
        ("horizon = 7\nhorizon = 8\n", 2, "set twice"),
        ("quantiles = [0.1,\n", 1, "not valid TOML"),
        ("# horizn\n\nhorizn = 7", 3, "Did you mean horizon?"),
        ('grain = "weekly"', 1, "Did you mean week?"),
        ("grain = 7", 1, "Choose from: day, month, week."),
        ('horizon = "7"', 1, "a whole number"),
        ("horizon = true", 1, "a whole number"),
        ("horizon = 0", 1, "1 or more"),
        ("horizon = 1e9", 1, "a whole number"),
        ('horizon = 365\ngrain = "week"', 1, "counts weeks, and can be at most 157"),
        ("as_of = 20250131", 1, "2025-01-31"),
        ('as_of = "31.01.2025"', 1, "2025-01-31"),
        ('country = "XX"', 1, "two-letter code"),
        ('timezone = "Berlin"', 1, "Europe/Berlin"),
        ('timezone = "Europe"', 1, "Europe/Berlin"),
        ("horizon = 7\nquantiles = [\n  10,\n  90,\n]", 2, "from 0.001 to 0.999"),
        ("quantiles = []", 1, "1 to 99 numbers"),
        ("quantiles = [nan]", 1, "from 0.001 to 0.999"),
        ("quantiles = [0.1, 0.10000001]", 1, "p10 twice"),
        ('methods = ["lightgbm", "prophet"]', 1, "There is no method 'prophet'"),
        ("methods = []", 1, "one or more"),
        ('preset = "careful"', 1, "'careful' is not available. Choose from: standard, thorough."),
        ("memory_limit = 4", 1, 'such as "4GB"'),
        ('memory_limit = "200MB"', 1, "1GB or more"),
        ('memory_limit = "80%"', 1, 'such as "4GB"'),
        ('memory_limit = "4 gigs"', 1, 'such as "4GB"'),
        ("memory_limit = inf", 1, 'such as "4GB"'),
        ('engine = "flink"', 1, "'flink' is not available"),
        ('[spark]\nmastr = "local"', 2, "Did you mean master?"),
        ('[spark]\nprefix = "My shop"', 2, '"shop_"'),
        ("[spark]\noptions = { a = [1] }", 2, "spark.executor.memory"),
        ("spark = 1", 1, "[spark]"),
        ('combine = "median"', 1, "'median' is not available"),
        ('decimal = ","', 1, "under a line such as [sources.sales]"),
        ("sources = 1", 1, "[sources.sales]"),
        ('[sources]\nsales = "orders.csv"', 2, "[sources.sales]"),
        ('\n[sources.sale]\ndecimal = ","', 2, "Did you mean sales?"),
        ('[sources.sales]\ndecimal = ","\nhorizon = 7', 3, "above the first line in [brackets]"),
        ('[sources.sales]\ndecimal = ","\n[sources.plan]\ndecimal = ";"', 4, '"." or ","'),
        ('[sources.Product]\npath = "a.csv"', 1, "Did you mean products?"),
        ('[sources."my data"]\npath = "a.csv"', 1, "lower-case letters"),
        ('[sources.sales]\nwhere = "Status <>"', 2, "not an SQL expression"),
        ('[sources.sales]\nwhere = "true); select (1"', 2, "one SQL expression"),
        ('[sources.sales]\nwide = { header = "date", cells = "units" }', 2, 'headers = "date"'),
        ("[sources.sales]\ncolumns = { date = 3 }", 2, 'date = "Day"'),
        ('[sources.sales]\noverlap = "last"', 2, '"replace" or "add"'),
        ("[sources.sales]\nheader_row = 0", 2, "from 1"),
        ('[sources.sales]\nurl = "a.db"', 1, "both a url and a table"),
        ('[sources.sales]\nurl = "a.db"\ntable = "lines"\nfill_down = "store"', 1, "rows have no order"),
        ('[sources.sales]\nseperator = ";"', 2, "Did you mean separator?"),
        ('[sources.sales]\nseparator = "tab"', 2, "one character"),
        ('[sources.sales]\nencoding = "base64"', 2, "cp1250"),
        ('[sources.sales]\ndate_format = "DD.MM.YYYY"', 2, "%d.%m.%Y"),
        ('[sources.sales]\ndate_format = ["%d.%m.%Y", "%D.%m.%Y"]', 2, "%d.%m.%Y"),
    ],
)
def test_a_fault_is_given_its_line_and_fix(tmp_path, text, line, fix):
    with pytest.raises(FashcastError) as refusal:
        load(tmp_path, text)
    assert f"fashcast.toml, line {line}: " in str(refusal.value)
    assert fix in str(refusal.value)
    assert str(refusal.value).count("fashcast.toml, line") == 1


@pytest.mark.parametrize("ending", ['"', ""])
def test_a_password_is_not_repeated(tmp_path, ending):
    with pytest.raises(FashcastError, match=r"line [12]") as refusal:
        load(tmp_path, f'[sources.sales]\nurl = "postgresql://shop:s3same@localhost/shop{ending}')
    assert "s3same" not in str(refusal.value)


def test_the_manual_has_each_setting_and_a_sound_example(tmp_path):
    manual = (Path(__file__).parents[1] / "docs" / "settings.md").read_text(encoding="utf-8")
    listed = set(re.findall(r"^\| `(\w+)`", manual, re.MULTILINE))
    assert listed == {*Settings.model_fields, *SourceSettings.model_fields} - {"sources"}
    example, of_a_source = re.findall(r"```toml\n(.*?)```", manual, re.DOTALL)
    assert list(load(tmp_path, example).variables()["quantiles"]) == ["p2_5", "p50", "p97_5"]
    assert load(tmp_path, of_a_source).sources["sales"].columns["sku"] == ["Model", "Size"]
