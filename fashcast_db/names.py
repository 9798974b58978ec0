"""How a column's header becomes its name."""

import re
import unicodedata


def snake_case(header: str) -> str:
    """`Release Date`, `releaseDate` and `release_date` are one name."""
    words = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", unicodedata.normalize("NFKC", header))
    return "_".join(re.findall(r"[^\W_]+", words.lower()))
