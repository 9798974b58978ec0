"""Makes the project's folder, once a trial has shown that the export can be read."""

import filecmp
import re
import shlex
import shutil
from collections.abc import Mapping, Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import duckdb
from pydantic import ValidationError

from fashcast_db.errors import FashcastError
from fashcast_db.quoting import identifier
from fashcast_db.runner import Note, Scope
from fashcast_db.settings import SourceSettings
from fashcast_db.sources.files import READABLE, DataFile, data_files
from fashcast_db.start.proposal import Proposal, propose
from fashcast_db.start.survey import survey
from fashcast_db.start.trial import Totals, Trial

_OPTIONS = "date_format|decimal|sheet|encoding|separator|header_row"


@dataclass(frozen=True)
class Started:
    copy: Path
    proposal: Proposal
    totals: Totals
    grain: str
    week_start: str | None
    notes: list[Note]


def start_project(
    folder: Path, export: Path, chosen: Mapping[str, Sequence[str]], settings: Mapping[str, Any]
) -> Started:
    """`chosen` gives the headers of some roles, and `settings` are those of [sources.sales]."""
    name = Path("data", f"sales{_extension(export)}")
    _refuse_overwriting(folder, folder / name, export)
    with TemporaryDirectory() as scratch:
        draft = Path(scratch)
        (draft / "data").mkdir()
        file = DataFile(shutil.copyfile(export, draft / name))
        try:
            trial = Trial(draft, _propose(file, chosen, settings))
            proposal, totals = trial.proposal, trial.totals()
            if "price" not in chosen and trial.price_is_total():
                [price] = proposal.roles.pop("price")
                proposal.remarks.append(f"{price.header} grows with the units, so it is a line's total, not a price.")
            grain = trial.finest_grain()
            week_start = trial.week_start(totals.first_date) if grain == "week" else None
            notes = trial.notes(grain, week_start)
        except FashcastError as error:
            raise FashcastError(_in_terms_of_init(str(error), file, export)) from None
        _install(draft, folder, [name, Path("fashcast.toml")])
    return Started(folder / name, proposal, totals, grain, week_start, notes)


def _extension(export: Path) -> str:
    if not export.is_file():
        raise FashcastError(f"There is no file {export}. Give --sales the path of one export.")
    for extension in READABLE:
        if export.name.lower().endswith(extension):
            return extension
    raise FashcastError(f"{export} cannot be read. Save it as one of: {', '.join(READABLE)}.")


def _refuse_overwriting(folder: Path, copy: Path, export: Path) -> None:
    if folder.exists() and not folder.is_dir():
        raise FashcastError(f"{folder} is a file. Name a folder for the project.")
    others = [
        file.path
        for file in data_files(folder)
        if file.stem == "sales" and not (file.path == copy and copy.is_file() and filecmp.cmp(copy, export, False))
    ]
    for path in (folder / "fashcast.toml", folder / "warehouse.duckdb", *others):
        if path.exists() or path.is_symlink():
            raise FashcastError(f"{path} already exists, and init never overwrites a project. Name a new folder.")


def _propose(file: DataFile, chosen: Mapping[str, Sequence[str]], settings: Mapping[str, Any]) -> Proposal:
    try:
        own = SourceSettings.model_validate(settings)
    except ValidationError as error:
        name = str(error.errors()[0]["loc"][0])
        wanted = SourceSettings.model_fields[name].description
        raise FashcastError(f"{_option(name)} cannot have this value. Write {wanted}.") from None
    with duckdb.connect(config={"temp_directory": str(file.path.parents[1] / "spill")}) as connection:
        connection.execute("set enable_progress_bar = false")
        return propose(survey(Scope(connection, "", {}, {}), file, own), chosen, settings)


def _in_terms_of_init(message: str, file: DataFile, export: Path) -> str:
    """The readers speak of the copy and of fashcast.toml, and neither exists yet."""
    message = re.sub(r"In fashcast\.toml, under \[sources\.sales\], write", "Add", message)
    message = re.sub(r" in fashcast\.toml(?=:)| under \[sources\.sales\]", "", message)
    message = re.sub(
        rf'\b({_OPTIONS}) = (?:"(.*?)"|(\d+))',
        lambda found: f"{_option(found[1])} {shlex.quote(found[2] or found[3] or '')}",
        message,
    )
    if blank := re.search(r", column (.+): the cell has no value", message):
        condition = f"length({identifier(blank[1])}) > 0"
        message += f" To leave out such rows, add --where {shlex.quote(condition)}"
    message = message.replace(str(file), str(export)) if str(file) in message else f"{export}: {message}"
    return f"{message}\nNothing was written."


def _option(setting: str) -> str:
    return "--" + setting.replace("_", "-")


def _install(draft: Path, folder: Path, names: Sequence[Path]) -> None:
    """Each file appears whole. If one cannot be written, all that was made is taken away again."""
    with ExitStack() as undo:
        for parent in reversed((folder / names[0]).parents):
            if not parent.exists():
                parent.mkdir()
                undo.callback(parent.rmdir)
        for name in names:
            target = folder / name
            if target.is_file() and filecmp.cmp(draft / name, target, shallow=False):
                continue
            with TemporaryDirectory(prefix=".", dir=target.parent) as beside:
                whole = shutil.copyfile(draft / name, Path(beside, target.name))
                target.touch(exist_ok=False)  # a file that has appeared meanwhile is not ours to replace
                undo.callback(target.unlink)
                whole.replace(target)
        undo.pop_all()
