"""What must hold between the rows of a source. A row's number is looked up only when a check fails."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import date
from itertools import pairwise
from typing import Any

from fashcast_db.errors import FashcastError
from fashcast_db.quoting import identifier, literal
from fashcast_db.runner import Note, Scope
from fashcast_db.sources.catalog import Source
from fashcast_db.sources.raw import Raw, shown

# A late date moves as_of, and so the whole forecast. An early one only lengthens the history.
FAR_AFTER, FAR_BEFORE = 90, 366  # days
LONGEST_SPAN = 50  # years
FILE_STEP = 10**13


@dataclass(frozen=True)
class Placed:
    """A source's rows with the column "#": the position of the file, times FILE_STEP, plus the record."""

    name: str
    relation: str
    raws: Sequence[Raw]

    def place(self, position: int) -> str:
        return self.raws[position // FILE_STEP].place(position % FILE_STEP)

    def both(self, positions: list[int]) -> str:
        (file, first), (other, second) = (divmod(position, FILE_STEP) for position in positions)
        if file != other:
            return ", and ".join(map(self.place, positions))
        raw = self.raws[file]
        return f"{raw.file}, rows {raw.row(first)} and {raw.row(second)}"


def merge_repeats(scope: Scope, rows: Placed, source: Source) -> list[Note]:
    """Dated rows with one key become one row if they do not contradict each other. Other repeats are refused."""
    keys = ", ".join(source.key)
    repeats = f"from {scope.target} group by {keys} having count(*) > 1"
    [found] = scope.query(f"select sum(copies - 1) as surplus from (select count(*) as copies {repeats})")
    if not found["surplus"]:
        return []
    if not source.is_dated:
        [repeat] = scope.query(f"""
            select {keys} as key, list("#" order by "#")[:2] as records from {rows.relation}
            group by {keys} having count(*) > 1 order by records limit 1
        """)
        raise FashcastError(
            f"{rows.both(repeat['records'])}: the {keys} {shown(repeat['key'])} is listed twice. "
            "Remove one row, or correct its key."
        )
    for name in (name for name in scope.columns(scope.target) if name not in (*source.key, "source_file")):
        if scope.query(f"select 1 {repeats} and min({identifier(name)}) <> max({identifier(name)}) limit 1"):
            raise FashcastError(_explain_conflict(scope, rows, source, name))
    merged = ", ".join(
        name if name in source.key else "min({0}) as {0}".format(identifier(name))
        for name in scope.columns(scope.target)
    )
    scope.connection.execute(
        f"create or replace table {scope.target} as select {merged} from {scope.target} group by {keys}"
    )
    message = f"Rows of {rows.name} with the same {keys} do not contradict each other, and are merged."
    return [Note(source.name, "repeated_rows", found["surplus"], message)]


def _explain_conflict(scope: Scope, rows: Placed, source: Source, name: str) -> str:
    keys, column = ", ".join(source.key), identifier(name)
    [found] = scope.query(f"""
        select {keys}, min({column}) as low, max({column}) as high,
            list_sort([first("#" order by {column} nulls last, "#"), first("#" order by {column} desc nulls last, "#")])
            as records
        from {rows.relation} group by {keys} having min({column}) <> max({column}) order by records limit 1
    """)
    key = ", ".join(f"{part} {_value(found[part])}" for part in source.key if found[part] is not None)
    return (
        f"{rows.both(found['records'])}: {name} is both {_value(found['low'])} and {_value(found['high'])} "
        f"for {key}. Remove or correct one row."
    )


def refuse_far_date(scope: Scope, rows: Placed, as_of: date | None) -> None:
    """A few dates far from all other sales are taken for typing errors, unless as_of vouches for them."""

    def place(day: date) -> str:
        [found] = scope.query(f'select min("#") as record from {rows.relation} where date = {literal(day)}')
        return rows.place(found["record"])

    days = [row["date"] for row in scope.query(f"select distinct date from {scope.target} order by date")]
    few = 1 if len(days) < 30 else 3
    for ordered, far, strays in (
        (days, FAR_AFTER, few),
        (days, FAR_BEFORE, len(days) // 10),
        (days[::-1], FAR_BEFORE, few),
    ):
        for edge, stray in _wide_gaps(ordered, far, strays):
            is_late = stray > edge
            if not (is_late and as_of and stray <= as_of):
                side, end = ("after", "end") if is_late else ("before", "start")
                raise FashcastError(
                    f"{place(stray)}: the date {stray} is {abs((stray - edge).days):,} days {side} the other sales, "
                    f"which {end} on {edge}. Correct it or remove the row."
                    + (f" If it is right, set as_of = {days[-1]} in fashcast.toml." if is_late else "")
                )
    if (days[-1] - days[0]).days > LONGEST_SPAN * 365.25:
        raise FashcastError(
            f"{place(days[0])}: the date {days[0]} is over {LONGEST_SPAN} years before the last, {days[-1]} "
            f"({place(days[-1])}), which is the limit. Correct the wrong dates, or leave out the oldest rows."
        )


def _wide_gaps(days: list[date], far: int, strays: int) -> Iterator[tuple[date, date]]:
    """The dates on both sides of each gap before the last few days that is far longer than the gaps before it."""
    gaps = [abs((second - first).days) for first, second in pairwise(days)]
    first = 0 if len(days) < 30 else 3  # a stray at the other end must not hide these
    for index in range(max(len(gaps) - strays, 1), len(gaps)):
        if gaps[index] > far and gaps[index] > 3 * max(gaps[first:index]):
            yield days[index], days[index + 1]


def _value(value: Any) -> str:
    return shown(value) if isinstance(value, str) else f"{value:.15g}" if isinstance(value, float) else str(value)
