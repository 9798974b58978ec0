"""Files as people save them give the same rows as clean ones."""

import csv
import gzip
import io
import random
import re
from datetime import date, datetime, timedelta, timezone
from decimal import Decimal
from pathlib import Path
from zoneinfo import ZoneInfo

import duckdb
import pyarrow as pa
import pytest
from helpers import write_project
from pyarrow import parquet as pq

from fashcast_db.engines import ProjectEngine
from fashcast_db.runner import Graph, Runner
from fashcast_db.settings import load_settings
from fashcast_db.sources import source_models

CLEAN = "date,sku,units\n2025-03-13,00731,2\n2025-03-14,Forlì €,1200\n2025-03-15,12E3,-1\n"
CLEAN_ROWS = [(date(2025, 3, 13), "00731", 2), (date(2025, 3, 14), "Forlì €", 1200), (date(2025, 3, 15), "12E3", -1)]


def read(folder, name, content, columns="date, sku, units", settings=""):
    """Some columns of one file's typed rows, in order, and its notes. Runs nothing but that source."""
    write_project(folder, {f"data/{name}": content}, settings)
    model = "sources." + name.partition(".")[0].lower()
    with duckdb.connect() as connection:
        records = Runner(connection, Graph(source_models(folder, load_settings(folder), ProjectEngine()))).run([model])
        return connection.execute(f"select {columns} from {model} order by all").fetchall(), records[model].notes


def counts(notes):
    return {note.kind: note.rows for note in notes}


def parquet(**columns):
    pq.write_table(pa.table(columns), content := io.BytesIO())
    return content.getvalue()


FORMS = {
    "windows": CLEAN.replace("\n", "\r\n").encode("cp1252"),
    "mixed line endings": CLEAN.replace("\n", "\r", 2).replace("0\n", "0\r\n").rstrip().encode(),
    "unicode text": CLEAN.replace(",", "\t").encode("utf-16"),
    "marked and announced": ("sep=|\n" + CLEAN.replace(",", "|")).encode("utf-8-sig"),
    "spaced": CLEAN.replace("date,sku,units", ' Date , "SKU",UNITS ').replace(",0", ", 0").replace("3,-", "3 ,-"),
    "lookalike characters": CLEAN.replace("ì ", "i\u0300\u00a0"),
    "guarded key": CLEAN.replace("00731", '="00731"'),
    "titles": 'Sales "March\nDate:,2025-04-01\n,,\n\n' + CLEAN,
    "empty rows and columns": CLEAN.replace("\n", ",,\n\n,,,\n \n"),
    "repeated header": CLEAN.replace("2025-03-15", "date,sku,units\n2025-03-15"),
}


@pytest.mark.parametrize("form", FORMS)
def test_a_saved_file_reads_like_a_clean_one(tmp_path, form):
    rows, notes = read(tmp_path, "sales.csv", FORMS[form])
    left_out = {"titles": {"title_rows": 2}, "empty rows and columns": {"empty_rows": 4}}
    left_out["repeated header"] = {"empty_rows": 1}
    assert (rows, counts(notes)) == (CLEAN_ROWS, {"returns": 1} | left_out.get(form, {}))


def test_files_are_found_in_any_case_and_unpacked(tmp_path):
    assert read(tmp_path, "Sales.CSV.gz", gzip.compress(CLEAN.encode()))[0] == CLEAN_ROWS


def test_settings_name_what_is_not_detected(tmp_path):
    content = "date~sku~units\n02/03/25~Łódź~1.200\n".encode("cp1250")
    settings = '[sources.sales]\nencoding = "cp1250"\nseparator = "~"\ndecimal = ","\ndate_format = "%m/%d/%y"'
    assert read(tmp_path, "sales.txt", content, settings=settings)[0] == [(date(2025, 2, 3), "Łódź", 1200)]


@pytest.mark.parametrize(
    "ending",
    ["Total,,1201", ",Grand total,1201", "Summe 2025,,1201", ",,1201", "2025-03-15,Total,1201", "Exported on 4/1/25"],
)
def test_totals_and_footers_are_left_out_and_noted(tmp_path, ending):
    rows, [note, _] = read(tmp_path, "sales.csv", f"{CLEAN}\n{ending}\n")
    assert rows == CLEAN_ROWS
    assert (note.kind, note.rows) == ("totals_row", 1)
    assert "row 6" in note.message


