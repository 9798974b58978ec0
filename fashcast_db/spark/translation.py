"""A query in DuckDB's dialect, as Spark SQL that gives the same rows. This mends what sqlglot alone would not."""

from collections.abc import Callable
from typing import ClassVar

import sqlglot
from sqlglot import exp
from sqlglot.generators.spark import SparkGenerator
from sqlglot.parsers.duckdb import DuckDBParser

from fashcast_db.spark.functions import mended

Locate = Callable[[exp.Table], str | None]  # the name of Spark's view of a relation, or None for a CTE

_UNNESTED = "_unnested"


class _Reader(DuckDBParser):
    # sqlglot takes % to bind as + does. That matters once its operands are rewritten.
    TERM: ClassVar = {token: kind for token, kind in DuckDBParser.TERM.items() if kind is not exp.Mod}
    FACTOR: ClassVar = {**DuckDBParser.FACTOR, sqlglot.TokenType.MOD: exp.Mod}


class _Writer(SparkGenerator):
    # sqlglot would move every CTE to the top, where two of one name collide.
    EXPRESSIONS_WITHOUT_NESTED_CTES: ClassVar[set[type[exp.Expr]]] = set()


def to_spark(select: str, locate: Locate) -> str:
    [tree] = _Reader(dialect="duckdb").parse(sqlglot.tokenize(select, "duckdb"), select)
    assert tree, "a model is one statement"
    for node in reversed(list(tree.walk())):  # each node after all that it holds
        match node:
            case exp.Table() if view := locate(node):
                alias = node.args.get("alias") or exp.TableAlias(this=exp.to_identifier(node.name or view))
                node.replace(exp.Table(this=exp.to_identifier(view), alias=alias, joins=node.args.get("joins")))
            case exp.CTE():
                node.set("materialized", None)
            case exp.Select():
                _spell_out_replace(node)
                _spell_out_windows(node)
                _unnest_beside_rows(node)
            case _ if (other := mended(node)) is not node:
                node.replace(other)
    writer = _Writer(dialect="spark", identify=True, comments=False, unsupported_level=sqlglot.ErrorLevel.RAISE)
    return writer.generate(tree, copy=False)


def _stars(select: exp.Select) -> list[exp.Star]:
    found = (column.this if isinstance(column, exp.Column) else column for column in select.expressions)
    return [star for star in found if isinstance(star, exp.Star)]


def _spell_out_replace(select: exp.Select) -> None:
    """Spark has no `* replace`. The replaced columns come last instead, so a caller must take columns by name."""
    for star in _stars(select):
        for replacement in star.args.pop("replace", None) or []:
            star.append("except_", exp.column(replacement.args["alias"].copy()))
            select.append("expressions", replacement)


def _spell_out_windows(select: exp.Select) -> None:
    """Spark's named windows cannot build on each other."""
    named = {window.name.lower(): window for window in select.args.pop("windows", None) or []}
    used = [window for window in select.find_all(exp.Window) if window.parent_select is select] if named else []
    for window in used:
        while base := window.args.pop("alias", None):
            for part, value in named[base.name.lower()].copy().args.items():
                if part != "this" and not window.args.get(part):
                    window.set(part, value)


def _unnest_beside_rows(select: exp.Select) -> None:
    """Spark unnests only a whole column, and would cross two lists that DuckDB reads side by side."""
    calls = [call for column in select.expressions for call in column.find_all(exp.Explode)]
    calls = [call for call in calls if call.parent_select is select]
    if not calls or (len(calls) == 1 and calls[0].parent in (select, *filter(_is_alias, select.expressions))):
        return
    names = [f"{_UNNESTED}_{number}" for number in range(len(calls))]
    zipped = exp.Anonymous(
        this="arrays_zip", expressions=[exp.func("coalesce", call.this, exp.array()) for call in calls]
    )
    alias = exp.TableAlias(this=exp.to_identifier(_UNNESTED), columns=[exp.to_identifier(name) for name in names])
    select.append(
        "laterals", exp.Lateral(this=exp.Anonymous(this="inline", expressions=[zipped]), view=True, alias=alias)
    )
    for call, name in zip(calls, names, strict=True):
        call.replace(exp.column(name))
    for star in select.expressions:
        if isinstance(star, exp.Star):
            star.set("except_", [*(star.args.get("except_") or []), *map(exp.column, names)])
    if not select.args.get("from_"):
        select.from_(exp.select("1").subquery("_one_row"), copy=False)


def _is_alias(column: exp.Expr) -> bool:
    return isinstance(column, exp.Alias)
