"""Which models there are, and which needs which."""

import re
from collections.abc import Collection, Iterable
from graphlib import CycleError, TopologicalSorter
from pathlib import Path

import duckdb

from fashcast_db.errors import FashcastError, suggest
from fashcast_db.runner.macros import Macros
from fashcast_db.runner.model import Model, digest
from fashcast_db.runner.python_model import PythonModel
from fashcast_db.runner.sql_model import SqlModel


def find_models(built_in: Path, own: Path, macros: Macros) -> list[Model]:
    """The models under two folders. A project's own replaces a built-in one of the same name."""
    own_paths = model_paths(own)
    models: list[Model] = [
        (SqlModel if path.suffix.lower() == ".sql" else PythonModel).load(name, path, macros)
        for name, path in (model_paths(built_in) | own_paths).items()
    ]
    for model in models:
        model.is_own = model.name in own_paths
        model.is_changed = model.is_own or not all(file.is_relative_to(macros.built_in) for file in model.macro_files)
    return models


def model_paths(root: Path) -> dict[str, Path]:
    paths: dict[str, Path] = {}
    for path in sorted(root.rglob("*")):
        parts = path.relative_to(root).with_suffix("").parts
        if path.suffix.lower() not in (".sql", ".py") or any(part.startswith((".", "_")) for part in parts):
            continue
        name = ".".join(parts).lower()
        if len(parts) != 2 or not re.fullmatch(r"[a-z]\w*\.\w+", name):
            raise FashcastError(
                f"{path}: a model is named by its folder and file. Put it one folder below {root.name}/ "
                "and use only letters, digits and _ in both names, as in features/my_idea.sql."
            )
        if name in paths:
            raise FashcastError(f"{paths[name]} and {path} are both the model {name}. Rename or remove one.")
        paths[name] = path
    return paths


class Graph:
    """Models in running order, each with a key that changes when its rows might."""

    def __init__(self, models: Iterable[Model], salt: str = "") -> None:
        self.salt = salt
        self.models = {model.name: model for model in models}
        self.inputs = {name: self._resolve(model) for name, model in self.models.items()}
        try:
            self.order = list(TopologicalSorter(self.inputs).static_order())
        except CycleError as error:
            cycle = error.args[1][::-1]
            places = "".join(f"\n  {self.models[name].place()}" for name in cycle[:-1])
            raise FashcastError(
                f"Models refer to each other in a cycle: {' -> '.join(cycle)}. Remove one ref in:{places}"
            ) from None
        self.own_keys = {  # the part of each key that owes nothing to the model's inputs
            name: digest(salt, duckdb.__version__, name, model.fingerprint, model.is_own, self.inputs[name])
            for name, model in self.models.items()
        }
        self.keys: dict[str, str] = {}
        for name in self.order:
            self.keys[name] = digest(self.own_keys[name], [self.keys[other] for other in self.inputs[name]])

    def __getitem__(self, name: str) -> Model:
        if name not in self.models:
            raise FashcastError(f"There is no model {name}. {suggest(name, self.models)}")
        return self.models[name]

    def upstream(self, names: Iterable[str], stop_at: Collection[str] = ()) -> set[str]:
        """These models and all that they need, without looking behind those in `stop_at`."""
        found = {self[name].name for name in names}
        for name in reversed(self.order):
            if name in found and name not in stop_at:
                found.update(self.inputs[name])
        return found

    def downstream(self, names: Iterable[str], stop_at: Collection[str] = ()) -> set[str]:
        """These models and all that need them, short of those in `stop_at`."""
        found = set(names)
        for name in self.order:
            if name not in stop_at and found.intersection(self.inputs[name]):
                found.add(name)
        return found

    def heights(self) -> dict[str, int]:
        """For each model, the length of the longest chain of models that wait for it."""
        heights = dict.fromkeys(self.order, 0)
        for name in reversed(self.order):
            for other in self.inputs[name]:
                heights[other] = max(heights[other], heights[name] + 1)
        return heights

    def _resolve(self, model: Model) -> list[str]:
        for table, line in (model.tables_named() if model.is_own else {}).items():
            if table in self.models:
                raise FashcastError(
                    f"{model.place(line)}: write {{{{ ref('{table}') }}}} for {table}. "
                    "Without it, the table may be missing or out of date when this model runs."
                )
        inputs: set[str] = set()
        for ref, line in model.refs.items():
            if ref.endswith(".*"):
                inputs.update(name for name in self.models if name.startswith(ref[:-1]) and name != model.name)
            elif ref in self.models:
                inputs.add(ref)
            else:
                raise FashcastError(f"{model.place(line)}: there is no model {ref}. {suggest(ref, self.models)}")
        return sorted(inputs)
