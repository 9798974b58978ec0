"""The functions that are portable, and the ways of calling them that are not."""

import re
from collections.abc import Iterator
from typing import Any

from fashcast_db.spark.portability.trees import Fault, Node, is_interval, nodes

# By the names that DuckDB's parser gives them, and by the most arguments that each may have.
# The tests run each on both engines, and no other is let through.
_BY_ARGUMENTS = {
    1: """
        abs sign floor ceil sqrt exp ln log2 log10 pi sin cos acos lgamma isfinite
        year quarter month day dayofyear weekofyear hour minute last_day to_days to_months to_years
        length lower upper trim md5
        count count_star sum avg min max median mode bool_and bool_or array_agg var_pop var_samp stddev_pop stddev_samp
        quantile_cont row_number rank dense_rank percent_rank lag lead first_value last_value list_sort unnest
    """,
    2: """
        + - * / // % || ~~ !~~ ~~* !~~* round pow power nullif date_trunc strftime starts_with levenshtein
        regexp_matches min_by max_by string_agg covar_pop corr generate_series
    """,
    3: "make_date date_diff substring replace lpad split_part regexp_extract",
    4: "regexp_replace",
    10_000: "greatest least concat concat_ws list_value struct_pack",
}
PORTABLE = {name: most for most, names in _BY_ARGUMENTS.items() for name in names.split()}

_WEEKDAY = "{{ weekday_of('date') }}, which is 0 on Monday"
_DAYS = "{{ days_between('earlier', 'later') }}"
_INSTEAD = {
    **dict.fromkeys(["dayofweek", "isodow", "weekday"], _WEEKDAY),
    **dict.fromkeys(["date_part", "datepart"], f"year(date), month(date), day(date) or {_WEEKDAY}"),
    **dict.fromkeys(["datediff", "date_sub", "age"], _DAYS),
    **dict.fromkeys(["hash", "random"], "{{ draw('one_integer', 'another', seed=1) }} or {{ text_hash('text') }}"),
    **dict.fromkeys(["first", "last", "any_value"], "min_by(value, key) or max_by(value, key)"),
    **dict.fromkeys(["arg_max", "argmax"], "max_by(value, key)"),
    **dict.fromkeys(["arg_min", "argmin"], "min_by(value, key)"),
    **dict.fromkeys(
        ["quantile", "quantile_cont", "quantile_disc"], "percentile_cont(0.9) within group (order by value)"
    ),
    **dict.fromkeys(["**", "^"], "pow(base, exponent)"),
    **dict.fromkeys(["range", "generate_series"], "generate_series(first, last) of integers, or {{ each_day(...) }}"),
    **dict.fromkeys(["printf", "format"], "concat() and lpad()"),
    **dict.fromkeys(["substr", "left"], "substring(text, 1, 3)"),
    **dict.fromkeys(["to_weeks", "to_quarters", "to_hours", "to_minutes"], "the interval in days, months or years"),
    "ceiling": "ceil(value)",
    "count_if": "count(case when ... then 1 end)",
    "ntile": "floor(4 * percent_rank() over (...))",
    "log": "log10(value) or ln(value)",
    "stddev": "stddev_samp(value)",
    "variance": "var_samp(value)",
}


def faults(query: Node) -> Iterator[Fault]:
    for call in (node for node in nodes(query) if node.get("class") in ("FUNCTION", "WINDOW")):
        name, arguments = call["function_name"], call["children"]
        advice = f"Write {_INSTEAD[name]}" if name in _INSTEAD else None
        if name not in PORTABLE:
            yield f"{name}()", advice or "Use the functions that the manual's Spark page lists"
        elif len(arguments) > PORTABLE[name]:
            yield f"{name}() with {len(arguments)} arguments", advice or f"Give it at most {PORTABLE[name]}"
        elif is_interval(call) and any(node.get("class") == "COLUMN_REF" for node in nodes(arguments)):
            yield "INTERVAL (column)", "Write {{ add_days('date', 'days') }}"
        else:
            yield from _of_arguments(name, [argument.get("value", {}).get("value") for argument in arguments])
            yield from _of_clauses(name, call)


def _of_arguments(name: str, constants: list[Any]) -> Iterator[Fault]:
    """Each argument is None unless it is a constant."""
    match name, constants:
        case "date_diff", [unit, *_] if str(unit).lower() != "day":
            yield f"date_diff('{unit}')", f"Write {_DAYS}, or subtract year() * 12 + month()"
        case "date_trunc", [unit, *_] if str(unit).lower() not in ("week", "month", "quarter", "year"):
            yield f"date_trunc('{unit}')", "Write cast(value as date), or {{ period_start('date') }}"
        case "strftime", [_, form] if not re.fullmatch(r"(%[YmdAaBb]|[-/., ])+", str(form)):
            yield "strftime() in this format", "Use only %Y, %m, %d, %A, %a, %B and %b, between - / . , or spaces"
        case "round", [_, places] if places not in range(16):
            yield "round() to computed or negative places", "Write round(value / 100) * 100"
        case "substring", [_, *places] if not all(isinstance(place, int) and place > 0 for place in places):
            yield "substring() at a computed place", "Give it constants from 1 up, or write regexp_extract()"
        case "split_part", [_, separator, _] if not separator:
            yield "split_part() by a computed or empty text", "Give it a constant"
        case "regexp_matches" | "regexp_extract" | "regexp_replace", [_, pattern, *_] if "[:" in str(pattern):
            yield "A class such as [:alpha:]", "Write [A-Za-z]"
        case "regexp_replace", [_, _, None, *_]:
            yield "regexp_replace() by a computed text", "Give it a constant"
        case "regexp_replace", [_, pattern, _, *flags] if flags != ["g"] and (flags or not _is_anchored(str(pattern))):
            yield "regexp_replace() of one match", "Replace all with 'g', or write the pattern as ^(...)"


def _of_clauses(name: str, call: Node) -> Iterator[Fault]:
    orders = call.get("order_bys", {}).get("orders") or call.get("arg_orders")
    match name:
        case "mode" if not (orders and call["children"] and _is_ascending_by(orders[0], call["children"][0])):
            yield "mode() in another order", "Write mode(value order by value)"
        case "string_agg" if not orders:
            yield "string_agg() without an order", "Write string_agg(text, ', ' order by key)"
        case "array_agg" | "corr" if call.get("filter") or call["distinct"]:
            yield f"{name}() with FILTER or DISTINCT", "Select the rows in a CTE first"
        case _ if orders and name not in ("mode", "string_agg", "quantile_cont"):
            yield f"{name}() with an order", "Write list_sort(array_agg(value)), min_by() or max_by()"


def _is_ascending_by(order: Node, value: Node) -> bool:
    def names(expression: Node) -> list[list[str]]:
        return [node["column_names"] for node in nodes(expression) if "column_names" in node]

    return order["type"] != "DESCENDING" and names(order["expression"]) == names(value)


def _is_anchored(pattern: str) -> bool:
    """Whether it can match only at the start."""
    outside, groups = re.sub(r"\\.|\[.*?\]", "", pattern), 1
    while groups:
        outside, groups = re.subn(r"\([^()]*\)", "", outside)
    return outside.startswith("^") and "|" not in outside