def test_a_product_named_total_is_a_product(tmp_path):
    rows, notes = read(tmp_path, "sales.csv", "date,sku,units\nJan 2025,Total 90,1\nFeb 2025,a,3\nMar 2025,Total,7\n")
    assert ([sku for _, sku, _ in rows], notes) == (["Total 90", "a", "Total"], ())


def test_a_list_of_stores_loses_its_total_but_not_a_bare_store(tmp_path):
    rows, _ = read(tmp_path, "stores.csv", "store,area\nLeeds,5\nNew York,\nTotal,5\nSource: head office\n", "store")
    assert rows == [("Leeds",), ("New York",)]


@pytest.mark.parametrize(
    "spellings",
    [
        {"1,234.5": 1234.5, "$1,200": 1200, "(3)": -3, "-£2.50": -2.5, "1.2E+03": 1200, "1,00,000": 100000, ".5": 0.5},
        {"1.234,5": 1234.5, "1.200": 1200, "3-": -3, "2,50 €": 2.5, "19,-": 19, "1\u202f200 zł": 1200, "\u22124": -4},
        {"CHF 1'234.50": 1234.5, "+7": 7, "EUR 3": 3},
        {"0.125": 0.125, "1.200": 1.2},
    ],
)
def test_numbers(tmp_path, spellings):
    content = "date;sku;units\n" + "".join(f"2025-03-14;{n};{text}\n" for n, text in enumerate(spellings))
    assert [units for *_, units in read(tmp_path, "sales.csv", content)[0]] == list(spellings.values())


def test_one_column_shows_how_another_is_written(tmp_path):
    content = "sku;rrp;cost;release_date;end_date\na;1.200;3,50;02/03/2025;12/31/2025\n"
    rows, _ = read(tmp_path, "products.csv", content, "rrp, release_date")
    assert rows == [(1200, date(2025, 2, 3))]


def test_three_decimals_in_a_plain_csv_are_decimals(tmp_path):
    rows, _ = read(tmp_path, "signals.csv", "date,cpi\n2025-03-01,126.064\n2025-03-02,126.100\n", "cpi")
    assert rows == [(126.064,), (126.1,)]


@pytest.mark.parametrize(
    ("spellings", "day"),
    [
        (["2025-03-14", "2025/3/14 9:20", "20250314", "45730", "45730.75", "2025-03-14T23:30:00.123-07:00"], 14),
        (["14/03/2025", "14.3.25", "14-03-2025 18:00", "14. 3. 2025", "14-Mar-25", "14MAR2025", "14 March 2025"], 14),
        (["3/14/2025 11:59 PM", "03-14-25", "Friday, March 14th, 2025", "Mar 14, 2025 at 6:00 pm"], 14),
        (["2025-03", "03/2025", "Mar 2025", "March 2025", "01.03.2025"], 1),
        (["2025-W11"], 10),
    ],
)
def test_dates(tmp_path, spellings, day):
    content = "date;units\n" + "".join(f"{text};1\n" for text in spellings)
    assert read(tmp_path, "sales.csv", content, "date")[0] == [(date(2025, 3, day),)] * len(spellings)


def test_several_date_formats(tmp_path):
    content = "date,units\n07-11-2025,1\n07-11-25 10:00 +0900,1\n2025-07-11,1\n"
    settings = '[sources.sales]\ndate_format = ["%m-%d-%Y", "%m-%d-%y %H:%M %z"]'
    assert read(tmp_path, "sales.csv", content, "date", settings)[0] == [(date(2025, 7, 11),)] * 3


def test_a_timezone_moves_only_stamps_with_an_offset(tmp_path):
    stamps = ["2025-03-14 22:59:59.5Z", "2025-03-14 23:30", "2025-03-14T23:00:00Z", "3/14/2025 9:40 PM -0700"]
    content = "date,units\n" + "".join(f"{stamp},{n}\n" for n, stamp in enumerate(stamps))
    rows, _ = read(tmp_path, "sales.csv", content, "units, day(date)", 'timezone = "Europe/Berlin"')
    assert rows == [(0, 14), (1, 14), (2, 15), (3, 15)]


@pytest.mark.parametrize("zone", [ZoneInfo("America/Denver"), timezone(timedelta(hours=-7, minutes=-30))])
@pytest.mark.parametrize(("settings", "day"), [("", 14), ('timezone = "Europe/Berlin"', 15)])
def test_a_parquet_time_stamp_keeps_its_day_as_written(tmp_path, zone, settings, day):
    content = parquet(date=[datetime(2025, 3, 14, 23, 45, tzinfo=zone)], units=[1])
    assert read(tmp_path, "sales.parquet", content, "date", settings)[0] == [(date(2025, 3, day),)]


