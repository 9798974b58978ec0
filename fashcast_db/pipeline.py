"""Puts a project's sources, its record, its own models and the built-in ones into one graph."""

import hashlib
from collections.abc import Collection
from pathlib import Path
from typing import Any

from fashcast_db.engines import ProjectEngine
from fashcast_db.errors import FashcastError
from fashcast_db.history import with_history
from fashcast_db.methods import refuse_missing_extras
from fashcast_db.runner import Graph, Macros, Model, digest, find_models
from fashcast_db.settings import Settings
from fashcast_db.sources import source_models

_PACKAGE = Path(__file__).parent
# A wheel carries the models inside the package; a checkout has them beside it.
_ROOT = _PACKAGE if (_PACKAGE / "dbt_like_models").is_dir() else _PACKAGE.parent
BUILT_IN_MODELS = _ROOT / "dbt_like_models"
BUILT_IN_MACROS = _ROOT / "sql" / "macros"
STORED_FUNCTIONS = _ROOT / "sql" / "functions"
WORKBENCH_QUERIES = _ROOT / "sql" / "workbench"

# The columns on which a feature can be joined to the examples. Models know them as `feature_keys`.
FEATURE_KEYS = ("sku", "style", "category", "store", "city", "region", "country", "origin", "date")
_ON_DEMAND = ("methods", "combining", "bench")


def load_graph(
    project: Path,
    settings: Settings,
    engine: ProjectEngine,
    outlines: dict[str, Any] | None = None,
    also: Collection[str] = (),
) -> Graph:
    """The models that the settings use, and those in `also`.

    `outlines` spares parsing the templates that an earlier call saw, and is brought up to date.
    """
    settings = _with_methods(settings, also)
    version, outlines = _code_version(), {} if outlines is None else outlines
    if version not in outlines:
        outlines.clear()
    macros = Macros([BUILT_IN_MACROS, project / "macros"], variables(settings), outlines.setdefault(version, {}))
    models = _in_use(find_models(BUILT_IN_MODELS, project / "models", macros), settings, also)
    for model in models:
        # Much that changes in the sources changes nothing here, such as sales after as_of.
        model.is_compared = model.folder == "staging" or "compared" in model.header.tags
    return with_history(project, [*source_models(project, settings, engine), *models], digest(version, engine.salt))


def variables(settings: Settings) -> dict[str, Any]:
    return settings.variables() | {"feature_keys": FEATURE_KEYS}


def _with_methods(settings: Settings, models: Collection[str]) -> Settings:
    """A method's inputs are made only if the settings name it."""
    added = [name.removeprefix("methods.") for name in models if name.startswith("methods.")]
    try:
        refuse_missing_extras(added)
    except ValueError as error:
        raise FashcastError(str(error)) from None
    return settings.model_copy(update={"methods": list(dict.fromkeys([*settings.methods, *added]))})


def _in_use(models: list[Model], settings: Settings, also: Collection[str]) -> list[Model]:
    """Without the methods and combinations that the settings leave out, and what only they read."""
    chosen = {f"methods.{name}" for name in settings.methods} | {f"combining.{way}" for way in settings.combinations()}
    chosen |= {"combining.second_stage"} if settings.stack_features and "combining.stack" in chosen else set()
    refs = {model.name: model.refs for model in models}
    wanted = [model.name for model in models if model.folder not in _ON_DEMAND or model.name in {*chosen, *also}]
    used: set[str] = set()
    while wanted:
        used.add(name := wanted.pop())
        wanted.extend(ref for ref in refs.get(name, ()) if ref not in used)
    return [model for model in models if model.name in used]


def _code_version() -> str:
    """Tables made by other code are not reused."""
    return hashlib.sha256(b"".join(path.read_bytes() for path in sorted(_PACKAGE.rglob("*.py")))).hexdigest()
