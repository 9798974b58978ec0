"""Workbooks, several files, and the settings that reshape an export."""

import csv
import gzip
import io
import random
import resource
import zipfile
from datetime import date, datetime, time, timedelta

import duckdb
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from helpers import build_error, query, run_models, spawn, write_project
from openpyxl import Workbook
from test_sources import counts, parquet, read

from fashcast_db.engines import ProjectEngine
from fashcast_db.errors import FashcastError
from fashcast_db.runner import Graph, Runner
from fashcast_db.settings import load_settings
from fashcast_db.sources import source_models

DAY = date(2025, 3, 13)


def workbook(merged=(), **sheets):
    """Each sheet is a list of rows, or a dictionary of cells."""
    book = Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.__setitem__(row, rows[row]) if isinstance(rows, dict) else sheet.append(row)
    for cells in merged:
        sheet.merge_cells(cells)
    book.save(content := io.BytesIO())
    return content.getvalue()


def read_all(folder, files, settings, columns="day(date), sku, store, units", source="sales"):
    write_project(folder, files, f"[sources.{source}]\n{settings}".encode())
    model = f"sources.{source}"
    with duckdb.connect() as connection:
        records = Runner(connection, Graph(source_models(folder, load_settings(folder), ProjectEngine()))).run([model])
        rows = connection.execute(f"select {columns} from {model} order by all").fetchall()
    return rows, counts(records[model].notes)


def refusal(*arguments, **options):
    with pytest.raises(FashcastError) as error:
        read_all(*arguments, **options)
    return str(error.value)


def test_the_minute_of_a_sale(tmp_path):
    stamps = ["2025-03-14", "2025-03-14 9:20:59", "3/14/2025 12:05 AM", "3/14/2025 9:41 PM", "45730.75"]
    content = "date,units\n" + "".join(f"{text},{n}\n" for n, text in enumerate([*stamps, "2025-03-14T23:30:10Z"]))
    minutes = [None, 560, 5, 1301, 1080]
    assert read(tmp_path, "sales.csv", content, "units, minute")[0] == list(enumerate([*minutes, 1410]))
    rows, _ = read(tmp_path, "sales.csv", content, "units, minute", 'timezone = "Asia/Kolkata"')
    assert rows == list(enumerate([*minutes, 300]))


def test_cells_of_a_workbook_count_for_their_value(tmp_path):
    rows = [
        [],
        [None, "Date", "SKU", "Units", "Price"],
        [None, DAY, 40117, 1.234, "1.200,50"],
        [None, datetime(2025, 3, 14, 9, 30), 55.1, 0, 19.9],
        [None, "15.03.2025", "00731", "2,5", None],
        [None, 45732, True, 1, 1],
    ]
    content = workbook(Notes=[["See the next sheet"]], Lines=rows)
    assert read(tmp_path, "sales.xlsx", content, "day(date), minute, sku, units, price")[0] == [
        (13, None, "40117", 1.234, 1200.5),
        (14, 570, "55.1", 0, 19.9),
        (15, None, "00731", 2.5, None),
        (16, None, "TRUE", 1, 1),
    ]


def test_a_fault_in_a_workbook_has_its_row_and_column(tmp_path):
    content = workbook(Lines={"B3": "date", "B4": DAY, "C4": 1, "B6": DAY, "C6": "two"})
    message = refusal(tmp_path, {"data/sales.xlsx": content}, 'columns = { units = "column3" }')
    assert 'data/sales.xlsx, row 6, column column3: "two"' in message


def test_a_merged_key_holds_for_each_row_but_a_merged_amount_does_not(tmp_path):
    rows = [["date", "store", "units", "price"], [DAY, 7, 1, 9], [None, None, 2], [DAY, None, 3]]
    content = workbook(merged=["A2:A3", "B2:B3", "D2:D3"], Lines=rows)
    assert read(tmp_path, "sales.xlsx", content, "units, store, price")[0] == [
        (1, "7", 9),
        (2, "7", None),
        (3, None, None),
    ]


