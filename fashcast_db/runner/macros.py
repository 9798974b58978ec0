"""Jinja: the macros and variables that a template can use, and which of them it does use."""

from collections.abc import Callable, Iterable, Mapping
from contextvars import ContextVar
from dataclasses import dataclass, field
from functools import cache, partial
from pathlib import Path
from typing import Any, NoReturn

from jinja2 import Environment, StrictUndefined, TemplateSyntaxError, nodes

from fashcast_db.errors import FashcastError
from fashcast_db.quoting import identifier, literal
from fashcast_db.runner.model import Scope, digest, read_text

# Macros are compiled once and shared by threads, so they find the running model here.
_scope: ContextVar[Scope] = ContextVar("scope")


@dataclass
class Usage:
    """What a template reads, found without rendering it."""

    names: set[str] = field(default_factory=set)
    refs: dict[str, int] = field(default_factory=dict)

    @classmethod
    def of(cls, tree: nodes.Node) -> "Usage":
        usage = cls(names={name.name for name in tree.find_all(nodes.Name)})
        for call in tree.find_all(nodes.Call):
            match call.node, call.args:
                case nodes.Name(name="ref"), [nodes.Const(value=name)]:
                    usage.refs.setdefault(str(name), call.lineno)
                case nodes.Name(name="models"), [nodes.Const(value=folder)]:
                    usage.refs.setdefault(f"{folder}.*", call.lineno)
        return usage


@dataclass(frozen=True)
class _Macro:
    path: Path
    fingerprint: str
    usage: Usage


class Macros:
    """The macros of some folders, where a later one replaces an earlier one of the same name."""

    def __init__(self, folders: Iterable[Path], variables: Mapping[str, Any]) -> None:
        self.variables = variables
        self._macros: dict[str, _Macro] = {}
        self._jinja = Environment(undefined=StrictUndefined)
        self._jinja.filters.update(identifier=identifier, literal=literal)
        self._jinja.globals.update(
            variables,
            ref=lambda name: _scope.get().relation(name),
            models=_models,
            columns=lambda relation: _scope.get().columns(relation),
            has_rows=lambda relation, where="true": _scope.get().has_rows(relation, where),
            query=lambda sql: _scope.get().query(sql),
            fail=_fail,
        )
        for folder in folders:
            for path in sorted(folder.rglob("*.sql")):
                self._add(path, folder)

    @property
    def names(self) -> list[str]:
        """All that a template can use without defining it."""
        return list(self._jinja.globals)

    def parse(self, text: str, path: Path) -> nodes.Template:
        try:
            return self._jinja.parse(text)
        except TemplateSyntaxError as error:
            raise FashcastError(f"{path}, line {error.lineno}: {error.message}") from None

    def trace(self, tree: nodes.Template) -> tuple[dict[str, int], str]:
        """A template's refs, and a hash of the macros and variables that it reaches."""
        usage = Usage.of(tree)
        reached: dict[str, object] = {}
        while usage.names:
            name = usage.names.pop()
            if name in self.variables:
                reached[name] = self.variables[name]
            elif name in self._macros and name not in reached:
                macro = self._macros[name]
                reached[name] = macro.fingerprint
                usage.names |= macro.usage.names
                usage.refs = dict.fromkeys(macro.usage.refs, 0) | usage.refs
        return usage.refs, digest(sorted(reached.items()))

    def render(self, tree: nodes.Template, scope: Scope) -> str:
        _scope.set(scope)
        return self._jinja.from_string(tree).render()

    def _add(self, path: Path, folder: Path) -> None:
        tree = self.parse(read_text(path), path)

        @cache
        def module() -> object:
            """Without the macros that were replaced, so that their neighbours call the replacements."""
            body = [n for n in tree.body if not isinstance(n, nodes.Macro) or self._macros[n.name].path == path]
            return self._jinja.from_string(nodes.Template(body, lineno=1)).module

        shared = nodes.Template([node for node in tree.body if not isinstance(node, nodes.Macro | nodes.Output)])
        for macro in (node for node in tree.body if isinstance(node, nodes.Macro)):
            if (earlier := self._macros.get(macro.name)) and earlier.path.is_relative_to(folder):
                raise FashcastError(f"{path}, line {macro.lineno}: {macro.name} is also in {earlier.path}. Rename one.")
            self._macros[macro.name] = _Macro(path, digest(macro, shared), Usage.of(nodes.Template([macro, shared])))
            self._jinja.globals[macro.name] = partial(_call, module, macro.name)


def _call(module: Callable[[], object], name: str, /, *args: Any, **kwargs: Any) -> Any:
    return getattr(module(), name)(*args, **kwargs)


def _models(folder: str) -> list[dict[str, Any]]:
    scope = _scope.get()
    return [
        {"name": name.partition(".")[2], "relation": scope.relation(name), "grain": model.header.grain}
        | {"tags": model.header.tags, "place": model.place()}
        for name, model in sorted(scope.inputs.items())
        if model.folder == folder
    ]


class Refusal(FashcastError):
    """Raised by a template on purpose; its message stands alone."""


def _fail(message: str) -> NoReturn:
    raise Refusal(" ".join(message.split()))
