"""What each feature family is worth: the backtest, fitted again without it."""

from fashcast_db.errors import FashcastError
from fashcast_db.runner import relation_of
from fashcast_db.workbench.effect import BACKTEST, Comparison, compare
from fashcast_db.workbench.families import families
from fashcast_db.workbench.queries import Queries

_FITS = "learning.fits"
_BACKTEST_FITS = f"(from {_FITS} where fit_origin < (select as_of from staging.span))"


def rank_families(queries: Queries) -> dict[str, Comparison]:
    """For each family that has values, the error without it (`before`) and with it, the most useful first."""
    runner, scope = queries.runner, queries.scope
    runner.run([BACKTEST])
    if not (scope.has_rows(_BACKTEST_FITS) and scope.has_rows(BACKTEST, "actual > 0")):
        raise FashcastError(
            "No fold of the backtest has a trained model, so features cannot be ranked. "
            "Add more history, shorten the horizon, or allow lightgbm in `methods`."
        )
    names = [
        model.name
        for model in families(runner.graph)
        if scope.has_rows(relation := relation_of(model.name))
        and len(scope.columns(relation)) > len(model.header.grain)
    ]
    found = {}
    for number, name in enumerate(names, 1):
        runner.progress(f"without {name}", number, len(names))
        replace = {name: f"from {relation_of(name)} limit 0", _FITS: f"from {_BACKTEST_FITS}"}
        with runner.scratch([BACKTEST], replace) as relations:
            comparison = compare(queries, relations[BACKTEST], BACKTEST)
        if comparison is None:
            raise FashcastError(f"Without {name}, the backtest has other rows. Let no model of the panel read it.")
        found[name] = comparison
    return dict(sorted(found.items(), key=lambda item: (-item[1].before, item[0])))
