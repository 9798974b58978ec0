"""Excel workbooks. A column may mix numbers, dates and text, so each cell is read as text."""

import re
import zipfile
import zlib
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from fashcast_db.errors import FashcastError, suggest
from fashcast_db.runner import Scope
from fashcast_db.settings import SourceSettings
from fashcast_db.sources.catalog import Source
from fashcast_db.sources.delimited import END_MARK, load_cells
from fashcast_db.sources.files import DataFile
from fashcast_db.sources.headers import HEADER_WITHIN, header_score, own_column
from fashcast_db.sources.raw import NUMBER_MARK, Raw, numbered_columns, plain, refuse_many_columns, shown

MOST_BYTES = 1_000_000_000  # unzipped
MOST_CELLS = 30_000_000  # from A1 to the last row and column in use; columns A to Z of any sheet are within this
_FILLED_CELL = re.compile(rb""" r=["']([A-Z]{1,9})(\d{1,12})["'][^<>]*+(?<!/)>""")
_FAR_CELL = re.compile(rb""" r=["'][A-Z](?:[A-Z]|\d{7})""")


@dataclass(frozen=True)
class _Table:
    sheet: CalamineSheet
    top: list[list[str]]  # its rows, down to the header
    score: tuple[int, ...]


class _Quoted(dict[object, str]):
    """Each value as a cell of a CSV file, worked out once."""

    def __missing__(self, value: object) -> str:
        text = '"' + _text(value).replace('"', '""') + '"'
        if value not in (0, 1):  # to a dictionary, True is 1
            self[value] = text
        return text


def read_workbook(scope: Scope, file: DataFile, source: Source, settings: SourceSettings) -> Raw:
    try:
        has_merged_cells = _inspect(file)
        with CalamineWorkbook.from_path(file.path) as workbook:
            table = _find_table(workbook, has_merged_cells, file, source, settings)
    except (CalamineError, zipfile.BadZipFile, zlib.error, EOFError, RuntimeError):
        raise FashcastError(
            f"{file} is not a whole .xlsx workbook, or has a password. Save it again without one, or correct its name."
        ) from None
    *above, headers = table.top
    titles = sum(map(any, above))
    raw = Raw(file, numbered_columns(headers), lambda record: record + len(table.top), titles=titles)
    rows: Iterator[list[Any]] = islice(_rows(table.sheet), len(table.top), None)
    if has_merged_cells:
        keys = (
            own_column(name, raw, source, settings) for name in ("sku", "store") if name not in settings.made_by_wide
        )
        rows = _unmerged(rows, table, {raw.columns.index(key) for key in keys if key})
    quoted = _Quoted().__getitem__
    with TemporaryDirectory() as folder:
        copy = Path(folder, "rows.csv")
        with copy.open("w", encoding="utf-8", newline="") as text:
            text.writelines(",".join(map(quoted, row)) + "\n" if any(row) or 0 in row else '""\n' for row in rows)
            text.write(f"{END_MARK}\n")
        if not load_cells(scope, copy, raw.columns, ","):
            raise FashcastError(f"{file} has a row with over 2 MB of text. Remove the columns that hold it.")
    return raw


def _inspect(file: DataFile) -> bool:
    """Refuses what would fill the memory, which is set aside for empty cells too. Says whether cells are merged."""
    has_merged_cells = False
    with zipfile.ZipFile(file.path) as archive:
        if sum(member.file_size for member in archive.infolist()) > MOST_BYTES:
            raise FashcastError(f"{file} unzips to over {MOST_BYTES / 1e9:g} GB, which is the limit. Save it as CSV.")
        for name in (name for name in archive.namelist() if name.endswith(".xml")):
            is_far = False
            for piece in _pieces(archive, name):
                has_merged_cells = has_merged_cells or b"mergeCell " in piece
                is_far = is_far or bool(_FAR_CELL.search(piece))
            if is_far:
                _refuse_many_cells(file, _pieces(archive, name))
    return has_merged_cells


def _pieces(archive: zipfile.ZipFile, name: str) -> Iterator[bytes]:
    """They overlap, so that each tag is whole in one."""
    with archive.open(name) as member:
        piece = b""
        while more := member.read(1 << 20):
            yield (piece := piece[-500:] + more)


