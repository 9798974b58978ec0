"""How exports mark a line as cancelled: by a word in a column of statuses, or by a column of its own."""

import re

from fashcast_db.quoting import literal
from fashcast_db.sources import numbers
from fashcast_db.sources.raw import BLANKS

CANCELLED = re.compile(r"(?i)cancel|void|storn|ann?ul|abgebrochen|makuler")  # in a header or in a status
STATUS_HEADER = re.compile(r"(?i)stat|stage|[eé]tat|estado|type|typ$|tipo|art$")


def says_cancelled(text: str) -> str:
    return f"regexp_matches({text}, {literal(CANCELLED.pattern)})"


def says_no(text: str) -> str:
    """Under a header such as `Cancelled at`, anything else marks the line."""
    return f"(lower({text}) in {(*numbers.NO, *BLANKS)} or regexp_full_match({text}, '[0.,]+'))"
