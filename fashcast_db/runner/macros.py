"""Jinja: the macros and variables that a template can use, and which of them it does use."""

from collections.abc import Callable, Mapping, Sequence
from contextvars import ContextVar
from dataclasses import dataclass
from functools import cache, partial
from pathlib import Path
from typing import Any, NoReturn

from jinja2 import Environment, StrictUndefined, TemplateSyntaxError, nodes

from fashcast_db.errors import FashcastError
from fashcast_db.quoting import identifier, literal
from fashcast_db.runner.compiled import kept_template
from fashcast_db.runner.model import Scope, digest, read_text
from fashcast_db.runner.outline import MacroOutline, Outline, outline_of

# Macros are compiled once and shared by threads, so they find the running model here.
_scope: ContextVar[Scope] = ContextVar("scope")
# Macros ask the same of a table many times while one template renders.
_asked: ContextVar[Callable[..., Any]] = ContextVar("asked")
_seen: dict[str, Outline] = {}  # by the text's digest, for a process that builds several projects


@dataclass(frozen=True)
class Trace:
    """All that a template reaches, through its macros too."""

    refs: dict[str, int]
    macros: dict[str, str]  # the fingerprint of each, by name
    variables: dict[str, Any]
    files: set[Path]


class Macros:
    """The macros of some folders, where a later one replaces an earlier one of the same name.

    Texts that have an entry in `outlines` are parsed only if they are rendered. New entries are added to it.
    """

    def __init__(
        self, folders: Sequence[Path], variables: Mapping[str, Any], outlines: dict[str, Outline] | None = None
    ) -> None:
        self.variables = variables
        self._outlines = {} if outlines is None else outlines
        self._macros: dict[str, tuple[Path, MacroOutline]] = {}
        self.built_in = folders[0]
        self._jinja = Environment(undefined=StrictUndefined)
        self._jinja.filters.update(identifier=identifier, literal=literal)
        self._jinja.globals.update(
            variables,
            ref=lambda name: _scope.get().relation(name),
            models=_models,
            columns=lambda relation: dict(_asked.get()("columns", relation)),
            has_rows=lambda relation, where="true": _asked.get()("has_rows", relation, where),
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

    def trace(self, text: str, path: Path) -> Trace:
        outline = self._outline(text, path)
        names, refs = set(outline["names"]), outline["refs"]
        macros, variables, files = {}, {}, set()
        while names:
            name = names.pop()
            if name in self.variables:
                variables[name] = self.variables[name]
            elif name in self._macros and name not in macros:
                file, macro = self._macros[name]
                macros[name] = macro["fingerprint"]
                files.add(file)
                names.update(macro["names"])
                refs = dict.fromkeys(macro["refs"], 0) | refs
        return Trace(refs, dict(sorted(macros.items())), dict(sorted(variables.items())), files)

    def render(self, source: nodes.Template | str, scope: Scope, /, **variables: Any) -> str:
        """A parsed template, or the text of a built-in one, which is compiled only once."""
        _scope.set(scope)
        _asked.set(cache(lambda question, *arguments: getattr(scope, question)(*arguments)))
        template = kept_template(self._jinja, source) if isinstance(source, str) else self._jinja.from_string(source)
        return template.render(variables)

    def _outline(self, text: str, path: Path) -> Outline:
        key = digest(text)
        if key not in self._outlines:
            self._outlines[key] = _seen[key] = _seen.get(key) or outline_of(self.parse(text, path))
        return self._outlines[key]

    def _add(self, path: Path, folder: Path) -> None:
        text = read_text(path)

        @cache
        def module() -> object:
            """Without the macros that were replaced, so that their neighbours call the replacements."""
            is_whole = all(self._macros[macro["name"]][0] == path for macro in self._outline(text, path)["macros"])
            if is_whole and folder == self.built_in:
                return kept_template(self._jinja, text).module
            body = self.parse(text, path).body
            body = [node for node in body if not isinstance(node, nodes.Macro) or self._macros[node.name][0] == path]
            return self._jinja.from_string(nodes.Template(body, lineno=1)).module

        for macro in self._outline(text, path)["macros"]:
            name = macro["name"]
            if name in self._macros and (earlier := self._macros[name][0]).is_relative_to(folder):
                raise FashcastError(f"{path}, line {macro['line']}: {name} is also in {earlier}. Rename one.")
            self._macros[name] = (path, macro)
            self._jinja.globals[name] = partial(_call, module, name)


def _call(module: Callable[[], object], name: str, /, *args: Any, **kwargs: Any) -> Any:
    return getattr(module(), name)(*args, **kwargs)


def _models(folder: str) -> list[dict[str, Any]]:
    scope = _scope.get()
    return [
        {"name": name.partition(".")[2], "relation": scope.relation(name), "grain": model.header.grain}
        | {"tags": model.header.tags, "place": model.place(), "is_own": model.is_own}
        for name, model in sorted(scope.inputs.items())
        if model.folder == folder
    ]


class Refusal(FashcastError):
    """Raised by a template on purpose; its message stands alone."""


def _fail(message: str) -> NoReturn:
    raise Refusal(" ".join(message.split()))
