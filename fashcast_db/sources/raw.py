"""A file's cells before they have a meaning, which is all that later steps know of its format."""

import json
from collections.abc import Callable
from dataclasses import dataclass

from fashcast_db.sources.files import DataFile


@dataclass(frozen=True)
class RawColumn:
    cell: str  # its name in the relation `raw`
    header: str  # as written in the file
    sql_type: str = "VARCHAR"
    timezone: str = "UTC"  # in which its time stamps were written


@dataclass(frozen=True)
class Raw:
    """Describes the temporary relation `raw`, which has these columns and `record`, a row's position."""

    file: DataFile
    columns: list[RawColumn]
    row_of: Callable[[int], int]  # a record's row as a spreadsheet numbers it; may read the file again
    separator: str | None = None  # None where the file has types of its own

    def place(self, record: int, column: RawColumn | None = None) -> str:
        return f"{self.file}, row {self.row_of(record)}" + (f", column {plain(column.header)}" if column else "")


def trimmed(cell: str) -> str:
    """SQL for a cell's text without the spaces around it, and null if it is blank."""
    spaces = " || ".join(f"chr({ord(space)})" for space in " \t\n\r\0\x1a\u00a0\u200b\u202f\ufeff")
    # Most cells begin and end with a visible ASCII character, and trimming is slow.
    return (
        f"case when ascii({cell}) between 33 and 126 and ascii({cell}[-1]) between 33 and 126 then {cell} "
        f"else nullif(trim({cell}, {spaces}), '') end"
    )


def shown(value: object) -> str:
    """A cell for a message: quoted, short, and without control characters."""
    text = str(value)
    return json.dumps(text if len(text) <= 60 else text[:60] + "...", ensure_ascii=False)


def plain(header: str) -> str:
    return shown(" ".join(header.split()))[1:-1]
