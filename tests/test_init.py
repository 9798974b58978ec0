"""`fashcast init`, on made-up files in the shape of real exports."""

import random
import shlex
import tomllib
from datetime import date, timedelta
from pathlib import Path

import openpyxl
import pytest
from helpers import fashcast, only_built_in, query, run_models, write_project

from fashcast_db import Project
from fashcast_db.pipeline import BUILT_IN_MODELS
from fashcast_db.start.template import assignment
from fashcast_db.start.vocabulary import meaning

TILL = """\
Umsatzliste;;;;;
Datum:;15.03.2025;;;;

Belegdatum;Filial-Nr.;Art.-Nr.;STÜCK;Einzelpreis (€);Gesamtpreis
13.03.2025;07;00731;1.200;3,50;4.200,00
14.03.2025;07;00731;2-;3,50;7,00-
14.03.2025;12;MÜTZE;1;19,90;19,90
Summe;;;1.199;;4.212,90
"""
WEB_SHOP = """\
Name,Financial Status,Paid at,Created at,Lineitem quantity,Lineitem name,Lineitem price,Lineitem sku,Cancelled at,Location
#1,paid,2025-09-08 09:13:00 -0700,2025-09-08 09:12:00 -0700,1,Cardigan,80.00,FERN,,Kiosk
#1,,,2025-09-08 09:12:00 -0700,2,Beanie,20.00,MOSS,,
#2,voided,,2025-09-09 21:40:00 -0700,4,Cardigan,80.00,FERN,2025-09-10 08:00:00 -0700,Pier
#2,,,2025-09-09 21:40:00 -0700,8,Beanie,20.00,MOSS,,
#3,paid,2025-09-10 21:00:00 -0700,2025-09-10 21:00:00 -0700,16,Beanie,20.00,MOSS,,
"""  # noqa: E501
DOUBTFUL = "Order Date,Ship Date,SKU,EAN,Qty\n2025-03-13,2025-03-15,A,4001,1\n2025-03-14,2025-03-16,B,4002,2\n"


@pytest.fixture(scope="module", autouse=True)
def only_input_models(tmp_path_factory):
    """The built-in models that come before the panel. Init runs no others."""
    graph = Project(write_project(tmp_path_factory.mktemp("empty"))).graph()
    kept = graph.models.keys() - graph.downstream(name for name in graph.models if name.startswith("panel."))
    with only_built_in(tmp_path_factory.mktemp("models"), kept):
        yield


