"""CSV and its kin, read as text. DuckDB's own guesses at types and dialect can be wrong in silence."""

import csv
import glob
import gzip
import io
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
from fashcast_db.sources.headers import HEADER_WITHIN, header_score, match_columns
from fashcast_db.sources.raw import Raw, RawColumn, define_raw, numbered_columns, refuse_many_columns

SEPARATORS = ",;\t|"
LONGEST_ROW = 2_000_000  # bytes
MOST_EXPANSION, ANY_EXPANSION_UP_TO = 100, 200_000_000  # of a gzip file: times its size, and bytes
_PIECE = 1 << 20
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
    titles: int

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
                last, size = "\n", 0
                while piece := text.read(_PIECE):
                    plain.write(last := piece)
                    _refuse_expansion(file, size := size + len(piece))
                plain.write(f"{END_MARK}\n" if last.endswith("\n") else f"\n{END_MARK}\n")
        except (UnicodeError, csv.Error):
            raise FashcastError(
                f"{file} is not text in {settings.encoding or 'UTF-8, UTF-16 or Windows Western'}. Save it as UTF-8 "
                f"CSV, or name its encoding in fashcast.toml: {source.setting('encoding', 'cp1250')}."
            ) from None
        except (gzip.BadGzipFile, EOFError, zlib.error):
            raise FashcastError(f"{file} is not a whole gzip file. Export it again, or correct its name.") from None
        raw = Raw(file, numbered_columns(layout.headers), layout.row_of, layout.separator, titles=layout.titles)
        if not load_cells(scope, copy, raw.columns, layout.separator):
            if not settings.wide:
                match_columns(raw, source, settings)  # a wrong header is the likelier cause, and so is reported first
            raise FashcastError(_explain_broken_row(layout, source))
    return raw


def _open(file: DataFile, encoding: str) -> io.TextIOWrapper:
    """The file as text, whatever its line endings."""
    return io.TextIOWrapper(_open_bytes(file), encoding)


def _open_bytes(file: DataFile) -> gzip.GzipFile | io.BufferedReader:
    return gzip.open(file.path) if file.extension.endswith(".gz") else file.path.open("rb")


def _refuse_expansion(file: DataFile, unpacked: int) -> None:
    if unpacked > ANY_EXPANSION_UP_TO and unpacked > MOST_EXPANSION * file.path.stat().st_size:
        raise FashcastError(
            f"{file} unpacks to over {MOST_EXPANSION} times its size, which is the limit. If it is sound, unpack it."
        )


def _sample(file: DataFile) -> bytes:
    """The first piece that is not plain ASCII, ending with a whole character."""
    with _open_bytes(file) as stream:
        while (piece := stream.read(_PIECE)) and piece.isascii():
            _refuse_expansion(file, stream.tell())
        rest = stream.read(1000)
    return piece + rest[: next((end for end in range(2, len(rest), 2) if rest[end - 2 : end].isascii()), len(rest))]


def _detect_encoding(file: DataFile) -> str:
    from charset_normalizer import from_bytes

    content = _sample(file)
    # With a sample of one character and no limit on its oddness, what counts is which encoding fits, not how much the
    # text is like prose.
    found = from_bytes(
        content,
        steps=1,
        chunk_size=1,
        threshold=99,
        cp_isolation=["utf_8", "utf_16", "cp1252"],
        preemptive_behaviour=False,
    ).best()
    if found is None:
        raise UnicodeError
    return found.encoding


def _find_header(file: DataFile, source: Source, settings: SourceSettings) -> _Layout:
    """The row and the separator that give most of the source's columns."""
    encoding = settings.encoding or _detect_encoding(file)
    with _open(file, encoding) as text:
        lines, size = [], 0
        for _ in range((settings.header_row or 0) + HEADER_WITHIN):
            lines.append(text.readline(LONGEST_ROW).lstrip("\ufeff"))
            _refuse_expansion(file, size := size + len(lines[-1]))
    if not any(map(str.strip, lines)):
        raise FashcastError(f"{file} is empty. It needs a row with the names of its columns.")
    csv.field_size_limit(LONGEST_ROW)
    layouts = _layouts(file, encoding, lines, settings)
    best = max(layouts, key=lambda layout: header_score(layout.headers, source, settings), default=None)
    if best is None:
        raise FashcastError(f"{file} is empty in row {settings.header_row}. Correct header_row in fashcast.toml.")
    refuse_many_columns(file, len(best.headers))
    if any("\0" in header for header in best.headers):  # SQL cannot hold it, and no text file has it
        raise UnicodeError
    return best


def _layouts(file: DataFile, encoding: str, lines: list[str], settings: SourceSettings) -> Iterator[_Layout]:
    titles = 0
    for start, line in enumerate(lines):
        if len(line) >= LONGEST_ROW:
            raise FashcastError(f"{file}, row {start + 1}: it is over {LONGEST_ROW:,} bytes long, which is the limit.")
        if settings.header_row in (None, start + 1):
            # With a separator that the line lacks, it could only be a header of one column.
            for separator in settings.separator or [mark for mark in SEPARATORS if mark in line] or ",":
                reader = csv.reader(lines[start:], delimiter=separator, skipinitialspace=True)
                if headers := next(reader):
                    yield _Layout(file, encoding, separator, headers, start + 1, start + reader.line_num, titles)
        titles += bool(line.strip(f'{SEPARATORS} "\n')) and not line.startswith("sep=")


def load_cells(scope: Scope, path: Path, columns: list[RawColumn], separator: str) -> bool:
    """Defines `raw` from a file that ends with END_MARK, and says whether every row could be split into cells."""
    types = ", ".join(f"{column.cell}: 'varchar'" for column in columns)
    for parallel in (True, False):  # in parallel, DuckDB refuses a line break inside quotes
        try:
            [loaded] = scope.query(f"""
                create or replace temp table cells as
                from read_csv(
                    {literal(glob.escape(str(path)))}, columns = {{{types}}}, delim = {literal(separator)},
                    quote = '"', escape = '"', header = false, auto_detect = false, hive_partitioning = false,
                    null_padding = true, parallel = {parallel}, max_line_size = {LONGEST_ROW}
                )
            """)
        except duckdb.Error as error:
            if isinstance(error, duckdb.InvalidInputException) or "parallel" in str(error):
                continue
            raise
        last = loaded["Count"] - 1
        define_raw(scope, f"select rowid + 1 as record, * from cells where rowid < {last}")
        return scope.has_rows("cells", f"rowid = {last} and cell_1 = {literal(END_MARK)}")
    return False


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
