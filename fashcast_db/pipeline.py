"""Puts a project's sources, its own models and the built-in ones into one graph."""

import hashlib
from pathlib import Path

from fashcast_db.runner import Graph, Macros, find_models
from fashcast_db.settings import Settings
from fashcast_db.sources import source_models

_PACKAGE = Path(__file__).parent
# A wheel carries the models inside the package; a checkout has them beside it.
_ROOT = _PACKAGE if (_PACKAGE / "dbt_like_models").is_dir() else _PACKAGE.parent
BUILT_IN_MODELS = _ROOT / "dbt_like_models"
BUILT_IN_MACROS = _ROOT / "sql" / "macros"


def load_graph(project: Path, settings: Settings) -> Graph:
    macros = Macros([BUILT_IN_MACROS, project / "macros"], settings.variables())
    models = find_models([BUILT_IN_MODELS, project / "models"], macros)
    return Graph([*source_models(project, settings), *models], salt=_code_version())


def _code_version() -> str:
    """Tables made by other code are not reused."""
    return hashlib.sha256(b"".join(path.read_bytes() for path in sorted(_PACKAGE.rglob("*.py")))).hexdigest()
