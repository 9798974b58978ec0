"""Where a model's SQL runs. Whatever the engine, the work database answers for every model under its own name."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from fashcast_db.runner.context import Context
    from fashcast_db.runner.model import Model, Scope


class Engine:
    """DuckDB, which keeps each model's rows in the work database itself."""

    salt = ""  # tables made under another salt are not reused

    def refuse_odd_sql(self, model: "Model", scope: "Scope", select: str) -> None:
        """Raises if this engine might give other rows than DuckDB. The query's inputs need not exist yet."""

    def create(self, scope: "Scope", select: str, *, is_view: bool) -> None:
        """Makes `scope.target` from a query in DuckDB's dialect."""
        scope.connection.execute(f"create {'view' if is_view else 'table'} {scope.target} as {select}")

    def settle(self, scope: "Scope", *, is_view: bool) -> str:
        """Takes over a target, however it was made. Says whether the work database has it as a table or a view."""
        return "view" if is_view else "table"

    def count(self, scope: "Scope", select: str) -> int:
        """The rows of a query of `scope.target`."""
        return scope.count(f"({select})")

    def checksum(self, scope: "Scope") -> str | None:
        """Of the target's columns and rows, in whatever order the rows are. None where that is not worth its cost."""
        rows = scope.query(f"select sum(hash(hash(*columns(*)))) from {scope.target}")
        return repr((scope.columns(scope.target), rows))

    def context(self, scope: "Scope", variables: Mapping[str, Any]) -> "Context":
        # Ibis takes a second to import, which a build with nothing to do must not pay.
        from fashcast_db.runner.context import Context

        return Context(scope, variables)
