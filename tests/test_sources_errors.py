"""A file that cannot be read rightly is refused, with the place and the fix."""

import gzip
import re
from datetime import date

import pytest
from helpers import build_error, daily_sales, write_project
from test_sources import parquet, read

from fashcast_db.errors import FashcastError

START = "Report\n\ndate,sku,units\n2025-03-13,a,1\n\n"  # the next row is the sixth
DAYS = [date(2025, 3, 13), date(2025, 3, 14)]

REFUSALS = {
    "no column": ("sales.csv", "Day,Qty,sku\n1,2,3\n", ["no column date and no column units", "Day, Qty, sku"]),
    "unknown separator": ("sales.csv", "date~units\n1~2\n", ["separator", "[sources.sales]"]),
    "one column twice": ("sales.csv", "date,units,Units\n", ["units and Units"]),
    "empty": ("plan.csv", "\n", ["is empty"]),
    "no rows": ("sales.csv", "date,units\n", ["no rows"]),
    "number": ("sales.csv", START + "2025-03-14,a,two\n", ['row 6, column units: "two"', "decimal"]),
    "two decimal marks": ("sales.csv", START + '2025-03-14,a,1.5\n2025-03-14,a,"2,5"\n', ["row 7", '"2,5"']),
    "blank units": ("sales.csv", START + "2025-03-14,a\n", ["row 6, column units", "required"]),
    "blank date": ("sales.csv", START + "2025-03-14,a,1\n,,5\n", ["row 7, column date", "required"]),
    "date": ("sales.csv", START + "2025-02-30,a,1\n", ['row 6, column date: "2025-02-30"', "date_format"]),
    "year": ("sales.csv", START + "0202-03-14,a,1\n", ['row 6, column date: "0202-03-14"', "1900"]),
    "after a cell of two lines": ("sales.csv", START + '2025-03-14,"a\nb",1\nsoon,a,1\n', ["row 7"]),
    "control characters": ("sales.csv", START + "2025-03-14,a,\x1b[2J\n", ['"\\u001b[2J"']),
    "long row": ("sales.csv", START + "2025-03-14,a,1,5\n", ["row 6", "4 cells", "header has 3"]),
    "open quote": ("sales.csv", START + '2025-03-14,"a,1\n2025-03-15,a,1\n', ["row 6", "quote"]),
    "open quote in text": ("products.csv", 'sku,description\na,"big\nb,small\n', ["row 2", "quote"]),
    "day or month": (
        "sales.csv",
        "date,units\n03/03/2025,1\n02/03/2025,1\n",
        ["row 3, column date", "2 March 2025 or 3 February 2025", '"%d/%m/%Y"', '"%m/%d/%Y"', "[sources.sales]"],
    ),
    "day or year": ("sales.csv", "date,units\n25-03-14,1\n25-03-15,1\n", ["14 March 2025", '"%y-%m-%d"']),
    "thousands or decimals": ("sales.csv", START + "2025-03-14,a,1.200\n", ["row 6", "1.2 or 1200", 'decimal = ","']),
    "flag": ("plan.csv", "date,open\n2025-03-13,maybe\n", ['row 2, column open: "maybe"', "yes or no"]),
    "discount": ("plan.csv", "date,discount\n2025-03-13,20\n", ["row 2, column discount", "20%"]),
    "negative price": ("plan.csv", "date,price\n2025-03-13,-5\n", ["row 2, column price", "negative"]),
    "product twice": ("products.csv", "sku\na\n\nb\n a\n", ["rows 2 and 5", '"a"']),
    "store twice": ("stores.parquet", parquet(store=[1, 2, 2]), ["rows 2 and 3", '"2"']),
    "no key": ("products.csv", "sku,size\n,M\nb,L\n", ["row 2, column sku"]),
    "plan conflict": (
        "plan.csv",
        "date,sku,price\n2025-03-13,a,\n2025-03-13,a,9.5\n2025-03-13,b,7\n2025-03-13,a,8\n",
        ["rows 3 and 5", "price is both 8 and 9.5", 'date 2025-03-13, sku "a"'],
    ),
    "weather conflict": ("weather.csv", "date,Sky\n2025-03-13,sun\n2025-03-13,fog\n", ["rows 2 and 3", "sky"]),
    "late date": ("sales.csv", daily_sales([1] * 5) + "2042-01-03,1\n", ["row 7", "2042-01-03", "end on 2024-01-05"]),
    "two late dates": ("sales.csv", daily_sales([1] * 40) + "2042-01-03,1\n2025-01-03,1\n", ["row 43", "2025-01-03"]),
    "early date": ("sales.csv", daily_sales([1] * 5) + "2014-01-03,1\n", ["row 7", "before"]),
    "parquet nan": ("sales.parquet", parquet(date=DAYS, units=[1, float("nan")]), ["row 2, column units"]),
    "parquet infinity": ("sales.parquet", parquet(date=DAYS, units=[float("inf"), 1]), ["row 1", "too large"]),
    "not parquet": ("sales.parquet", "date,units\n", ["not a whole Parquet file"]),
    "not text": ("sales.csv", b"date,units\n\x81\xff,1\n", ["encoding"]),
    "unmarked utf-16": ("sales.csv", START.encode("utf-16-le"), ["encoding"]),
    "wrong header over long rows": ("sales.csv", "Tag~Menge\n1~2,5\n", ["no column date"]),
    "cut gzip": ("sales.csv.gz", gzip.compress(START.encode())[:-9], ["not a whole gzip file"]),
    "workbook": ("products.xlsx", b"PK", ["not a whole .xlsx"]),
    "old workbook": ("products.xls", b"PK", ["Save it as products.csv or products.xlsx"]),
}


