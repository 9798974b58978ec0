"""A model written as one Jinja-templated SELECT."""

import difflib
import re
import traceback
from dataclasses import dataclass
from pathlib import Path
from typing import Self

import duckdb

from fashcast_db.errors import FashcastError, suggest
from fashcast_db.runner.macros import Macros, Refusal
from fashcast_db.runner.model import Header, Model, Outcome, Scope, digest, read_text

_NOT_CODE = re.compile(r"--[^\n]*|/\*.*?\*/|\{#.*?#\}|\{\{.*?\}\}|\{%.*?%\}|'[^']*'|distinct\s+from", re.DOTALL | re.I)
_TABLE = re.compile(r"\b(?:from|join)\s+(\w+\.\w+)\b(?!\.)")


@dataclass(kw_only=True)
class SqlModel(Model):
    text: str
    path: Path
    macros: Macros

    @classmethod
    def load(cls, name: str, path: Path, macros: Macros) -> Self:
        text = read_text(path)
        trace, header = macros.trace(text, path), Header.parse(text, "--", path)
        definition = digest(text, trace.macros)
        return cls(
            name=name,
            path=path,
            header=header,
            refs=dict.fromkeys(header.requires + header.skip_unless, 0) | trace.refs,
            fingerprint=digest(definition, trace.variables),
            definition=definition,
            macro_files=trace.files,
            text=text,
            macros=macros,
        )

    def tables_named(self) -> dict[str, int]:
        code = _NOT_CODE.sub(lambda found: "\n" * found[0].count("\n"), self.text).lower().replace('"', "")
        return {found[1]: code.count("\n", 0, found.start(1)) + 1 for found in _TABLE.finditer(code)}

    def vet(self, scope: Scope) -> None:
        try:
            select = self._one_statement(self._render(scope))
        except FashcastError:  # it may ask about inputs that have yet to run
            return
        scope.engine.refuse_odd_sql(self, scope, select)

    def materialize(self, scope: Scope) -> Outcome:
        sql = self._render(scope)
        select = self._one_statement(sql)
        scope.engine.refuse_odd_sql(self, scope, select)
        try:
            if all(scope.has_rows(scope.relation(name)) for name in self.header.requires):
                scope.engine.create(self, scope, select)
            else:
                scope.engine.create_empty(self, scope, f"select * from ({select}\n) limit 0")
        except duckdb.Error as error:
            raise FashcastError(self._explain(error, sql)) from None
        except FashcastError as error:
            raise FashcastError(f"{self.place()}: {error}") from error
        return Outcome(sql=sql, audits=Header.parse(sql, "--", self.path).audits)

    def _one_statement(self, sql: str) -> str:
        """Without its closing semicolon. A second statement would run too, and could change other models' tables."""
        text = sql.encode()  # the tokenizer counts bytes
        starts = [start for start, _ in duckdb.tokenize(sql)]
        ends = [start for start in starts if text.startswith(b";", start)]
        if len(starts) == len(ends) or starts[len(starts) - len(ends) :] != ends:
            raise FashcastError(f"{self.place()}: a SQL model is exactly one SELECT. Give each query its own file.")
        return text[: min(ends, default=None)].decode()

    def _render(self, scope: Scope) -> str:
        try:
            return self.macros.render(self.macros.parse(self.text, self.path) if self.is_own else self.text, scope)
        except Refusal:
            raise
        except Exception as error:  # a template can raise whatever Python can
            lines = [
                frame.lineno for frame in traceback.extract_tb(error.__traceback__) if frame.filename == "<template>"
            ]
            line = lines[0] if lines else getattr(error, "lineno", None)
            unknown = re.fullmatch(r"'(\w+)' is undefined", str(error))
            hint = f". {suggest(unknown[1], self.macros.names)}" if unknown else ""
            raise FashcastError(f"{self.place(line)}: {error}{hint}") from None

    def _explain(self, error: duckdb.Error, sql: str) -> str:
        """DuckDB's message, pointing at the line of the file instead of the line of the rendered SQL."""
        message, *position = re.split(r"\s*\nLINE (\d+):", str(error), maxsplit=1)
        if not position:
            return f"{self.place()}: {message}"
        written = self.text.splitlines()
        line = _written_line(written, sql.splitlines(), int(position[0]) - 1)
        return f"{self.place(line + 1)}: {message}\n  {line + 1} | {written[line]}"


def _written_line(written: list[str], rendered: list[str], index: int) -> int:
    """Aligns the two texts on the lines that Jinja left alone, and takes the likest line in between."""
    for _, start, end, rendered_start, rendered_end in difflib.SequenceMatcher(
        None, written, rendered, False
    ).get_opcodes():
        if rendered_start <= index < rendered_end:
            in_step = min(start + index - rendered_start, len(written) - 1)
            if end - start in (0, rendered_end - rendered_start):
                return in_step
            return max(
                range(start, end),
                key=lambda line: difflib.SequenceMatcher(None, written[line], rendered[index]).ratio(),
            )
    return len(written) - 1
