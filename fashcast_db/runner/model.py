"""What every node of the graph has in common."""

import difflib
import hashlib
import re
from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Mapping
from contextlib import AbstractContextManager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Self

from duckdb import DuckDBPyConnection

from fashcast_db.errors import FashcastError
from fashcast_db.runner.engine import Engine

_KEYWORDS = ("grain", "audit", "requires", "skip_unless", "materialized", "tags")
_DIRECTIVE = re.compile(rf"({'|'.join(_KEYWORDS)}|column +\w+) *: *(.*)", re.IGNORECASE)
_JINJA_ONLY = re.compile(r"\{%.*%\}|\{#.*#\}")


def digest(*parts: object) -> str:
    return hashlib.sha256(repr(parts).encode()).hexdigest()[:16]


def read_text(path: Path) -> str:
    try:
        return path.read_text(encoding="utf-8-sig")
    except UnicodeDecodeError:
        raise FashcastError(f"{path}: this is not UTF-8 text. Save it as UTF-8.") from None
    except OSError as error:
        raise FashcastError(f"{path} cannot be read: {error.strerror}.") from None


@dataclass(frozen=True)
class Header:
    """The comment lines that open a model's file."""

    description: str = ""
    grain: tuple[str, ...] = ()
    audits: tuple[str, ...] = ()
    requires: tuple[str, ...] = ()  # inputs without whose rows the model is left empty
    skip_unless: tuple[str, ...] = ()  # inputs without whose rows it does not even run, and has no columns either
    tags: tuple[str, ...] = ()
    columns: Mapping[str, str] = field(default_factory=dict)
    is_view: bool = False

    @classmethod
    def parse(cls, text: str, comment: str, path: Path | None = None) -> Self:
        prose: list[str] = []
        found: list[tuple[str, str]] = []
        describing = True
        for line in filter(None, map(str.strip, text.splitlines())):
            if _JINJA_ONLY.fullmatch(line):
                describing = not (prose or found)  # later prose is about the code
                continue
            if not line.startswith(comment):
                break
            line = line.removeprefix(comment).strip()
            if directive := _DIRECTIVE.fullmatch(line):
                found.append((directive[1].lower(), directive[2]))
            elif meant := _misspelt_keyword(line):
                raise FashcastError(f"{path}: the header has `{line}`. Did you mean `{meant}:`? If not, reword it.")
            elif describing:
                prose.append(line)

        def listed(wanted: str) -> tuple[str, ...]:
            return tuple(
                word for name, value in found if name == wanted for word in re.findall(r"[\w.]+", value.lower())
            )

        if listed("materialized") not in ((), ("table",), ("view",)):
            raise FashcastError(f"{path}: `materialized:` is either table or view.")
        return cls(
            description=" ".join(prose).strip(),
            grain=listed("grain"),
            audits=tuple(value for name, value in found if name == "audit"),
            requires=listed("requires"),
            skip_unless=listed("skip_unless"),
            tags=listed("tags"),
            columns={name.split()[1]: value for name, value in found if name.startswith("column")},
            is_view=listed("materialized") == ("view",),
        )


def _misspelt_keyword(line: str) -> str | None:
    """Taken for prose, a misspelt audit would silently check nothing."""
    word, colon, _ = line.lower().partition(":")
    alike = [keyword for keyword in _KEYWORDS if colon and word.isalpha() and keyword[0] == word[0]]
    return next(iter(difflib.get_close_matches(word, alike, cutoff=0.8)), None)


@dataclass(frozen=True)
class Note:
    """Something that a model set aside or assumed, which its user should know."""

    source: str
    kind: str
    rows: int
    message: str


@dataclass(frozen=True)
class Outcome:
    """What running a model leaves beside its table."""

    sql: str = ""
    audits: tuple[str, ...] = ()
    notes: tuple[Note, ...] = ()
    is_skipped: bool = False


StandIn = Callable[["Scope"], None]  # creates the target, in the place of a model


@dataclass(frozen=True)
class Variation:
    """How to run a model again on other inputs."""

    replace: Mapping[str, StandIn]
    narrow: Mapping[str, StandIn]  # some of a model's own rows, which are no reason to run anything again
    hold: Collection[str]  # models that keep their real rows

    @property
    def stand_ins(self) -> dict[str, StandIn]:
        return {**self.narrow, **self.replace}


@dataclass(frozen=True)
class Scope:
    """All that a running model may touch."""

    connection: DuckDBPyConnection
    target: str  # the relation to create, as schema.table
    relations: Mapping[str, str]  # where the rows of each input are
    inputs: Mapping[str, "Model"]
    rerun: Callable[[str, Variation], AbstractContextManager[str]] | None = None  # yields where an input's new rows are
    engine: Engine = field(default_factory=Engine)

    def relation(self, name: str) -> str:
        if name not in self.relations:
            raise FashcastError(f"{name} is not a declared input. Write its name out in full: ref('{name}').")
        return self.relations[name]

    def query(self, sql: str) -> list[dict[str, Any]]:
        result = self.connection.execute(sql)
        names = [column[0] for column in result.description]
        return [dict(zip(names, row, strict=True)) for row in result.fetchall()]

    def columns(self, relation: str) -> dict[str, str]:
        """Each column's SQL type, by name."""
        return {row["column_name"]: row["column_type"] for row in self.query(f"describe {relation}")}

    def has_rows(self, relation: str, where: str = "true") -> bool:
        return bool(self.query(f"select 1 from {relation} where {where} limit 1"))

    def count(self, relation: str) -> int:
        return int(self.query(f"select count(*) as rows from {relation}")[0]["rows"])


@dataclass(kw_only=True)
class Model(ABC):
    """A named table and the way to make it."""

    name: str
    fingerprint: str  # changes whenever the same inputs could give other rows
    definition: str = ""  # changes with its text and its macros, but not with settings or data
    header: Header = field(default_factory=Header)
    path: Path | None = None
    is_own: bool = False  # its file is the project's, not a built-in one
    is_changed: bool = False  # it is the project's, or uses one of the project's macros
    takes_turns: bool = False  # of such models, one runs at a time
    is_compared: bool = False  # its readers run again only if its rows differ from the last time
    reruns: bool = False  # it runs other models, and so depends on more than its inputs' rows
    macro_files: Collection[Path] = ()
    refs: Mapping[str, int] = field(default_factory=dict)  # input, or `folder.*`, and the line that names it

    @property
    def folder(self) -> str:
        return self.name.partition(".")[0]

    def place(self, line: int | None = None) -> str:
        return f"{self.path or self.name}" + (f", line {line}" if line else "")

    def tables_named(self) -> dict[str, int]:
        """The tables that its text names without a ref, each with its line."""
        return {}

    def vet(self, scope: Scope) -> None:  # noqa: B027
        """Raises for what can be seen to be wrong without running it, or its inputs."""

    def prepare(self) -> None:  # noqa: B027
        """Does ahead of time what needs no inputs. It runs in the background, or not at all, and never fails."""

    @abstractmethod
    def materialize(self, scope: Scope) -> Outcome:
        """Creates `scope.target`."""
