"""Exports that would give plausible wrong numbers."""

from datetime import date, timedelta

import pytest
from helpers import build, build_error, daily_sales, query, run_models, write_project

MONDAY = date(2024, 1, 1)


def till(days, last_times, saturday_times=("10:00", "13:55")):
    """A shop that trades until about 19:30, and on Saturdays until two."""
    lines = ["date,units"]
    for number in range(days):
        day = MONDAY + timedelta(number)
        usual = saturday_times if day.weekday() == 5 else ("10:00", f"19:{20 + number % 30}")
        lines += [f"{day} {time},2" for time in (last_times if number == days - 1 else usual)]
    return "\n".join(lines)


def staged(folder, sales, settings=""):
    run_models(write_project(folder, {"data/sales.csv": sales}, settings), "notes.partial_day")
    [(as_of,)] = query(folder, "select as_of from staging.span", work=True)
    return (as_of - MONDAY).days + 1, query(folder, "select rows, message from notes.partial_day", work=True)


@pytest.mark.parametrize(
    ("days", "last_times", "known_days"),
    [
        (30, ["09:30", "11:05"], 29),
        (30, ["09:30", "17:00"], 29),
        (30, ["09:30", "19:05"], 30),
        (34, ["10:00", "13:50"], 34),  # a whole Saturday
        (13, ["10:00", "13:50"], 13),  # the second one
        (34, ["10:00", "11:00"], 33),
        (4, ["10:05"], 3),
    ],
)
def test_a_last_day_that_stops_early_is_set_aside(tmp_path, days, last_times, known_days):
    known, notes = staged(tmp_path, till(days, last_times))
    assert known == known_days
    assert [rows for rows, _ in notes] == [len(last_times)] * (known_days < days)


@pytest.mark.parametrize(
    ("units", "known_days"),
    [([100] * 28 + [20], 28), ([100] * 28 + [60], 29), ([5] * 28 + [1], 29), (([100] * 6 + [10]) * 4, 28)],
)
def test_without_time_stamps_only_a_stark_shortfall_counts(tmp_path, units, known_days):
    assert staged(tmp_path, daily_sales(units))[0] == known_days


def test_a_partial_sunday_leaves_its_week_incomplete(tmp_path):
    assert staged(tmp_path, till(28, ["11:00"]), "grain = 'week'")[0] == 21


def test_as_of_keeps_a_partial_day_and_the_note_says_so(tmp_path):
    known, [(_, message)] = staged(tmp_path, till(30, ["11:05"]), "as_of = 2024-01-30")
    assert known == 30 and "stop at 11:05" in message and "It is used" in message


def test_a_missing_month_is_unknown_and_all_that_is_set_aside_is_counted(tmp_path):
    lines = [line for line in till(100, ["10:00", "10:30", "11:00"]).splitlines() if "2024-03" not in line]
    report = build(write_project(tmp_path, {"data/sales.csv": "\n".join(lines)}, "horizon = 7")).out
    assert [units for (units,) in query(tmp_path, "from forecast.total select units")] == pytest.approx(
        [4] * 7, rel=0.1
    )
    assert "No sales line from 2024-03-01 to 2024-03-31" in report
    assert "Note on sales (3 rows): 2024-04-09 seems only partly exported" in report


def test_too_many_series_are_refused_before_they_are_made(tmp_path):
    files = {
        "data/sales.csv": "date,sku,store,units\n" + "".join(f"2024-01-01,a,{store},1\n" for store in range(3000)),
        "data/products.csv": "sku,release_date\n" + "".join(f"{sku},2024-01-05\n" for sku in range(2000)),
    }
    assert "That makes 6,003,000 series" in build_error(write_project(tmp_path, files))