def test_a_dated_total_of_fractions_is_left_out(tmp_path):
    content = workbook(A=[["date", "sku", "units"], [DAY, "a", 1.5], [DAY, "b", 2], [DAY, "Total", 3.5]])
    assert read(tmp_path, "sales.xlsx", content, "sum(units)")[0] == [(3.5,)]


def test_a_percentage_cell_is_a_share(tmp_path):
    for value in (0.2, 20):
        content = workbook(Plan=[["date", "Discount %"], [DAY, value]])
        assert read(tmp_path, "plan.xlsx", content, "discount")[0] == [(0.2,)]


def test_two_sheets_that_fit_are_ambiguous(tmp_path):
    files = {"data/sales.xlsx": workbook(A=[["date", "units"], [DAY, 1]], B=[["date", "units"], [DAY, 2]])}
    assert '"A" and "B"' in refusal(tmp_path, files, "")
    assert 'no sheet "C"' in refusal(tmp_path, files, 'sheet = "C"')
    assert read_all(tmp_path, files, 'sheet = "b"', "units")[0] == [(2,)]


def unzips_to_gigabytes():
    archive = zipfile.ZipFile(content := io.BytesIO(), "w", zipfile.ZIP_DEFLATED, compresslevel=1)
    with archive, archive.open("xl/worksheets/sheet1.xml", "w") as member:
        member.writelines(b" " * 10_000_000 for _ in range(101))
    return content.getvalue()


TOO_LARGE = {
    "far cell": ("sales.xlsx", lambda: workbook(A={"A1": "date", "XFD1048576": 1}), "column XFD and row 1048576"),
    "unzipped": ("sales.xlsx", unzips_to_gigabytes, "unzips to over 1 GB"),
    "unpacked": ("sales.csv.gz", lambda: gzip.compress(b"2025-03-13,1\n" * 1_000_000) * 500, "100 times its size"),
    "columns": ("sales.csv", lambda: "date,units" + ",x" * 100_000, "the limit is 5,000"),
}


@pytest.mark.parametrize("case", TOO_LARGE)
def test_what_is_too_large_is_refused_in_little_memory(tmp_path, case):
    name, content, cause = TOO_LARGE[case]
    project = write_project(tmp_path, {f"data/{name}": content()})
    run_models(project)  # leaves the templates parsed for the process
    process = spawn(
        *("preview", "sources.sales", "--project", project),
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_AS, (4 << 30, 4 << 30)),
    )
    message = " ".join(process.communicate()[1].split())
    assert (process.returncode, cause in message, "Traceback" in message) == (1, True, False), message


TILLS = {
    "in/till-9.csv": "date,store,units\n2025-03-13,a,1\n2025-03-14,a,2\n2025-03-14,b,3\n",
    "in/till-10.xlsx": workbook(A=[["Units", "Store", "Date"], [4, "a", date(2025, 3, 14)]]),
    "in/~$till-10.xlsx": b"lock",
}


def test_overlapping_files(tmp_path):
    path = 'path = "in/*"\n'
    message = refusal(tmp_path, TILLS, path)
    assert 'in/till-9.csv and in/till-10.xlsx both hold 2025-03-14 for the store "a"' in message
    assert read_all(tmp_path, TILLS, path + 'overlap = "replace"', "units") == (
        [(1,), (3,), (4,)],
        {"replaced_rows": 1},
    )
    assert read_all(tmp_path, TILLS, path + 'overlap = "add"', "sum(units)") == ([(10,)], {})


def test_a_day_whose_only_sale_was_cancelled_later_is_replaced(tmp_path):
    files = {
        "in/1.csv": "date,state,units\n2025-03-12,paid,1\n2025-03-13,paid,2\n",
        "in/2.csv": "date,state,units\n2025-03-13,void,2\n2025-03-14,paid,3\n",
    }
    rows, notes = read_all(tmp_path, files, 'path = "in/*"\noverlap = "replace"\nwhere = "state = \'paid\'"', "units")
    assert (rows, notes) == ([(1,), (3,)], {"filtered_rows": 1, "replaced_rows": 1})


