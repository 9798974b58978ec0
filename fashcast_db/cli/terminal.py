"""Writing to a terminal."""

import re
import shutil
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, redirect_stdout

from fashcast_db.runner import Progress

_CONTROL = re.compile("[\x00-\x1f\x7f-\x9f]")
_CLEAR_LINE = "\r\x1b[K"


def printable(text: str) -> str:
    """One line of text that cannot steer the terminal."""
    return _CONTROL.sub(lambda found: repr(found[0])[1:-1], text)


def show(lines: Iterable[str]) -> None:
    """Flushes, so that a closed pipe is met inside the command, which then ends quietly."""
    sys.stdout.writelines(f"{line}\n" for line in lines)
    sys.stdout.flush()


@contextmanager
def showing_progress() -> Iterator[Progress]:
    """One changing line on a terminal, and a line per model in a log. What models print goes there too."""
    live = sys.stderr.isatty()

    def progress(model: str, number: int, total: int) -> None:
        line = f"[{number}/{total}] {model}"
        sys.stderr.write(_CLEAR_LINE + line[: shutil.get_terminal_size().columns - 1] if live else f"{line}\n")
        sys.stderr.flush()

    try:
        with redirect_stdout(sys.stderr):
            yield progress
    finally:
        if live:
            sys.stderr.write(_CLEAR_LINE)
            sys.stderr.flush()
