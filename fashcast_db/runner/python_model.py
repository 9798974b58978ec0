"""A model written as `def model(ctx)`."""

import ast
import threading
import traceback
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path
from typing import Any, Self

from fashcast_db.errors import FashcastError
from fashcast_db.runner.macros import Macros
from fashcast_db.runner.model import Header, Model, Outcome, Scope, digest, read_text

# Libraries keep state for the whole process, and two threads that import one package can each find it half made.
# A model that reruns another takes the lock twice.
_ONE_AT_A_TIME = threading.RLock()
_SHARED_STEPS = "fashcast_db.steps."


@dataclass(kw_only=True)
class PythonModel(Model):
    tree: ast.Module
    variables: dict[str, Any]
    takes_turns: bool = True

    @classmethod
    def load(cls, name: str, path: Path, macros: Macros) -> Self:
        text = read_text(path)
        try:
            tree = ast.parse(text)
        except SyntaxError as error:
            raise FashcastError(f"{path}, line {error.lineno}: {error.msg}") from None
        refs: dict[str, int] = {}
        variables: dict[str, Any] = {}
        reruns = False
        for node, line in _own_and_shared_nodes(tree):
            match node:
                case ast.Call(func=ast.Attribute(attr="ref" | "rerun"), args=[ast.Constant(value=str(ref))]):
                    refs[ref] = line
                case ast.Attribute(attr="rerun"):
                    reruns = True
                case ast.Call(func=ast.Attribute(attr="var"), args=[ast.Constant(value=str(variable))]):
                    variables |= {variable: macros.variables[variable]} if variable in macros.variables else {}
        header = Header.parse(text, "#", path)
        if header.is_view or header.requires:
            raise FashcastError(f"{path}: `materialized: view` and `requires:` are for SQL models. Remove the line.")
        return cls(
            name=name,
            path=path,
            header=header,
            refs=dict.fromkeys(header.skip_unless, 0) | refs,
            fingerprint=digest(text, variables),
            definition=digest(text),
            reruns=reruns,
            tree=tree,
            variables=variables,
        )

    def prepare(self) -> None:
        """Imports take seconds, and need not wait for the SQL before this model."""
        imports: list[ast.stmt] = [node for node in self.tree.body if isinstance(node, ast.Import | ast.ImportFrom)]
        with _ONE_AT_A_TIME, suppress(Exception):
            import_module("fashcast_db.runner.context")
            exec(compile(ast.Module(imports, []), str(self.path), "exec"), {})

    def materialize(self, scope: Scope) -> Outcome:
        namespace: dict[str, Any] = {"__name__": self.name, "__file__": str(self.path)}
        try:
            with _ONE_AT_A_TIME:
                exec(compile(self.tree, str(self.path), "exec"), namespace)
                if "model" not in namespace:
                    raise FashcastError("a Python model needs `def model(ctx)`, which returns a table.")
                context = scope.engine.context(scope, self.variables)
                context.store(namespace["model"](context))
        except (Exception, SystemExit) as error:  # the analyst's code can raise anything
            lines = [
                frame.lineno for frame in traceback.extract_tb(error.__traceback__) if frame.filename == str(self.path)
            ]
            kind = "" if isinstance(error, FashcastError) else f"{type(error).__name__}: "
            raise FashcastError(f"{self.place(lines[-1] if lines else None)}: {kind}{error}") from error
        return Outcome(audits=self.header.audits)


def _own_and_shared_nodes(tree: ast.Module) -> Iterator[tuple[ast.AST, int]]:
    """Each node with its line. Those of a shared step, which is read and not imported, take the line of its import."""
    for node in ast.walk(tree):
        yield node, getattr(node, "lineno", 0)
        if isinstance(node, ast.Import | ast.ImportFrom):
            for file in _steps_imported(node):
                yield from ((shared, node.lineno) for shared in _calls_in_step(file))


@cache
def _calls_in_step(file: Path) -> list[ast.AST]:
    """Most Python models import the same few steps, which a process also imports only once."""
    nodes = _own_and_shared_nodes(ast.parse(read_text(file)))
    return [node for node, _ in nodes if isinstance(node, ast.Call | ast.Attribute)]


def _steps_imported(node: ast.Import | ast.ImportFrom) -> set[Path]:
    package = f"{node.module}." if isinstance(node, ast.ImportFrom) else ""
    names = [package + alias.name for alias in node.names]
    specs = [find_spec(".".join(name.split(".")[:3])) for name in names if name.startswith(_SHARED_STEPS)]
    return {Path(spec.origin) for spec in specs if spec and spec.origin}
