"""The one kind of error that users are meant to see."""

import difflib
from collections.abc import Iterable


class FashcastError(Exception):
    """A fault in a project's data, settings or models. The message gives the place and the fix."""


def suggest(name: str, known: Iterable[str]) -> str:
    """Answers an unknown name with the nearest one that exists, or with all of them."""
    names = sorted(known)
    if nearest := difflib.get_close_matches(name, names, n=1):
        return f"Did you mean {nearest[0]}?"
    return f"Choose from: {', '.join(names)}."