def test_other_files_settle_the_order_of_day_and_month(tmp_path):
    def dated(**days):
        return {f"in/{name}.csv": f"date,units\n{day},1\n" for name, day in days.items()}

    files = dated(a="03/02/2025 9:15", b="14.03.2025")
    assert "in/a.csv, row 2" in refusal(tmp_path, files, 'path = "in/*"')  # dots tell nothing of slashes
    rows, notes = read_all(tmp_path, dated(c="03/13/2025"), 'path = "in/*"', "date, source_file")
    assert rows == [(date(2025, 3, 2), "in/a.csv"), (DAY, "in/c.csv"), (date(2025, 3, 14), "in/b.csv")]
    assert notes == {"date_order": 0}
    assert "in/a.csv, row 2" in refusal(tmp_path, dated(d="15/03/2025"), 'path = "in/*"')


@pytest.mark.parametrize("label", ["Summe", "Grand Total", " Totale:"])
def test_a_dated_total_in_any_language_is_left_out(tmp_path, label):
    files = {"data/sales.csv": f"date,sku,units\n2025-03-13,a,1\n2025-03-13,b,2\n2025-03-13,{label},3\n"}
    assert read_all(tmp_path, files, "", "sum(units)") == ([(3,)], {"totals_row": 1})


@pytest.mark.parametrize("last", ["2025-03-14,Total,,1.001", ",,,1.001"])
def test_subtotals_and_a_total_are_left_out_together(tmp_path, last):
    lines = ["a,Hull,1.002", "b,Hull,2,5-", "Subtotal,Hull,999,5", "a,York,1,5", ",York total,1,5"]
    lines = ["date,sku,store,units", *(f"2025-03-14,{line}" for line in lines), last]
    files = {"data/sales.csv": "\n".join(line.replace(",", ";", 3) for line in lines)}
    assert read_all(tmp_path, files, "", "units") == ([(-2.5,), (1.5,), (1002,)], {"totals_row": 3, "returns": 1})


def test_units_and_revenue_under_the_same_dates_are_not_added(tmp_path):
    files = {"data/sales.csv": ",Units,,Revenue,\nsku,2025-03-13,2025-03-14,2025-03-13,2025-03-14\na,1,2,10,20\n"}
    assert "2 columns headed 2025-03-13" in refusal(tmp_path, files, 'wide = { headers = "date", cells = "units" }')


@pytest.mark.parametrize(("header", "status"), [("État", "Annulée"), ("Tipo", "Anulado"), ("Makulerad", "ja")])
def test_a_build_knows_the_cancellations_that_init_knows(tmp_path, header, status):
    files = {"data/sales.csv": f'date,{header},units\n2025-03-13,"0,00",1\n2025-03-13,{status},2\n'}
    assert read_all(tmp_path, files, "")[1]["cancelled_lines"] == 1


def test_a_file_without_a_key_of_the_others_is_noted(tmp_path):
    files = {"in/1.csv": "date,sku,units\n2025-03-13,a,1\n", "in/2.csv": "date,units\n2025-03-14,1\n2025-03-14,1\n"}
    assert read_all(tmp_path, files, 'path = "in/*"', "count(sku)") == ([(1,)], {"missing_column": 2})


def test_products_in_several_files(tmp_path):
    files = {"in/1.csv": "sku,shot,fit\na,,1\nb,,2\n", "in/2.csv": "sku;fit;shot\nb;slim;2025-03-13\n"}
    assert "in/1.csv, row 3, and in/2.csv, row 2" in refusal(tmp_path, files, 'path = "in/*"', source="products")
    rows, _ = read_all(tmp_path, files, 'path = "in/*"\noverlap = "replace"', "sku, shot, fit", "products")
    assert rows == [("a", None, "1"), ("b", DAY, "slim")]


