"""The workbench's own SQL, in sql/workbench/."""

from functools import cached_property
from typing import Any

from fashcast_db.pipeline import BUILT_IN_MACROS, WORKBENCH_QUERIES, variables
from fashcast_db.runner import Macros, Runner, Scope, relation_of
from fashcast_db.settings import Settings


class Queries:
    """Renders with the built-in macros alone, so that a project's macros cannot change how it is judged."""

    def __init__(self, runner: Runner, settings: Settings) -> None:
        self.runner = runner
        self.settings = settings
        models = runner.graph.models
        self.scope = Scope(runner.connection, "", {name: relation_of(name) for name in models}, models)

    def text(self, name: str, **arguments: Any) -> str:
        path = WORKBENCH_QUERIES / f"{name}.sql"
        return self._macros.render(self._macros.parse(path.read_text(encoding="utf-8"), path), self.scope, **arguments)

    def rows(self, name: str, **arguments: Any) -> list[dict[str, Any]]:
        return self.scope.query(self.text(name, **arguments))

    @cached_property
    def _macros(self) -> Macros:
        return Macros([BUILT_IN_MACROS], variables(self.settings))
