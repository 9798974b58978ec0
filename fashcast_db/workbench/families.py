"""Which models give values to the examples, and on which keys."""

from fashcast_db.errors import FashcastError
from fashcast_db.pipeline import FEATURE_KEYS
from fashcast_db.runner import Graph, Model

JOINED = "learning.features"
_EXAMPLE = ("series_id", "example_number")


def families(graph: Graph) -> list[Model]:
    """The models in features/ that are learned from. One that is neither that nor another's helper is refused."""
    if JOINED not in graph.models:
        return []
    helpers = {ref for model in graph.models.values() for ref in model.refs}
    found = []
    for model in (model for model in graph.models.values() if model.folder == "features"):
        odd = [key for key in model.header.grain if key not in FEATURE_KEYS]
        if model.header.grain and not odd:
            found.append(model)
        elif model.name not in helpers:
            comment = "#" if model.path and model.path.suffix.lower() == ".py" else "--"
            raise FashcastError(
                f"{model.place()}: {model.name} cannot be joined to the examples, because "
                + (f"its grain has {', '.join(odd)}. " if odd else "it names no grain. ")
                + f"Open the file with a line such as `{comment} grain: sku, date`, made of {', '.join(FEATURE_KEYS)}. "
                "If it is not a feature, move it to another folder."
            )
    return found


def example_keys(graph: Graph) -> dict[str, tuple[str, ...]]:
    """Each model whose values an example gets, with the columns that find its row."""
    keys = {model.name: model.header.grain for model in families(graph)}
    if JOINED in graph.models:
        keys |= {name: _EXAMPLE for name, model in graph.models.items() if model.folder == "baselines"}
        keys[JOINED] = _EXAMPLE
    return keys
