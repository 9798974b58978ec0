"""The functions and operators that mean something else on Spark, or are missing there, each with its equal."""

import re
from collections.abc import Callable
from functools import cache

import sqlglot
from sqlglot import exp

# Stirling's series is good to twelve digits from 8 on, and the product steps back from there.
_LOG_GAMMA = """
    (:x + 7.5D) * ln(:x + 8D) - (:x + 8D) + 0.9189385332046727D
    + (1D / 12 - (1D / 360 - (1D / 1260 - 1D / 1680 / pow(:x + 8D, 2)) / pow(:x + 8D, 2)) / pow(:x + 8D, 2)) / (:x + 8D)
    - ln(:x * (:x + 1D) * (:x + 2D) * (:x + 3D) * (:x + 4D) * (:x + 5D) * (:x + 6D) * (:x + 7D))
"""
_CORRELATION = """
    case when regr_count(:x, :y) > 0 then coalesce(
        try_divide(regr_sxy(:x, :y), sqrt(regr_sxx(:x, :y) * regr_syy(:x, :y))), cast('nan' as double)
    ) end
"""
_DIVISION = "coalesce(try_divide(:x, :y), :x * pow(:y, -1))"  # Spark would fail at zero
_LIST = "case when count(*) > 0 then collect_list(named_struct('item', :x)).item end"
_BYTES = "decode(encode(:x, 'utf-8'), 'iso-8859-1')"
_FINITE = "abs(cast(:x as double)) < cast('inf' as double)"  # NaN counts as larger than infinity
_SELF_CONTAINED = (
    *(exp.Column, exp.Literal, exp.Paren, exp.Cast, exp.Case, exp.Anonymous),
    *(exp.Coalesce, exp.Nullif, exp.Greatest, exp.Least, exp.Sum, exp.Count),
)


def mended(node: exp.Expr) -> exp.Expr:
    """The node itself where sqlglot's translation is right."""
    first, second = node.args.get("this"), node.args.get("expression")
    match node:
        case exp.Paren(this=inner) if isinstance(inner, _SELF_CONTAINED):
            return inner
        case exp.Div(expression=divisor):  # in doubles, since two decimals would give six places
            return _filled(":x / :y" if _is_never_zero(divisor) else _DIVISION, _double(first), divisor)
        case exp.Round() if places := node.args.get("decimals"):  # Spark rounds the digits that a double prints as
            return _filled("cast(round(:x * :y) as double) / :y", first, _long(10 ** places.to_py()))
        case exp.Upper():  # Spark would write SS
            return _filled("upper(replace(:x, '\u00df', '\u1e9e'))", first)
        case exp.Avg():
            return exp.Avg(this=_each(first, _double))
        case exp.DateDiff():  # of days, since no other unit is portable
            return exp.cast(_call("datediff", first, second), "bigint", copy=False)
        case exp.GenerateSeries():  # Spark would count down
            start, end = (exp.cast(node.args[name], "bigint", copy=False) for name in ("start", "end"))
            return _filled("case when :x > :y then array() else sequence(:x, :y) end", start, end)
        case exp.ArgMax() | exp.ArgMin():  # DuckDB passes over a row whose value is null
            key = _filled("case when :x is not null then :y end", first, second)
            return _call("max_by" if isinstance(node, exp.ArgMax) else "min_by", first, key)
        case exp.ConcatWs():
            return _call("concat_ws", *map(_text, node.expressions))
        case exp.Concat():  # DuckDB passes over nulls
            return _call("concat_ws", exp.Literal.string(""), *map(_text, node.expressions))
        case exp.DPipe(this=left, expression=right):  # which binds as tightly as + on Spark
            return exp.DPipe(this=_grouped(left), expression=_grouped(right))
        case exp.Corr():  # Spark fails where one side never varies
            return _filled(_CORRELATION, first, second)
        case exp.Mode() if isinstance(first, exp.Order):  # the least of the most frequent
            return _call("mode", first.this, exp.true())
        case exp.ArrayAgg():  # Spark passes over nulls
            return _filled(_LIST, first)
        case exp.SortArray():  # with nulls last
            return _call("array_sort", first)
        case exp.Levenshtein():  # DuckDB counts bytes
            return _call("levenshtein", *(_filled(_BYTES, text) for text in (first, second)))
        case exp.Like() | exp.ILike() if not isinstance(node.parent, exp.Escape):  # Spark takes \ for an escape
            node.set("expression", _call("replace", second, exp.Literal.string("\\"), exp.Literal.string("\\\\")))
        case exp.Median():
            return _call("median", first)
        case exp.WithinGroup(this=exp.PercentileCont() as percentile):  # sqlglot would approximate it
            return exp.WithinGroup(this=_call("percentile_cont", percentile.this), expression=second)
        case exp.RegexpReplace():  # of all matches, or of one at the start
            replacement = re.sub(r"\\(\d)", r"$\1", node.args["replacement"].name.replace("$", r"\$"))
            return _call("regexp_replace", first, second, exp.Literal.string(replacement))
        case exp.Cast(this=exp.DPipe(this=exp.Literal(this="0x")) as digits):
            return exp.cast(_filled("conv(:x, 16, 10)", digits.expression), node.to, copy=False)
        case exp.Anonymous() if node.name.lower() == "lgamma":
            return _filled(_LOG_GAMMA, _double(node.expressions[0]))
        case exp.Anonymous() if node.name.lower() == "isfinite":
            return _filled(_FINITE, node.expressions[0])
    return node


def _is_never_zero(value: exp.Expr) -> bool:
    value = value.unnest()
    if isinstance(value, exp.Nullif):
        return bool(value.expression == exp.Literal.number(0))
    return value.is_number and value.to_py() != 0


def _call(name: str, *arguments: exp.Expr | None) -> exp.Expr:
    return exp.Anonymous(this=name, expressions=list(arguments))


def _grouped(value: exp.Expr) -> exp.Expr:
    """In brackets only where it needs them, since each pair slows Spark's parser."""
    return value if isinstance(value, _SELF_CONTAINED) else exp.paren(value, copy=False)


def _double(value: exp.Expr | None) -> exp.Expr:
    return exp.Cast(this=value, to=exp.DataType.build("double"))


def _long(number: int) -> exp.Expr:
    return exp.cast(exp.Literal.number(number), "bigint")


def _text(value: exp.Expr) -> exp.Expr:
    return value if value.is_string else exp.Cast(this=value, to=exp.DataType.build("text"))


def _each(values: exp.Expr | None, change: Callable[[exp.Expr | None], exp.Expr]) -> exp.Expr:
    if isinstance(values, exp.Distinct):
        return exp.Distinct(expressions=list(map(change, values.expressions)))
    return change(values)


def _filled(formula: str, x: exp.Expr | None, y: exp.Expr | None = None) -> exp.Expr:
    values = {name: value for name, value in {"x": x, "y": y}.items() if value}

    def fill(node: exp.Expr) -> exp.Expr:
        if not isinstance(node, exp.Placeholder):
            return node
        value = values[node.name].copy()
        return _grouped(value) if isinstance(node.parent, exp.Binary | exp.Unary) else value

    return _grouped(_parsed(formula).transform(fill))


@cache
def _parsed(formula: str) -> exp.Expr:
    return sqlglot.parse_one(formula, read="spark")
