"""Adding a feature and judging it, as the manual tells it."""

import csv
import io
import re
import shlex
import shutil
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from helpers import build, build_error, fashcast, query, write_project
from scipy import stats
from shop import write_frames

from fashcast_db import Project
from fashcast_db.settings import Settings
from fashcast_db.workbench.effect import compare
from fashcast_db.workbench.queries import Queries

PAGE = (Path(__file__).parents[1] / "docs" / "workbench.md").read_text()
FILES = dict(re.findall(r"`(\S+)`:\n\n```sql\n(.*?)```", PAGE, re.DOTALL))
PREVIEW, BUILD, BUILD_AGAIN, RANK = (shlex.split(line) for line in re.findall(r"^fashcast (.*)", PAGE, re.MULTILINE))
HELPED, REFUSED = re.findall(r"```text\n(.*?)```", PAGE, re.DOTALL)
MEMBERS, LAST_DAYS = FILES
WAPE = "select sum(abs(units - actual)) / sum(actual) from evaluation.backtest"


@pytest.fixture(scope="module")
def walked(tmp_path_factory):
    """The project after the first feature, its error before that, and what the two commands said."""
    lines = pd.MultiIndex.from_product([pd.date_range("2023-01-02", periods=672), list("abc")], names=["date", "sku"])
    lines = lines.to_frame()
    rate = np.where((lines["date"] - lines["date"].min()).dt.days % 17 == 0, 120, 40)
    sales = lines.assign(units=np.random.default_rng(0).poisson(rate))
    project = write_frames(tmp_path_factory.mktemp("members"), "horizon = 28", sales=sales)
    assert "Did it help" not in build(project).out
    [(before,)] = query(project, WAPE)
    write_project(project, {MEMBERS: FILES[MEMBERS]})
    return project, before, [fashcast(*command, "--project", project) for command in (PREVIEW, BUILD)]


@pytest.fixture
def project(walked, tmp_path):
    return shutil.copytree(walked[0], tmp_path / "shop")


def assert_triples(project):
    marked = "(date - date '2023-01-02') % 17 = 0"
    means = query(project, f"select avg(units) from forecast.demand group by {marked} order by {marked}")
    assert [mean for (mean,) in means] == pytest.approx([40, 120], rel=0.1)


def test_a_new_file_is_learned_from_and_the_build_says_that_it_helped(walked):
    project, before, (preview, built) = walked
    assert re.findall(r"(\S+) +true", preview.out) == ["2023-01-02", "2023-01-19", "2023-02-05"]
    assert_triples(project)
    [(after,)] = query(project, WAPE)
    assert f"was {before:.2%} before and is {after:.2%} after" in built.out
    assert re.sub(r"[\d.]{4,}", "", HELPED) in re.sub(r"[\d.]{4,}", "", built.out)


def test_a_leak_is_refused_and_once_mended_is_noise(project):
    write_project(project, {LAST_DAYS: FILES[LAST_DAYS]})
    refused = fashcast(*BUILD_AGAIN, "--project", project)
    assert refused.code == 1
    assert [line for line in REFUSED.splitlines() if line not in refused.err] == []
    report = build(write_project(project, {LAST_DAYS: FILES[LAST_DAYS].replace(" + 1", "")})).out
    assert re.search(r"change to features.last_days, .* no more than noise", report)
    assert "Did it help" not in build(project).out


def test_days_marked_with_text_triple_too_and_new_data_is_not_compared(project):
    with (project / "data/sales.csv").open("a") as file:
        file.write("2023-03-01,a,1\n")
    report = build(write_project(project, {MEMBERS: FILES[MEMBERS].replace("true", "'yes'")})).out
    assert "the error cannot be compared: the data changed too." in report
    assert_triples(project)


def test_rank_gives_the_error_of_a_build_without_the_family(walked, project):
    published = (project / "warehouse.duckdb").read_bytes()
    result = fashcast(*RANK, "--project", project)
    best, *rest = rows = list(csv.DictReader(io.StringIO(result.out)))
    assert (best["family"], best["verdict"]) == ("features.members_day", "helps"), result
    assert float(best["wape_without"]) == pytest.approx(walked[1])
    assert float(best["wape_with"]) == pytest.approx(query(project, WAPE)[0][0])
    assert {row["family"]: row["verdict"] for row in rest}["features.calendar"] == "noise"
    assert rows == sorted(rows, key=lambda row: -float(row["error_removed"]))
    assert (project / "warehouse.duckdb").read_bytes() == published


def test_rank_needs_a_trained_model(short_project, tmp_path):
    result = fashcast("rank", "--project", shutil.copytree(short_project, tmp_path / "shop"))
    assert (result.code, result.out) == (1, "")
    assert "cannot be ranked" in result.err