def test_fill_down_stops_at_the_next_order(tmp_path):
    files = {"data/sales.csv": "No,date,store,units\n1,2025-03-13,a,1\n,,,2\n2,2025-03-14,,3\n1,2025-03-15,,4\n"}
    rows, _ = read_all(tmp_path, files, 'fill_down = ["No", "date", "store"]\ncolumns = { order = "No" }')
    assert rows == [(13, None, "a", 1), (13, None, "a", 2), (14, None, None, 3), (15, None, None, 4)]


def test_wide_by_store_in_parquet(tmp_path):
    files = {
        "data/sales.parquet": parquet(
            date=[DAY, DAY], sku=["a", "b"], Leeds=[1.234, None], York=[2, 3], Total=[3.234, 3]
        )
    }
    rows, _ = read_all(tmp_path, files, 'wide = { headers = "store", cells = "units" }\nwhere = "units <> \'2\'"')
    assert rows == [(13, "a", "Leeds", 1.234), (13, "b", "York", 3)]


WIDE = 'wide = { headers = "date", cells = "units" }'


def test_a_wide_table_loses_its_totals(tmp_path):
    content = "Report\nsku,store,2025-03-13,2025-03-14,Total 2025\nTotal 90,a,1,-,1\n,a total,1,,1\nTotal,,1,,1\n"
    rows, notes = read_all(tmp_path, {"data/sales.csv": content}, WIDE)
    assert (rows, notes["totals_row"]) == ([(13, "Total 90", "a", 1)], 2)


@pytest.mark.parametrize(
    ("content", "settings", "parts"),
    [
        ("sku,2025-03-13,2025-03-14\na,1,2\nb,3,x\n", WIDE, ['row 3, column 2025-03-14: "x"']),
        ("sku,30/09/2025,31/09/2025\na,1,2\n", WIDE, ['"31/09/2025" is not a date']),
        ("sku,Sep 2025,Okt 2025\na,1,2\n", WIDE, ['"Okt 2025" is not a date']),
        ("date,a,b,units\n2025-03-13,x|y,z,1\n2025-03-13,x,y|z,1\n", 'columns.sku = ["a", "b"]', ['sku "x|y|z"']),
        ("sku,a,b\na,1,2\n", WIDE, ["no column headed by a date"]),
        ("date,Qty\n2025-03-13,1\n", 'columns = { units = "Qtty" }', ["columns.units", "Did you mean qty?"]),
        ("date,Qty\n2025-03-13,1\n", 'columns = { unit = "Qty" }', ["no column unit", "Did you mean units?"]),
        ("date,units\n2025-03-13,1\n", "where = \"Status = ''\"", ["where under", "Status", "date, units"]),
        ("date,units\n2025-03-13,1\n", "where = \"units = ''\"", ["No row", "where"]),
        ("date,units\n2025-03-13,1\n", 'fill_down = "Shop"', ["fill_down", "Shop"]),
        ("date,units\n2025-03-13,1\n", "header_row = 9", ["row 9", "header_row"]),
        ("date,units\n2025-03-13,1\n", 'path = "nowhere/*.csv"', ["matches no file"]),
    ],
)
def test_refusals(tmp_path, content, settings, parts):
    message = refusal(tmp_path, {"data/sales.csv": content}, settings)
    assert [part for part in parts if part not in message] == [], message


def test_names_and_headers_are_never_sql(tmp_path):
    files = {"in/o'; drop --.csv": 'date,record,cell_1,"x"" or \'1",units\n2025-03-13,a,b,c,1\n2025-03-13,a,b,,2\n'}
    settings = '''path = "in/*"\nwhere = """"x"" or '1" <> '' -- why"""\ncolumns.sku.sql = "record || cell_1"'''
    assert read_all(tmp_path, files, settings) == ([(13, "ab", None, 1)], {"filtered_rows": 1})