@pytest.mark.parametrize("case", REFUSALS)
def test_refusal(tmp_path, case):
    name, content, parts = REFUSALS[case]
    with pytest.raises(FashcastError) as refusal:
        read(tmp_path, name, content, "*")
    assert [part for part in [f"data/{name}", *parts] if part not in str(refusal.value)] == [], refusal.value


@pytest.mark.parametrize("text", ["02/03/2025", "2-3-25 10:00", "Sun 02/03/2025"])
def test_the_suggested_date_format_works(tmp_path, text):
    with pytest.raises(FashcastError) as refusal:
        read(tmp_path, "sales.csv", f"date,units\n{text},1\n")
    setting = re.search(r'date_format = ".*?"', str(refusal.value))[0]
    rows, _ = read(tmp_path, "sales.csv", f"date,units\n{text},1\n", "date", f"[sources.sales]\n{setting}")
    assert rows == [(date(2025, 3, 2),)]


def test_as_of_vouches_for_a_late_date(tmp_path):
    rows, _ = read(tmp_path, "sales.csv", daily_sales([1] * 5) + "2024-09-01,1\n", "max(date)", "as_of = 2024-09-01")
    assert rows == [(date(2024, 9, 1),)]


@pytest.mark.parametrize(
    ("strays", "parts"),
    [
        ([f"1970-01-0{day}" for day in range(5, 0, -1)], ["row 106: the date 1970-01-01", "50 years"]),
        ([f"2034-01-0{day}" for day in range(1, 6)], ["row 102: the date 2034-01-01", "after the other sales"]),
        (["2014-02-01", "2034-02-01"], ["row 103: the date 2034-02-01"]),
    ],
)
def test_several_stray_dates(tmp_path, strays, parts):
    with pytest.raises(FashcastError) as refusal:
        read(tmp_path, "sales.csv", daily_sales([1] * 100) + "".join(f"{day},1\n" for day in strays))
    assert [part for part in parts if part not in str(refusal.value)] == [], refusal.value


def test_rare_sales_have_no_far_date(tmp_path):
    content = "date,units\n2023-01-05,1\n2023-04-11,1\n2023-06-20,1\n2024-01-02,1\n"
    assert read(tmp_path, "sales.csv", content, "count(*)")[0] == [(4,)]


def test_missing_sales(tmp_path):
    message = build_error(write_project(tmp_path, {"data/orders.csv": START}))
    assert "no data/sales.csv" in message
    assert "orders.csv" in message


def test_two_files_for_one_source(tmp_path):
    project = write_project(tmp_path, {"data/sales.csv": START, "data/sales.parquet": parquet(date=DAYS)})
    assert "data/sales.csv and data/sales.parquet" in build_error(project)
