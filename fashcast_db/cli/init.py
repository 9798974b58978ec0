"""`fashcast init`."""

import shlex
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from fashcast_db.cli.formats import Format, listing
from fashcast_db.cli.terminal import printable, show
from fashcast_db.cli.wording import count, note_lines

if TYPE_CHECKING:
    from fashcast_db.start import Started

_Column = Annotated[str | None, typer.Option(metavar="COLUMN", help="The column with this role.")]
_Key = Annotated[list[str] | None, typer.Option(metavar="COLUMN", help="Repeat it for a key of several columns.")]
_AS_SETTING = "As the setting of this name."
_Setting = Annotated[str | None, typer.Option(help=_AS_SETTING)]
_PERIODS_SHOWN = 3


def init(
    sales: Annotated[Path, typer.Option(metavar="FILE", help="The export. It is copied into the project.")],
    folder: Annotated[Path | None, typer.Argument(metavar="DIR", help="The project's folder. [default: .]")] = None,
    project: Annotated[Path | None, typer.Option("--project", metavar="DIR", help="The same as DIR.")] = None,
    date: _Column = None,
    sku: _Key = None,
    store: _Key = None,
    units: _Column = None,
    price: _Column = None,
    date_format: Annotated[list[str] | None, typer.Option(help=_AS_SETTING)] = None,
    decimal: _Setting = None,
    sheet: _Setting = None,
    header_row: Annotated[int | None, typer.Option(help=_AS_SETTING)] = None,
    encoding: _Setting = None,
    separator: _Setting = None,
    where: _Setting = None,
) -> None:
    """Start a project from a sales export, and say how it was read."""
    from fashcast_db.start import start_project

    if folder and project:
        raise typer.BadParameter("give the folder once, as DIR or as --project.")
    folder = (folder or project or Path()).expanduser()
    roles = {"date": date, "sku": sku, "store": store, "units": units, "price": price}
    settings = {
        "sheet": sheet,
        "header_row": header_row,
        "encoding": encoding,
        "separator": separator,
        "date_format": date_format,
        "decimal": decimal,
        "where": where,
    }
    started = start_project(
        folder,
        sales.expanduser(),
        {role: [given] if isinstance(given, str) else given for role, given in roles.items() if given is not None},
        {name: value for name, value in settings.items() if value is not None},
    )
    show(map(printable, _report(started, folder)))


def _report(started: "Started", folder: Path) -> Iterator[str]:
    from fashcast_db.start.template import assignment

    proposal, totals = started.proposal, started.totals
    yield f"Wrote {folder / 'fashcast.toml'}. The sales are in {started.copy}."
    yield ""
    hidden = [column for column in proposal.columns if column.kind == "period"][_PERIODS_SHOWN:-1]
    rows = [
        (column.header, (column.example or "")[:30], proposal.reading(column))
        for column in proposal.columns
        if column not in hidden
    ]
    yield from listing(dict.fromkeys(["column", "example", "read as"], "varchar"), rows, Format.table)
    if hidden:
        yield f"and {count(len(hidden), 'more column')} headed by a date"
    yield ""
    yield "Check these against your own report:"
    yield f"  Rows      {totals.rows:,}"
    yield f"  Dates     {totals.first_date} to {totals.last_date}"
    yield f"  Units     {_amount(totals.units)} sold, {_amount(totals.returns)} returned"
    yield f"  Products  {totals.skus:,}" if totals.skus else "  Products  no column, so all are forecast as one"
    yield f"  Stores    {totals.stores:,}" if totals.stores else "  Stores    no column, so all are forecast as one"
    yield ""
    spacing = "the sales are dated by day" if started.grain == "day" else f"each row is a {started.grain}'s total"
    weeks = f" Weeks are taken to start on {started.week_start.title()}." if started.week_start else ""
    yield f"The grain is {started.grain}: {spacing}.{weeks}"
    yield from proposal.remarks
    yield from note_lines(started.notes)
    if proposal.where:
        yield "Cancelled lines are counted as sales. To leave them out, remove the # before this line in fashcast.toml:"
        yield f"  {assignment('where', proposal.where)}"
    yield "Next:"
    yield "  fashcast build" + ("" if folder == Path() else f" --project {shlex.quote(str(folder))}")


def _amount(units: float) -> str:
    return f"{units:,.3f}".rstrip("0").rstrip(".")
