"""Small projects with made-up rows in the shape of real exports give the rows beside them, or are refused."""

import csv
import io
import shutil
from pathlib import Path

import pytest
from helpers import fashcast, query, run_models, write_project

EXPORTS = Path(__file__).parent / "fixtures" / "exports"
REFUSALS = {
    "refuse_ambiguous_dates": ["sales.csv", "column date", "2 March 2025 or 3 February 2025", "date_format"],
    "refuse_weekly_totals_as_days": ["sales.csv", "Friday", 'grain = "week"', "week_start", "saturday", "friday"],
}


def preview(name, folder):
    project = shutil.copytree(EXPORTS / name, folder / name)
    return fashcast("preview", "staging.sales", "--limit", 0, "--format", "csv", "--project", project)


def rows(text):
    return sorted((*keys, float(units)) for *keys, units in list(csv.reader(io.StringIO(text)))[1:])


@pytest.mark.parametrize("name", sorted(path.parent.name for path in EXPORTS.glob("*/expected.csv")))
def test_an_export_gives_its_sales(tmp_path, name):
    result = preview(name, tmp_path)
    assert rows(result.out) == rows((EXPORTS / name / "expected.csv").read_text(encoding="utf-8")), result.err


@pytest.mark.parametrize("name", REFUSALS)
def test_an_ambiguous_export_is_refused(tmp_path, name):
    result = preview(name, tmp_path)
    assert (result.code, [part for part in REFUSALS[name] if part not in result.err]) == (1, []), result.err


@pytest.mark.parametrize("encoding", ["cp1252", "utf-8", "utf-16"])
@pytest.mark.parametrize("title", ["# Export", "*** Export", "€ report", '"Export"'])
def test_a_title_that_opens_with_a_symbol_does_not_hide_the_encoding(tmp_path, title, encoding):
    text = f"{title}\ndate;store;units\n2025-03-03;Köln;2\n2025-03-04;Forlì;3\n"
    run_models(write_project(tmp_path, {"data/sales.csv": text.encode(encoding)}), "staging.sales")
    assert query(tmp_path, "select store, units from staging.sales order by date", work=True) == [
        ("Köln", 2),
        ("Forlì", 3),
    ]