@pytest.mark.parametrize(("dates", "shift", "verdict"), [(3, 0.5, "noise"), (12, 0.1, "noise"), (40, -0.9, "better")])
def test_the_margin_is_that_of_a_t_test_on_dates(bare_project, dates, shift, verdict):
    """Each date's luck is shared by 25 series, so a test on rows would call all of these real."""
    luck = np.random.default_rng(dates).normal(size=dates)
    luck += shift - luck.mean()
    rows = pd.DataFrame({"date": np.repeat(range(dates), 25), "sku": np.tile(range(25), dates), "store": 1})
    before = rows.assign(origin=0, actual=20, units=25)
    with Project(bare_project).runner() as runner:
        runner.connection.register("one", before)
        runner.connection.register("other", before.assign(units=25 + luck[rows["date"]]))
        queries = Queries(runner, Settings())
        found = compare(queries, "one", "other")
        assert compare(queries, "one", "(from other where date > 0)") is None
    assert stats.ttest_1samp(luck[rows["date"]], 0).pvalue < 0.1
    low, high = stats.ttest_1samp(luck, 0).confidence_interval()
    assert (found.before, found.after) == pytest.approx((0.25, (5 + shift) / 20))
    assert (found.noise, found.verdict) == (pytest.approx((high - low) / 2 / 20, rel=0.02), verdict)


def test_awkward_keys_and_values_are_joined_and_unused_features_noted(project):
    files = {
        "models/features/kinds.sql": """
            -- grain: SKU, Date
            select 'a'::enum('a', 'b') as "SKU", timestamp '2024-11-05 09:30' as "Date", true as flag,
                7::tinyint as small, 1.5::decimal(4, 1) as exact, 'x'::enum('x') as kind,
                timestamptz '2024-11-02 10:00:00+00' as seen, interval 36 hours as wait, 'inf'::double as endless,
                'nan'::float as nan, 1e300 as huge, null as nothing, 2 as "sum(a, ""b"") [x]: {y}"
        """,
        "models/features/text.sql": "-- grain: origin\nselect '2024-11-03' as origin, 4 as x",
        "models/features/misspelt.sql": "-- grain: store\nselect 12 as store, 1 as x",
        "models/features/bare.sql": "-- grain: date\nselect date '2024-11-05' as date",
        "models/features/helper.sql": "select 1 as x",
        "models/mine/reader.sql": "from {{ ref('features.helper') }}",
    }
    report = build(write_project(project, files)).out
    joined = (
        """select columns('^(kinds|text)[.]') from learning.features where "kinds.flag" = 1 and origin = '2024-11-03'"""
    )
    assert query(project, joined, work=True) == [(1, 7, 1.5, "x", 3, 1.5, None, None, None, None, 2, 4)]
    assert re.findall(r"Note on (features.\w+).*?: (\w+ \w+ \w+)", report) == [
        ("features.bare", "It has only"),
        ("features.misspelt", "None of its"),
    ]


def test_a_feature_dated_by_day_on_a_weekly_grain_is_noted(project):
    marked = pd.date_range("2023-01-02", periods=40, freq="17D")
    text = f"-- grain: date\nselect unnest({list(marked.astype(str))}) as date, 1 as x"
    write_project(project, {MEMBERS: text}, "grain = 'week'")
    result = fashcast("preview", "notes.unused_features", "--format", "csv", "--project", project)
    assert f"features.members_day,feature_dated_by_day,{sum(marked.day_of_week > 0)}," in result.out


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("select 'all' as sku, 1 as x", "it names no grain. Open the file with a line such as `-- grain: sku, date`"),
        ("-- grain: sku, weekday\nselect 'all' as sku, 1 as weekday, 1 as x", "its grain has weekday"),
        ("-- grain: sku\nselect 'all' as sku, [1] as sizes", "the column sizes is of type INTEGER[]"),
        ("-- grain: sku\nselect 'all' as sku, {'a': 1} as parts", "the column parts is of type STRUCT"),
        ("-- grain: date\nselect '31.01.2024' as date, 1 as x", 'holds "31.01.2024", which is not a date'),
        ("-- grain: date\nselect unnest(['2024-01-12 09:00', '2024-01-12 10:00']) as date, 1 as x", "several rows"),
    ],
)
def test_a_feature_that_cannot_be_joined_is_refused(short_project, tmp_path, text, said):
    project = write_project(shutil.copytree(short_project, tmp_path / "shop"), {"models/features/odd.sql": text})
    message = build_error(project)
    assert said in message
    assert message.startswith(str(project / "models/features/odd.sql"))