def test_parquet_columns_of_any_type_take_their_role(tmp_path):
    content = parquet(
        Date=[20250313, 20250314],
        sku=[40117.0, float("nan")],
        store=[7, 8],
        units=["1,5", "2"],
        price=[Decimal("19.90"), None],
    )
    rows, _ = read(tmp_path / "store=1" / "[a]'s", "sales.parquet", content, "* exclude (minute, source_file)")
    assert rows == [(date(2025, 3, 13), "40117", "7", 1.5, 19.9), (date(2025, 3, 14), None, "8", 2, None)]


def test_nan_is_blank(tmp_path):
    content = parquet(sku=["a", "b"], rrp=[5, float("nan")], weight=[float("inf"), 2])
    assert read(tmp_path, "products.parquet", content, "sku, rrp, weight")[0] == [("a", 5, None), ("b", None, 2)]


def test_plan_values(tmp_path):
    content = """
        date,store,promo,open,Discount %,price
        2025-03-13,all,Yes,TRUE,20,n/a
        2025-03-14,a,no,false,12.5%,
        2025-03-15,,1,0,,9
    """
    rows, _ = read(tmp_path, "plan.csv", content, "day(date), store, promo, open, discount, price")
    assert rows == [(13, None, 1, 1, 0.2, None), (14, "a", 0, 0, 0.125, None), (15, None, 1, 0, None, 9)]


def test_a_far_end_date_is_no_end(tmp_path):
    assert read(tmp_path, "products.csv", "sku,End Date\na,9999-12-31\n", "end_date")[0] == [(None,)]


def test_rows_that_agree_are_merged(tmp_path):
    content = "date,price,promo\n2025-03-13,5,\n2025-03-13,5.0,\n2025-03-13,,1\n2025-03-14,6,0\n"
    rows, [note] = read(tmp_path, "plan.csv", content, "price, promo")
    assert (rows, note.kind, note.rows) == ([(5, 1), (6, 0)], "repeated_rows", 2)


def test_unused_columns_of_the_sales_are_named(tmp_path):
    _, [note] = read(tmp_path, "sales.csv", "date,Article,units\n2025-03-13,a,1\n")
    assert "not used: Article." in note.message


@pytest.mark.parametrize("seed", range(12))
def test_any_mix_of_forms_reads_the_same(tmp_path, seed):
    chance = random.Random(seed)
    keys = ["o'neill; --", '32" waist', "a,b|c", "NA", "007", "Größe 38", "§±¤ ™°²", "two\nlines"]
    rows = [(date(2025, 3, 10 + n), chance.choice(keys), chance.randint(-9, 900_000) / 4) for n in range(15)]
    marks = str.maketrans(",.", chance.choice([",.", ".,", " ,", "'."]))
    day = chance.choice(["%Y-%m-%d", "%d.%m.%Y", "%m/%d/%y", "%d/%m/%Y %H:%M", "%d %b %Y", "%Y%m%d"])
    table = [["Date", " sku", "UNITS"]]
    table += [[f"{when:{day}}", sku, f"{units:,.2f}".translate(marks)] for when, sku, units in rows]
    table += chance.choice([[], [["Total", "", "1"]]])
    order = chance.sample(range(3), 3)
    csv.writer(
        text := io.StringIO(),
        delimiter=chance.choice(",;\t|"),
        lineterminator=chance.choice(["\n", "\r\n"]),
        quoting=chance.choice([csv.QUOTE_ALL, csv.QUOTE_MINIMAL]),
    ).writerows(chance.choice([[], [["Report"], []]]) + [[row[n] for n in order] for row in table])
    content = text.getvalue().encode(chance.choice(["utf-8", "utf-8-sig", "utf-16", "cp1252"]))
    assert read(tmp_path, "sales.csv", content)[0] == rows


def test_the_manuals_example(tmp_path):
    manual = (Path(__file__).parents[1] / "docs" / "exports.md").read_text(encoding="utf-8")
    written, expected = re.findall(r"```csv\n(.*?)```", manual, re.DOTALL)
    rows, _ = read(tmp_path, "sales.csv", written, "date, sku, store, units, price")
    assert [",".join(map(str, row)) for row in rows] == expected.splitlines()
