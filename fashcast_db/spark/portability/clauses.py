"""The joins and clauses that are not portable."""

from collections.abc import Iterator

from fashcast_db.spark.portability.trees import Fault, Node, nodes

_GROUP_INSTEAD = "Work it out with group by, and join it back"
_NEST_INSTEAD = "Move the one into a CTE, and select from that"


def faults(query: Node) -> Iterator[Fault]:
    every = list(nodes(query))
    for node in every:
        yield from _of_source(node)
        yield from _of_expression(node)
        if node.get("type") == "SELECT_NODE":
            yield from _of_select(node)
    if any(map(_moves_columns, every)) and any(map(_counts_columns, every)):
        yield "* with USING or REPLACE, where columns are also taken by their place,", "List the columns"


def _of_source(node: Node) -> Iterator[Fault]:
    match node:
        case {"ref_type": "ASOF"}:
            yield "ASOF JOIN", "Give each row its end with lead(), and join on a range"
        case {"ref_type": "POSITIONAL"}:
            yield "POSITIONAL JOIN", "Join on a key"
        case {"ref_type": "CROSS", "right": right} if any(map(_is_outer, nodes(right, subqueries=False))):
            yield "A comma before a right or full join", "Write cross join"
        case {"type": "TABLE_FUNCTION", "function": {"function_name": name}} if name != "read_parquet":
            yield f"{name}() in FROM", "Read a model with ref(), or write select unnest(generate_series(first, last))"
        case {"type": "PIVOT"}:
            yield "PIVOT or UNPIVOT", "Write sum(case when ... then value end) for each column, or union all"
        case {"setop_type": "UNION_BY_NAME"}:
            yield "UNION BY NAME", "List the same columns on both sides"
    if node.get("sample"):
        yield "SAMPLE", "Filter on {{ draw('one_integer', 'another', seed=1) }}"


def _of_expression(node: Node) -> Iterator[Fault]:
    match node:
        case {"class": "OPERATOR", "type": "ARRAY_EXTRACT" | "ARRAY_SLICE"}:
            yield "A subscript", "Write substring() for text, and unnest() for a list"
        case {"class": "STAR"} if node["columns"] or node.get("rename_list"):
            yield "COLUMNS(), RENAME or ORDER BY ALL", "List the columns, with a Jinja loop if they are many"
        case {"class": "COLLATE"}:
            yield "COLLATE", "Compare lower(text)"
        case {"class": "WINDOW", "filter_expr": dict()}:
            yield "FILTER in a window", "Write sum(case when ... then value end) over (...)"
        case {"class": "WINDOW", "distinct": True}:
            yield "DISTINCT in a window", _GROUP_INSTEAD
        case {"class": "WINDOW", "function_name": "median" | "quantile_cont" | "mode" | "array_agg" as name}:
            yield f"{name}() over a window", _GROUP_INSTEAD
        case {"class": "WINDOW"} if "GROUPS" in node["start"] + node["end"] or node["exclude_clause"] != "NO_OTHER":
            yield "A frame with GROUPS or EXCLUDE", "Write rows or range between ... and ..."
        case {"type": "DISTINCT_MODIFIER", "distinct_on_targets": [_, *_]}:
            yield "DISTINCT ON", "List the columns, and write qualify row_number() over (...) = 1"


def _of_select(select: Node) -> Iterator[Fault]:
    columns, qualify = select["select_list"], select["qualify"]
    modifiers = {modifier["type"]: modifier for modifier in select["modifiers"]}
    parts = list(nodes([columns, qualify], subqueries=False))
    if any(part.get("function_name") == "unnest" for part in parts) and any("partitions" in part for part in parts):
        yield "unnest() beside a window", _NEST_INSTEAD
    if qualify and any(column["class"] == "STAR" for column in columns):
        yield "SELECT * with QUALIFY", "List the columns"
    if qualify and modifiers.keys() - {"ORDER_MODIFIER"}:
        yield "QUALIFY with DISTINCT or LIMIT", _NEST_INSTEAD
    # Where an alias is also the name of an input's column, the engines disagree on which is meant.
    orders = modifiers.get("ORDER_MODIFIER", {}).get("orders", []) if "LIMIT_MODIFIER" in modifiers else []
    formulas = [qualify, *(order for order in orders if order["expression"]["class"] != "COLUMN_REF")]
    used = _bare_names(formulas)
    if used & {column["alias"].lower() for column in columns if column["alias"]}:
        yield "An alias in QUALIFY, or inside an expression of ORDER BY,", "Give it in a CTE, and select from that"


def _bare_names(formulas: list[Node]) -> set[str]:
    names = (node.get("column_names", ()) for node in nodes(formulas, subqueries=False))
    return {name[0].lower() for name in names if len(name) == 1}


def _is_outer(node: Node) -> bool:
    return node.get("join_type") in ("RIGHT", "FULL", "OUTER")


def _moves_columns(node: Node) -> bool:
    """Spark puts the keys of USING first, and replaced columns last."""
    stars = [column for column in node.get("select_list", ()) if column["class"] == "STAR"]
    joins = nodes(node["from_table"], subqueries=False) if stars else ()
    is_merged = any(join.get("using_columns") or join.get("ref_type") == "NATURAL" for join in joins)
    return is_merged or any(star["replace_list"] for star in stars)


def _counts_columns(node: Node) -> bool:
    keys = [*node.get("group_expressions", ()), *(order["expression"] for order in node.get("orders", ()))]
    is_numbered = any(key["class"] in ("CONSTANT", "STAR") for key in keys)
    return bool(is_numbered or node.get("setop_type") or node.get("column_name_alias") or node.get("aliases"))
