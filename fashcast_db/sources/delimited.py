"""CSV and its kin, read as text. DuckDB's own guesses at types and dialect can be wrong in silence."""

import csv
import glob
import gzip
import io
import shutil
import zlib
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory

import duckdb

from fashcast_db.errors import FashcastError
from fashcast_db.quoting import literal
from fashcast_db.runner import Scope
from fashcast_db.settings import SourceSettings
from fashcast_db.sources.catalog import Source
from fashcast_db.sources.files import DataFile
from fashcast_db.sources.headers import header_score, match_columns
from fashcast_db.sources.raw import Raw, RawColumn

SEPARATORS = ",;\t|"
HEADER_WITHIN = 100  # lines
LONGEST_ROW = 2_000_000  # bytes
# DuckDB drops all that follows a quote that is never closed. If this last row arrives, nothing was dropped.
END_MARK = "\x03"


@dataclass(frozen=True)
class _Layout:
    file: DataFile
    encoding: str
    separator: str
    headers: list[str]
    header_row: int
    header_end: int  # the lines up to the first row of data

    def body(self) -> io.TextIOWrapper:
        text = _open(self.file, self.encoding)
        list(islice(text, self.header_end))
        return text

    def rows(self, strict: bool = False) -> Iterator[tuple[int, list[str]]]:
        """Each row with its number. Too slow for anything but finding a place to name in a message."""
        csv.field_size_limit(LONGEST_ROW)
        with self.body() as text:
            reader = csv.reader(text, delimiter=self.separator, skipinitialspace=True, strict=strict)
            yield from enumerate(reader, self.header_row + 1)

    def row_of(self, record: int) -> int:
        # DuckDB counts an empty line as a record only in a file of one column.
        counted = (number for number, cells in self.rows() if cells or len(self.headers) == 1)
        return next(islice(counted, record - 1, None))


def read_delimited(scope: Scope, file: DataFile, source: Source, settings: SourceSettings) -> Raw:
    with TemporaryDirectory() as folder:
        copy = Path(folder, "rows.csv")
        try:
            layout = _find_header(file, source, settings)
            with layout.body() as text, copy.open("w", encoding="utf-8", newline="") as plain:
                shutil.copyfileobj(text, plain)
                plain.write(f"\n{END_MARK}\n")
        except (UnicodeError, csv.Error):
            raise FashcastError(
                f"{file} is not text in {settings.encoding or 'UTF-8, UTF-16 or Windows Western'}. Save it as UTF-8 "
                f"CSV, or name its encoding in fashcast.toml: {source.setting('encoding', 'cp1250')}."
            ) from None
        except (gzip.BadGzipFile, EOFError, zlib.error):
            raise FashcastError(f"{file} is not a whole gzip file. Export it again, or correct its name.") from None
        columns = [RawColumn(f"cell_{number}", header) for number, header in enumerate(layout.headers, 1)]
        raw = Raw(file, columns, layout.row_of, layout.separator)
        if not _load(scope, copy, columns, layout.separator):
            match_columns(raw, source, settings)  # a wrong header is the likelier cause, and so is reported first
            raise FashcastError(_explain_broken_row(layout, source))
    return raw


def _open(file: DataFile, encoding: str) -> io.TextIOWrapper:
    """The file as text, whatever its line endings."""
    return io.TextIOWrapper(_open_bytes(file), encoding)


def _open_bytes(file: DataFile) -> gzip.GzipFile | io.BufferedReader:
    return gzip.open(file.path) if file.extension.endswith(".gz") else file.path.open("rb")


def _detect_encoding(file: DataFile) -> str:
    from charset_normalizer import from_bytes

    with _open_bytes(file) as stream:
        content = stream.read()
    # With a sample of one character, what counts is which encoding fits, not how much the text is like prose.
    found = from_bytes(
        content, steps=1, chunk_size=1, cp_isolation=["utf_8", "utf_16", "cp1252"], preemptive_behaviour=False
    ).best()
    if found is None:
        raise UnicodeError
    return found.encoding


def _find_header(file: DataFile, source: Source, settings: SourceSettings) -> _Layout:
    """The row and the separator that give most of the source's columns."""
    encoding = settings.encoding or _detect_encoding(file)
    with _open(file, encoding) as text:
        lines = [line.lstrip("\ufeff") for line in islice(text, HEADER_WITHIN)]
    if not "".join(lines).strip():
        raise FashcastError(f"{file} is empty. It needs a header row with {' and '.join(source.required)}.")
    csv.field_size_limit(LONGEST_ROW)
    layouts = []
    for start in range(len(lines)):
        for separator in settings.separator or SEPARATORS:
            reader = csv.reader(lines[start:], delimiter=separator, skipinitialspace=True)
            if headers := next(reader):
                layouts.append(_Layout(file, encoding, separator, headers, start + 1, start + reader.line_num))
    best = max(layouts, key=lambda layout: header_score(layout.headers, source))
    if any("\0" in header for header in best.headers):  # SQL cannot hold it, and no text file has it
        raise UnicodeError
    return best


def _load(scope: Scope, path: Path, columns: list[RawColumn], separator: str) -> bool:
    """Creates `raw`, and says whether every row could be split into cells."""
    types = ", ".join(f"{column.cell}: 'varchar'" for column in columns)
    try:
        scope.connection.execute(f"""
            create temp table raw as
            select row_number() over () as record, *
            from read_csv(
                {literal(glob.escape(str(path)))}, columns = {{{types}}}, delim = {literal(separator)},
                quote = '"', escape = '"', header = false, auto_detect = false, hive_partitioning = false,
                null_padding = true, parallel = false, max_line_size = {LONGEST_ROW}
            )
        """)
    except duckdb.InvalidInputException:
        return False
    [marks] = scope.query(f"delete from raw where cell_1 = {literal(END_MARK)}")
    return bool(marks["Count"])


def _explain_broken_row(layout: _Layout, source: Source) -> str:
    number, width = layout.header_row, len(layout.headers)
    try:
        for number, cells in layout.rows(strict=True):
            if any(cells[width:]):
                return (
                    f"{layout.file}, row {number}: it has {len(cells)} cells, but the header has {width}. "
                    f"Put each value that contains {layout.separator!r} in double quotes. If another character "
                    f"separates the cells, say so in fashcast.toml: {source.setting('separator', ';')}."
                )
    except csv.Error:
        place = f"{layout.file}, row {number + 1}"
    else:
        place = str(layout.file)
    return (
        f"{place}: a quoted value does not end where its cell does, or a row is over {LONGEST_ROW:,} bytes long. "
        'Close the quote, and write a quote inside a value twice: "32"" waist".'
    )