def test_cancelled_lines_and_returns_are_noted(tmp_path):
    files = {"data/sales.csv": "date,Status,units\n2025-03-13,Paid,-1\n2025-03-13,Cancelled,2\n2025-03-13,void,2\n"}
    assert read_all(tmp_path, files, "")[1] == {"cancelled_lines": 2, "unused_columns": 0, "returns": 1}


@pytest.mark.parametrize(
    ("name", "content", "columns", "row"),
    [
        ("deliveries", "date;sku;units\n13.03.2025;007;1,5\n", "date, sku, store, units", (DAY, "007", None, 1.5)),
        (
            "scenarios",
            "scenario,category,discount\nsale,all,20%\n",
            "scenario, category, discount",
            ("sale", None, 0.2),
        ),
        ("overrides", "date,factor,reason\n2025-03-13,1.5,fair\n", "factor, units, reason", (1.5, None, "fair")),
    ],
)
def test_the_planning_sources_are_typed(tmp_path, name, content, columns, row):
    rows, notes = read(tmp_path, f"{name}.csv", content, columns)
    assert (rows, counts(notes)) == ([row], {})


def test_a_model_can_use_a_source_of_ones_own(tmp_path):
    files = {
        "data/reviews.csv": "Reviews\nDate;SKU;Buyer ID;Stars;Text\n13.03.2025;731;12;4,5;fits well\n",
        "models/mine/stars.sql": "select * exclude (source_file) from {{ ref('sources.reviews') }}",
    }
    run_models(write_project(tmp_path, files, "[sources.reviews]"), "mine.stars")
    assert query(tmp_path, "from mine.stars", work=True) == [(DAY, "731", "12", 4.5, "fits well")]


def saved(chance, table):
    """The table as a file in a random format: its extension and its bytes."""
    extension = chance.choice([".csv", ".txt", ".csv.gz", ".xlsx", ".xlsx", ".parquet"])
    marks = str.maketrans(",.", chance.choice([",.", ".,", " ,", "'."]))
    day = chance.choice(["%Y-%m-%d", "%d.%m.%Y", "%m/%d/%Y", "%d/%m/%Y %H:%M", "%d %b %Y"])

    def text(value):
        if isinstance(value, float):
            return f"{value:,.2f}".translate(marks)
        return f"{datetime.combine(value, time(9, 5)):{day}}" if isinstance(value, date) else value

    order = chance.sample(range(len(table[0])), len(table[0]))
    header, *rows = [[row[number] for number in order] for row in table]
    if extension == ".parquet":
        return extension, parquet(**{text(name): [row[n] for row in rows] for n, name in enumerate(header)})
    header = [
        chance.choice([str, str.upper, " {} ".format])(name) if isinstance(name, str) else name for name in header
    ]
    rows.insert(chance.randrange(len(rows)), [None] * len(header))
    total = ["Total" if number == 0 else None for number in order]
    rows = [*chance.choice([[], [["Report"], []]]), header, *rows, *chance.choice([[], [total]])]
    if extension == ".xlsx":
        return extension, workbook(A=[[chance.choice([text(cell), cell, cell]) for cell in row] for row in rows])
    writer = csv.writer(
        content := io.StringIO(),
        delimiter=chance.choice(",;\t|"),
        lineterminator=chance.choice(["\n", "\r\n"]),
        quoting=chance.choice([csv.QUOTE_ALL, csv.QUOTE_MINIMAL]),
    )
    writer.writerows([map(text, row) for row in rows])
    encoded = content.getvalue().encode(chance.choice(["utf-8", "utf-8-sig", "utf-16", "cp1252"]))
    return extension, gzip.compress(encoded) if extension == ".csv.gz" else encoded


