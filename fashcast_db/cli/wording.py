"""The sentences that several commands share."""

from collections.abc import Iterator, Sequence

from fashcast_db.runner import Note
from fashcast_db.workbench.leaks import Leaks

_NAMES_SHOWN = 3


def count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' * (number != 1)}"


def some_models(names: Sequence[str]) -> str:
    return ", ".join(names) if len(names) <= _NAMES_SHOWN else count(len(names), "model")


def note_line(note: Note) -> str:
    return f"Note on {note.source}: {note.message}"


def leak_lines(leaks: Leaks) -> Iterator[str]:
    if leaks.passed:
        yield f"No leak in {some_models(leaks.passed)}."
    if leaks.postponed:
        yield f"History is too short to look for leaks in {some_models(leaks.postponed)}. A later build will."
