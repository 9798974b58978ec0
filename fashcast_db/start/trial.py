"""Reads an export as a build would, in a throwaway project, and finds the grain that fits it."""

import re
from contextlib import suppress
from dataclasses import dataclass
from datetime import date
from pathlib import Path
from typing import Any, get_args

from fashcast_db import warehouse
from fashcast_db.errors import FashcastError
from fashcast_db.project import Project
from fashcast_db.runner import Note
from fashcast_db.settings import DEFAULT_HORIZON, Weekday
from fashcast_db.start.proposal import Proposal
from fashcast_db.start.template import settings_text

_TOTALS = """
    select count(*), min(date), max(date), count(distinct sku), count(distinct store),
        coalesce(sum(units) filter (units > 0), 0), coalesce(-sum(units) filter (units < 0), 0)
    from sources.sales
"""
# Do the lines of several units cost that many times what one unit of the product does?
_PRICE_IS_TOTAL = """
    with singles as (select sku, median(price) as price from sources.sales where units = 1 and price > 0 group by sku)
    select count(*) >= 3 and avg((abs(lines.price / lines.units / singles.price - 1) < 0.2)::integer) > 0.6
    from sources.sales as lines inner join singles using (sku)
    where lines.units >= 2 and lines.price > 0
"""
_SAID_OTHERWISE = ("unused_columns", "returns", "cancelled_lines")
_WEEK_ENDS = re.compile(r"(?i)end|\bw/?e\b|\bfin")
_WEEK_STARTS = re.compile(r"(?i)start|begin|commenc|\bw/?c\b|anfang|d[eé]but|ini[cz]io")


@dataclass(frozen=True)
class Totals:
    rows: int
    first_date: date
    last_date: date
    skus: int
    stores: int
    units: float
    returns: float


@dataclass(frozen=True)
class Trial:
    folder: Path
    proposal: Proposal

    def totals(self) -> Totals:
        return Totals(*self._row(_TOTALS))

    def price_is_total(self) -> bool:
        return bool(self._row(_PRICE_IS_TOTAL)[0])

    def finest_grain(self) -> str:
        """staging.span refuses any grain that is finer than the sales."""
        *finer, coarsest = DEFAULT_HORIZON
        for grain in finer:
            with suppress(FashcastError):
                self.notes(grain, None)
                return grain
        return coarsest

    def week_start(self, stamp: date) -> str:
        """Unless the header tells, a week's total that is dated Friday to Sunday is dated by its last day."""
        header = " ".join(column.header for column in self.proposal.roles.get("date", []))
        is_end = not _WEEK_STARTS.search(header) and bool(_WEEK_ENDS.search(header) or stamp.weekday() >= 4)
        return str(get_args(Weekday)[(stamp.weekday() + is_end) % 7])

    def notes(self, grain: str, week_start: str | None) -> list[Note]:
        with self._project(grain, week_start).runner() as runner:
            graph = runner.graph
            later = graph.downstream(name for name in graph.models if name.startswith("panel."))
            about_input = [name for name in graph.models if name.startswith("notes.") and name not in later]
            records = runner.run(["staging.span", *about_input])
            notes = warehouse.data_notes(runner.connection, graph, records)
        return [note for note in notes if note.source == "sales" and note.kind not in _SAID_OTHERWISE]

    def _row(self, sql: str) -> tuple[Any, ...]:
        with self._project("day", None).runner() as runner:
            runner.run(["sources.sales"])
            [row] = runner.connection.execute(sql).fetchall()
        return row

    def _project(self, grain: str, week_start: str | None) -> Project:
        (self.folder / "fashcast.toml").write_text(settings_text(self.proposal, grain, week_start), encoding="utf-8")
        return Project(self.folder)