@pytest.mark.parametrize("seed", range(30))
def test_any_mix_of_files_and_settings_reads_the_same(tmp_path, seed):
    chance = random.Random(seed)
    is_wide, has_parts, has_cancelled, is_filled, overlaps = (chance.random() < 0.5 for _ in range(5))
    skus = [("007", "NA"), ("007", ""), ("12E3", '32"'), ("o'neill; --", "Größe 38")]
    stores, days = ["Köln", "01"], [DAY + timedelta(number) for number in range(6)]
    sold = {(day, store, sku): chance.randint(1, 900_000) / 4 for day in days for store in stores for sku in skus}

    def table(days, extra):
        header = ["Model", *["Size"] * has_parts, "Shop", "State", *(days if is_wide else ["Day", "Qty"])]
        rows = []
        for store in stores:
            lines = [(sku, state) for sku in skus for state in ["paid", "void"][: 1 + has_cancelled]]
            for number, (sku, state) in enumerate(lines):
                units = [sold[day, store, sku] + extra(day) for day in days]
                for cells in [units] if is_wide else zip(days, units, strict=True):
                    shop = None if is_filled and number else store
                    rows.append([*(sku if has_parts else ["|".join(sku)]), shop, state, *cells])
        return [header, *rows]

    tables = [table(days[: 3 + overlaps], lambda day: day >= days[3]), table(days[3:], lambda _: 0)]
    files = {f"in/{n}{end}": content for n, (end, content) in enumerate(saved(chance, each) for each in tables)}
    settings = [
        'path = "in/*"\ncolumns.store = "Shop"',
        'columns.sku = ["Model", "Size"]' if has_parts else 'columns.sku = "Model"',
        WIDE if is_wide else 'columns.date = "Day"\ncolumns.units = "Qty"',
        "where = \"State <> 'void'\"" * has_cancelled,
        'fill_down = ["Shop"]' * is_filled,
        'overlap = "replace"' * overlaps,
    ]
    rows, notes = read_all(tmp_path, files, "\n".join(settings), "date, store, sku, units")
    assert rows == sorted((day, store, "|".join(sku), units) for (day, store, sku), units in sold.items())
    assert notes.get("filtered_rows", 0) == 8 * (6 + overlaps) * has_cancelled
    assert notes.get("replaced_rows", 0) == 8 * overlaps


def write_parts(folder):
    """As Spark writes a table: several files for one date and store, and a key only in the folders' names."""
    for store, part, units in [("007", 0, 1), ("007", 1, 2), ("8", 0, 4)]:
        (own := folder / f"store={store}").mkdir(parents=True, exist_ok=True)
        rows = f"select date '2025-01-06' as date, {units} as units, '{part}' as status"
        duckdb.sql(rows).to_parquet(str(own / f"part-{part}.parquet"))
    (folder / "_SUCCESS").touch()


@pytest.mark.parametrize(
    ("path", "settings", "expected"),
    [
        ("data/sales.parquet", "", [("007", 3), ("8", 4)]),
        ("lake/lines", "[sources.sales]\npath = 'lake/lines'\nwhere = \"status <> '1'\"", [("007", 1), ("8", 4)]),
    ],
)
def test_a_folder_of_parquet_files_is_one_table(tmp_path, path, settings, expected):
    project = write_project(tmp_path / "sku=1", settings=settings)
    write_parts(project / path)
    run_models(project, "sources.sales")
    sold = "select store, sum(units) from sources.sales where sku is null group by store order by store"
    assert query(project, sold, work=True) == expected


def test_the_folder_of_a_delta_table_is_refused(tmp_path):
    write_parts(tmp_path / "data/sales.parquet")
    (tmp_path / "data/sales.parquet/_delta_log").mkdir()
    assert "whose files include deleted rows" in build_error(tmp_path)


def test_a_clock_time_in_the_type_that_spark_uses_for_instants_stays_as_written(tmp_path):
    (write_project(tmp_path, settings="timezone = 'America/Los_Angeles'") / "data").mkdir()
    rows = pa.table({"date": [datetime(2024, 1, 2)], "units": [1]})
    pq.write_table(rows, tmp_path / "data/sales.parquet", flavor="spark")
    run_models(tmp_path, "sources.sales")
    assert query(tmp_path, "select date from sources.sales", work=True) == [(date(2024, 1, 2),)]