def _refuse_many_cells(file: DataFile, pieces: Iterator[bytes]) -> None:
    column, height = b"", 0
    for piece in pieces:
        if cells := _FILLED_CELL.findall(piece):
            column = max({column, *(letters for letters, _ in cells)}, key=lambda letters: (len(letters), letters))
            height = max(height, *(int(row) for _, row in cells))
        width = sum((letter - ord("@")) * 26**place for place, letter in enumerate(reversed(column)))
        if width * height > MOST_CELLS:
            raise FashcastError(
                f"{file} has a sheet that reaches column {column.decode()} and row {height}, and the limit is "
                f"{MOST_CELLS:,} cells. Delete any stray cell outside the table, or save it as CSV."
            )


def _find_table(
    workbook: CalamineWorkbook, is_merged: bool, file: DataFile, source: Source, settings: SourceSettings
) -> _Table:
    sheets = [sheet for sheet in workbook.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
    if settings.sheet is None:
        names = [sheet.name for sheet in sheets if sheet.visible == SheetVisibleEnum.Visible]
    elif not (names := [each.name for each in sheets if each.name.strip().lower() == settings.sheet.strip().lower()]):
        known = suggest(settings.sheet, [plain(sheet.name) for sheet in sheets])
        raise FashcastError(f"{file} has no sheet {shown(settings.sheet)}. {known}")
    best = None
    for name in names:
        table = _find_header(workbook.get_sheet_by_name(name, load_merged_cells=is_merged), file, source, settings)
        if best and table and best.score[0] and table.score[0]:
            raise FashcastError(
                f"{file}: the sheets {shown(best.sheet.name)} and {shown(name)} could both be the {source.name}. "
                f"Name one in fashcast.toml: {source.setting('sheet', plain(best.sheet.name))}."
            )
        if table and (best is None or table.score > best.score):
            best = table
    if best is None:
        where = f" in row {settings.header_row}, which header_row names" if settings.header_row else ""
        raise FashcastError(f"{file} is empty{where}. It needs a row with the names of its columns.")
    return best


def _find_header(sheet: CalamineSheet, file: DataFile, source: Source, settings: SourceSettings) -> _Table | None:
    if sheet.end is None:
        return None
    refuse_many_columns(file, sheet.end[1] + 1)
    top = [
        [_text(value).removesuffix(NUMBER_MARK) for value in row]
        for row in islice(_rows(sheet), settings.header_row or HEADER_WITHIN)
    ]
    tables = [
        _Table(sheet, top[:number], header_score(row, source, settings))
        for number, row in enumerate(top, 1)
        if any(row) and settings.header_row in (None, number)
    ]
    return max(tables, key=lambda table: table.score, default=None)


def _rows(sheet: CalamineSheet) -> Iterator[list[Any]]:
    """From cell A1."""
    margin = [""] * (sheet.start or (0, 0))[1]
    return ([*margin, *row] for row in sheet.iter_rows()) if margin else sheet.iter_rows()


def _unmerged(rows: Iterator[list[Any]], table: _Table, keys: set[int]) -> Iterator[list[Any]]:
    """A key, date or text that is merged over several rows holds for each. An amount would be counted twice."""
    starts: dict[int, list[tuple[int, int]]] = {}
    for (top, column), (bottom, _) in table.sheet.merged_cell_ranges:
        starts.setdefault(top, []).append((column, bottom))
    merged: dict[int, tuple[Any, int]] = {}
    for number, row in enumerate(rows, len(table.top)):
        for column, bottom in starts.get(number, ()):
            if column < len(row) and (column in keys or not isinstance(row[column], float | int)):
                merged[column] = row[column], bottom
        if any(row):
            for column, (value, bottom) in merged.items():
                if number <= bottom:
                    row[column] = value
        yield row


def _text(value: object) -> str:
    if isinstance(value, float):
        return f"{value:.0f}" if value.is_integer() else f"{value:.15g}{NUMBER_MARK}"
    if isinstance(value, bool):
        return str(value).upper()
    return str(value).replace("\0", "").replace("\r\n", "\n").replace("\r", "\n")
