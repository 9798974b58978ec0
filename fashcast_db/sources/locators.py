"""What a source's `url` and `table` point to. No message here repeats any part of a url."""

import os
import re
from collections.abc import Sequence
from dataclasses import dataclass
from urllib.parse import quote

from fashcast_db.errors import FashcastError, suggest
from fashcast_db.quoting import identifier

ESCAPING = "In a password, write @ as %40, / as %2F, ? as %3F, & as %26 and % as %25."

_SCHEME = re.compile(r"(?i)postgres(?:ql)?(?:\+\w+)?://")
_URL = re.compile(
    r"(?:(?P<user>[^:/?]*)(?::(?P<password>[^/?]*))?@)?"
    r"(?P<place>(?:(?:[\w.%-]*|\[[\w:.%]+\])(?::\d+)?,?)++(?:/[^?@]*)?)"
    r"(?:\?(?P<options>\w+=[^&]*(?:&\w+=[^&]*)*)?)?"
)


@dataclass(frozen=True)
class Table:
    schema: str
    name: str
    is_default: bool  # the database finds it by its name alone

    def __str__(self) -> str:
        return f"{self.schema}.{self.name}"

    @property
    def sql(self) -> str:
        return f"{identifier(self.schema)}.{identifier(self.name)}"

    def spellings(self) -> list[str]:
        names = [self.name, identifier(self.name)]
        return names + [f"{schema}.{name}" for schema in (self.schema, identifier(self.schema)) for name in names]


def find_table(name: str, tables: Sequence[Table]) -> Table:
    """The name is only compared with those that the database lists, so it never becomes SQL."""
    found = [table for table in tables if name in table.spellings()]
    found = found or [table for table in tables if name.lower() in map(str.lower, table.spellings())]
    match [table for table in found if table.is_default] or found:
        case [table]:
            return table
        case [first, second, *_]:
            raise FashcastError(f"table could be {first} or {second}. Write it in full, in its own letter case.")
    advice = suggest(name, map(str, tables)) if tables else "The database has none."
    raise FashcastError(f"table is not the name of a table or view in that database. {advice}")


def expand_variables(url: str) -> str:
    def value(found: re.Match[str]) -> str:
        if not (text := os.environ.get(found[1])):
            raise FashcastError(f"url uses the environment variable {found[1]}, which is not set. Set it.")
        before, after = url[: found.start()], url[found.end() :]
        is_password = before.endswith("password=") or (before.endswith(":") and after.startswith("@"))
        return _escaped(text) if is_password else text

    return re.sub(r"\$\{(\w+)\}", value, url).strip()


def postgres_url(url: str) -> str | None:
    """The URL as libpq needs it, or None if it is not PostgreSQL's.

    libpq ends a password at its first @ or /, and would look up the rest of it as a host.
    """
    if not (scheme := _SCHEME.match(url)):
        return None
    parts = _URL.fullmatch(url, scheme.end())
    options = dict(pair.split("=", 1) for pair in parts["options"].split("&")) if parts and parts["options"] else {}
    if not parts or any("@" in value for key, value in options.items() if key not in ("user", "password")):
        raise FashcastError(f"url does not have the form postgresql://USER:PASSWORD@HOST:PORT/DATABASE. {ESCAPING}")
    login = {key: parts[key] for key in ("user", "password") if parts[key]}
    options = {"connect_timeout": "10"} | login | options | {"client_encoding": "UTF8"}
    return f"postgresql://{parts['place']}?" + "&".join(f"{key}={_escaped(value)}" for key, value in options.items())


def _escaped(text: str) -> str:
    """Escapes all but the escapes that it already has."""
    return re.sub(r"%(?![0-9A-Fa-f]{2})", "%25", quote(text, safe="%", errors="surrogateescape"))