@pytest.fixture(autouse=True)
def elsewhere(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def init(text, *options, code=0, encoding="utf-8"):
    Path("export.2025.CSV").write_text(text, encoding)
    result = fashcast("init", "shop", "--sales", "export.2025.CSV", *options)
    assert result.code == code, result.err
    return " ".join((result.err if code else result.out).split())


def settings():
    return tomllib.loads(Path("shop/fashcast.toml").read_text())


def read(columns):
    run_models("shop", "sources.sales")
    return query("shop", f"select {columns} from sources.sales order by all", work=True)


def test_a_german_till_report(monkeypatch):
    monkeypatch.setattr("fashcast_db.pipeline.BUILT_IN_MODELS", BUILT_IN_MODELS)
    said = init(TILL, encoding="cp1252")
    assert "Rows 3 Dates 2025-03-13 to 2025-03-14 Units 1,201 sold, 2 returned Products 2 Stores 2" in said
    assert "Gesamtpreis 4.200,00 not used: a total" in said
    assert "Totals and footers" in said
    assert sorted(map(str, Path("shop").rglob("*"))) == ["shop/data", "shop/data/sales.csv", "shop/fashcast.toml"]
    assert Path("shop/data/sales.csv").read_bytes() == TILL.encode("cp1252")
    assert read("date, sku, store, units, price")[0] == (date(2025, 3, 13), "00731", "07", 1200, 3.5)


def test_a_web_shop_export_and_its_cancelled_orders():
    said = init(WEB_SHOP)
    assert "Units 31 sold" in said and "Cancelled lines are counted" in said
    path = Path("shop/fashcast.toml")
    path.write_text(path.read_text().replace("# where", "where"))
    assert read("units, sku, store") == [(1, "FERN", "Kiosk"), (2, "MOSS", "Kiosk"), (16, "MOSS", None)]


def test_two_candidates_are_named_and_options_settle_them():
    said = init(DOUBTFUL, code=1)
    assert "--date 'Order Date' or --date 'Ship Date'" in said and "--sku SKU or --sku EAN" in said
    assert not Path("shop").exists()
    init(DOUBTFUL, "--date", "ship date", "--sku", "EAN")
    assert read("date, sku") == [(date(2025, 3, 15), "4001"), (date(2025, 3, 16), "4002")]


def test_an_ambiguous_date_is_settled_by_an_option():
    text = "day,qty\n02/03/2025,1\n04/07/2025,1\n"
    said = init(text, code=1)
    assert "export.2025.CSV, row 2" in said and "--date-format %m/%d/%Y" in said and "fashcast.toml" not in said
    assert "2025-02-03 to 2025-04-07" in init(text, "--date-format", "%m/%d/%Y")


def test_rows_without_units_can_be_left_out():
    text = "Day,Product,SKU,Units sold\n2025-03-13,Tee,A,2\n2025-03-14,Gift wrap,B,\n"
    option = shlex.split(init(text, code=1).partition("add --where")[2])[0]
    assert "Units 2 sold" in init(text, "--where", option)
    assert read("sku") == [("A",)]


def test_a_price_that_is_the_line_total_is_not_read():
    text = "date,sku,units,price\n" + "".join(f"2025-03-0{units},A,{units},{units * 25}\n" for units in range(1, 6))
    assert "price grows with the units" in init(text)
    assert read("distinct price") == [(None,)]


@pytest.mark.parametrize(
    ("header", "dates", "grain", "week_start"),
    [
        ("Week", [date(2025, 1, 3) + timedelta(weeks=week) for week in range(5)], "week", "saturday"),
        ("Week starting", [date(2025, 1, 5) + timedelta(weeks=week) for week in range(5)], "week", "sunday"),
        ("Month", [date(2025, month, 1) for month in range(1, 6)], "month", None),
    ],
)
def test_the_grain_follows_the_dates(header, dates, grain, week_start):
    init(f"{header},Sold\n" + "".join(f"{day},5\n" for day in dates))
    assert (settings()["grain"], settings().get("week_start")) == (grain, week_start)


def test_dates_as_headers():
    said = init("Article,Shop,29/09/2025,30/09/2025,Total\n0101,Leeds,2,1,3\n0102,York,4,,4\nTotal,,6,1,7\n")
    assert "2025-09-29 to 2025-09-30 Units 7 sold" in said


def test_a_workbook_with_a_cover_sheet():
    book = openpyxl.Workbook()
    book.active.append(["Rapport des ventes"])
    sheet = book.create_sheet("Ventes")
    for row in (["Mars"], [], ["Date de vente", "Code article", "Qté"], [date(2025, 3, 3), 40117, 2]):
        sheet.append(row)
    book.save("ventes.xlsx")
    result = fashcast("init", "shop", "--sales", "ventes.xlsx")
    assert result.code == 0, result.err
    assert read("date, sku, units") == [(date(2025, 3, 3), "40117", 2)]


def test_headers_stay_text():
    header = 'a "b" \\ \x1b[31m\n# c'
    said = init('date,qty,"a ""b"" \\ \x1b[31m\n# c",Size\n2025-03-13,1,X,M\n', "--sku", header, "--sku", "size")
    assert "\x1b" not in said
    assert read("sku") == [("X|M",)]


def test_any_text_survives_as_toml():
    draw = random.Random(4)
    for _ in range(200):
        text = "".join(draw.choices([*map(chr, range(160)), "€", "\u2028", "🧣"], k=20))
        assert tomllib.loads(assignment("a", [text, text])) == {"a": [text, text]}


@pytest.mark.parametrize(
    ("kind", "headers"),
    [
        ("date", "ORDER_DATE, orderDate, Bestelldatum, Fecha de venta, Data, Verkoopdatum, Created at"),
        ("sku", "Item No., Artikelnummer, Réf. article, Código de producto, Codice articolo, StockCode, product_id"),
        ("store", "Branch, Store ID, Filiale, Magasin, Tienda, Punto vendita, Winkel"),
        ("units", "QTY, Stueck, Quantité, Cantidad, Q.tà, Aantal, Ilość, Menge (Stk)"),
        ("price", "Unit Price, Preis €, Prix unitaire TTC, Precio unitario, Preço, Preis in EUR"),
        ("total", "Line total, Total price, Price (total), Gesamtpreis, Importe, Amount"),
        (None, "Date of birth, Cost price, Lineitem compare at price, Stock quantity, Customer ID, Line no"),
    ],
)
def test_usual_names(kind, headers):
    assert {header: meaning(header)[0] for header in headers.split(", ")} == dict.fromkeys(headers.split(", "), kind)


@pytest.mark.parametrize("name", ["fashcast.toml", "warehouse.duckdb", "data/sales.csv", "data/Sales.xlsx"])
def test_nothing_is_overwritten(name):
    Path("shop/data").mkdir(parents=True)
    Path("shop", name).write_text("mine")
    assert "never overwrites" in init(TILL, code=1)
    assert [path.read_text() for path in Path("shop").rglob("*.*")] == ["mine"]


def test_a_failure_while_writing_leaves_nothing(monkeypatch):
    replace = Path.replace

    def full_disk(path, target):
        if Path(target) == Path("shop/fashcast.toml"):
            raise OSError("No space left on device")
        return replace(path, target)

    monkeypatch.setattr(Path, "replace", full_disk)
    assert "No space left" in init(TILL, code=1)
    assert not Path("shop").exists()


@pytest.mark.parametrize(
    ("text", "options", "message"),
    [
        ("", [], "is empty"),
        ("date,qty\n", [], "no rows"),
        ("date,zahl\n2025-03-13,1\n", [], "Add --units COLUMN, with one of: date, zahl"),
        ("date,qty\n2025-03-13,1\n", ["--units", "qtty"], "Did you mean qty?"),
        ("date,qty\n2025-03-13,1\n", ["--decimal", "x"], "--decimal cannot have this value"),
        ("date,qty\n2025-03-13,1\n2025-03-14,two\n", [], "export.2025.CSV, row 3, column qty"),
    ],
)
def test_a_refusal_leaves_nothing(text, options, message):
    assert message in init(text, *options, code=1)
    assert not Path("shop").exists()
