"""A file's cells before they have a meaning, which is all that later steps know of its format."""

import json
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from fashcast_db.errors import FashcastError
from fashcast_db.runner import Scope
from fashcast_db.sources.files import DataFile

MOST_COLUMNS = 5_000
# Follows a fraction that was stored as a number, so that its point is never taken for a thousands mark.
NUMBER_MARK = "\x1a"
BLANKS = ("na", "n/a", "#n/a", "nan", "nat", "null", "none", "-", "\u2013", "\u2014", "0000-00-00")


@dataclass(frozen=True)
class RawColumn:
    cell: str  # its name in the relation `raw`
    header: str  # as written in the file
    sql_type: str = "VARCHAR"
    timezone: str = "UTC"  # in which its time stamps were written

    @property
    def title(self) -> str:
        """What settings call it."""
        return " ".join(self.header.split()) or self.cell.replace("cell_", "column")

    @property
    def text(self) -> str:
        """SQL for the cell as a key: trimmed, and null if blank."""
        cell = f"raw.{self.cell}"
        if self.sql_type in ("FLOAT", "DOUBLE"):  # one missing value makes pandas store the key 40117 as 40117.0
            return rf"regexp_replace(cast(case when not isnan({cell}) then {cell} end as varchar), '\.0$', '')"
        text = f"cast({cell} as varchar)"
        # Keys that look the same must be the same: no-break spaces become spaces, and accents join their letters.
        unified = trimmed(f"nfc_normalize(replace({text}, chr(160), ' '))")
        # Some exports write ="007", so that spreadsheets keep the zeros.
        return (
            f"""case when {text} like '="%"' then nullif(({unified})[3:-2], '') """
            f"when strlen({text}) = length({text}) then {trimmed(text)} else {unified} end"
        )


@dataclass(frozen=True)
class Raw:
    """Describes the temporary view `raw`, which has these columns and `record`, a row's position."""

    file: DataFile
    columns: list[RawColumn]
    row_of: Callable[[int], int]  # a record's row as a spreadsheet numbers it; may read the file again
    separator: str | None = None  # of a text file
    is_typed: bool = False  # its columns have types of their own, and all its rows are data
    titles: int = 0  # rows with text above the header
    unpivoted: Sequence[RawColumn] = ()  # a record is then its row's, times MOST_COLUMNS, plus a position in these

    def row(self, record: int) -> int:
        return self.row_of(record // MOST_COLUMNS if self.unpivoted else record)

    def place(self, record: int, column: RawColumn | None = None) -> str:
        if column and column.cell.startswith("wide_"):
            column = self.unpivoted[record % MOST_COLUMNS]
        return f"{self.file}, row {self.row(record)}" + (f", column {plain(column.title)}" if column else "")


def numbered_columns(headers: Sequence[str]) -> list[RawColumn]:
    return [RawColumn(f"cell_{number}", header) for number, header in enumerate(headers, 1)]


def refuse_many_columns(file: DataFile, count: int) -> None:
    if count > MOST_COLUMNS:
        raise FashcastError(f"{file} has {count:,} columns, and the limit is {MOST_COLUMNS:,}. Export fewer.")


def define_raw(scope: Scope, select: str) -> None:
    scope.connection.execute(f"""
        create or replace temp table dropped (record bigint);
        create or replace temp view all_rows as {select};
        create or replace temp view raw as from all_rows
    """)


def rewrite_raw(scope: Scope, select: str) -> None:
    """Replaces `raw` with a query of it."""
    scope.connection.execute(f"create or replace temp table cells as {select}")
    define_raw(scope, "from cells")


def drop_rows(scope: Scope, records: str) -> tuple[int, int | None]:
    """Takes the records that a query selects out of `raw`. Gives their number, and the first."""
    scope.connection.execute(f"create or replace temp table dropping as {records}")
    [found] = scope.query("select count(*) as count, min(record) as first from dropping")
    if found["count"]:
        scope.connection.execute("""
            insert into dropped from dropping;
            create or replace temp view raw as from all_rows anti join dropped using (record)
        """)
    return found["count"], found["first"]


def trimmed(cell: str) -> str:
    """SQL for a cell's text without the spaces around it, and null if it is blank."""
    spaces = " || ".join(f"chr({ord(space)})" for space in f" \t\n\r\0\u00a0\u200b\u202f\ufeff{NUMBER_MARK}")
    # Most cells begin and end with a visible ASCII character, and trimming is slow.
    return (
        f"case when ascii({cell}) between 33 and 126 and ascii({cell}[-1]) between 33 and 126 then {cell} "
        f"else nullif(trim({cell}, {spaces}), '') end"
    )


def shown(value: object) -> str:
    """A cell for a message: quoted, short, and without control characters."""
    text = str(value).removesuffix(NUMBER_MARK)
    return json.dumps(text if len(text) <= 60 else text[:60] + "...", ensure_ascii=False)


def plain(header: str) -> str:
    return shown(" ".join(header.split()))[1:-1]
