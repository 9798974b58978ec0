"""The `fashcast` command."""

import gc
import os
import signal
import sys
from typing import NoReturn


def main() -> NoReturn:
    """Sets up the process, which `run` leaves alone."""
    signal.signal(signal.SIGINT, _interrupted)
    # Most objects come from imports and live to the end, so looking for garbage among them is waste.
    gc.set_threshold(200_000)
    # A thread that imports would otherwise hold up each SQL statement for several milliseconds.
    sys.setswitchinterval(0.0005)
    from fashcast_db.cli.app import run

    status = run(sys.argv[1:])
    gc.freeze()
    sys.exit(status)


def _interrupted(*_: object) -> NoReturn:
    """A model that is fitting cannot be asked to stop, and a build is safe to kill at any point."""
    os.write(2, b"\nInterrupted.\n")
    os._exit(128 + signal.SIGINT)
