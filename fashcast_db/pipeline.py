"""Puts a project's sources, its own models and the built-in ones into one graph."""

import hashlib
from pathlib import Path
from typing import Any

from fashcast_db.runner import Graph, Macros, find_models
from fashcast_db.settings import Settings
from fashcast_db.sources import source_models

_PACKAGE = Path(__file__).parent
# A wheel carries the models inside the package; a checkout has them beside it.
_ROOT = _PACKAGE if (_PACKAGE / "dbt_like_models").is_dir() else _PACKAGE.parent
BUILT_IN_MODELS = _ROOT / "dbt_like_models"
BUILT_IN_MACROS = _ROOT / "sql" / "macros"
WORKBENCH_QUERIES = _ROOT / "sql" / "workbench"

# The columns on which a feature can be joined to the examples. Models know them as `feature_keys`.
FEATURE_KEYS = ("sku", "style", "category", "store", "city", "region", "country", "origin", "date")


def load_graph(project: Path, settings: Settings, outlines: dict[str, Any] | None = None) -> Graph:
    """`outlines` spares parsing the templates that an earlier call saw, and is brought up to date."""
    version, outlines = _code_version(), {} if outlines is None else outlines
    if version not in outlines:
        outlines.clear()
    macros = Macros([BUILT_IN_MACROS, project / "macros"], variables(settings), outlines.setdefault(version, {}))
    models = find_models(BUILT_IN_MODELS, project / "models", macros)
    return Graph([*source_models(project, settings), *models], salt=version)


def variables(settings: Settings) -> dict[str, Any]:
    return settings.variables() | {"feature_keys": FEATURE_KEYS}


def _code_version() -> str:
    """Tables made by other code are not reused."""
    return hashlib.sha256(b"".join(path.read_bytes() for path in sorted(_PACKAGE.rglob("*.py")))).hexdigest()
