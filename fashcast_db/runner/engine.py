"""Where a model's SQL runs. Whatever the engine, the work database answers for every model under its own name."""

import re
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

from fashcast_db.quoting import identifier

if TYPE_CHECKING:
    from fashcast_db.runner.context import Context
    from fashcast_db.runner.model import Model, Scope

_HASHED_LOOSELY = re.compile(r"\]$|^(STRUCT|MAP|UNION|INTERVAL)")


class Engine:
    """DuckDB, which keeps each model's rows in the work database itself."""

    salt = ""  # tables made under another salt are not reused

    def refuse_odd_sql(self, model: "Model", scope: "Scope", select: str) -> None:
        """Raises if this engine might give other rows than DuckDB. The query's inputs need not exist yet."""

    def create(self, model: "Model", scope: "Scope", select: str) -> None:
        """Makes `scope.target` from a query in DuckDB's dialect."""
        scope.connection.execute(f"create {'view' if model.header.is_view else 'table'} {scope.target} as {select}")

    def create_empty(self, model: "Model", scope: "Scope", select: str) -> None:
        """From a query that gives no rows."""
        self.create(model, scope, select)

    def settle(self, scope: "Scope", *, is_view: bool) -> str:
        """Takes over a target, however it was made. Says whether the work database has it as a table or a view."""
        return "view" if is_view else "table"

    def count(self, scope: "Scope", select: str) -> int:
        """The rows of a query of `scope.target`."""
        return scope.count(f"({select})")

    def checksum(self, scope: "Scope") -> str | None:
        """Of the target's columns and rows, in whatever order the rows are. None where that is not worth its cost."""
        columns = scope.columns(scope.target)
        # DuckDB hashes an empty list as it does a null, a month as 30 days, and a row of zeros as 0.
        values = (identifier(name) + "::varchar" * bool(_HASHED_LOOSELY.search(kind)) for name, kind in columns.items())
        return repr(
            (columns, scope.query(f"select count(*), sum(hash(hash({', '.join(values)}))) from {scope.target}"))
        )

    def context(self, scope: "Scope", variables: Mapping[str, Any]) -> "Context":
        # Ibis takes a second to import, which a build with nothing to do must not pay.
        from fashcast_db.runner.context import Context

        return Context(scope, variables)
