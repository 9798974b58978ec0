"""Each source as a node of the graph."""

from dataclasses import dataclass
from pathlib import Path

from fashcast_db.quoting import identifier, literal
from fashcast_db.runner import Header, Model, Outcome, Scope, digest
from fashcast_db.settings import Settings
from fashcast_db.sources.catalog import SOURCES, Source


@dataclass(kw_only=True)
class SourceModel(Model):
    source: Source

    def materialize(self, scope: Scope) -> Outcome:
        file = f"read_parquet({literal(self.path)})" if self.path else "(select 1 where false)"
        found = scope.columns(f"select * from {file}") if self.path else {}
        types = {name: role.sql_type for name, role in self.source.roles.items()}
        for name, kind in found.items():
            types.setdefault(name, kind if kind in ("VARCHAR", "DATE") else "double")
        columns = [
            f"cast({identifier(name) if name in found else 'null'} as {kind}) as {identifier(name)}"
            for name, kind in types.items()
        ]
        sql = f"select {', '.join(columns)}, 'data/{self.source.name}.parquet' as source_file from {file}"
        scope.connection.execute(f"create table {scope.target} as {sql}")
        return Outcome(sql=sql)


def source_models(project: Path, settings: Settings) -> list[Model]:
    paths = {path.stem: path for path in (project / "data").glob("*.parquet")}
    return [
        SourceModel(
            name=f"sources.{name}",
            source=source,
            path=paths.get(name),
            header=Header(source.description),
            fingerprint=digest(name in paths and paths[name].read_bytes()),
        )
        for name, source in SOURCES.items()
    ]
