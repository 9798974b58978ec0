"""Whether two queries give the same rows, up to rounding."""

from duckdb import DuckDBPyConnection

from fashcast_db.quoting import identifier

# Many models round to 1/65536, so that their sums are exact.
_ARE_NEAR = """
    lambda pair: pair[1] is not distinct from pair[2]
    or coalesce(isfinite(pair[1] - pair[2]) and abs(pair[1] - pair[2]) <= 1e-4 * abs(pair[1]) + 1 / 32768, false)
"""


def differing_columns(connection: DuckDBPyConnection, first: str, second: str) -> list[str]:
    """Of two queries with the same columns. Where they only combine the same values otherwise, that is all columns."""
    types = {name: kind for name, kind, *_ in connection.execute(f"describe from ({first}\n)").fetchall()}
    if not _differ(connection, first, second, types):
        return []
    return [name for name in types if _differ(connection, first, second, {name: types[name]})] or list(types)


def _differ(connection: DuckDBPyConnection, first: str, second: str, types: dict[str, str]) -> bool:
    """Rows are matched on all that is no fraction. Where several are alike in that, their fractions are sorted."""
    fractions = [identifier(name) for name, kind in types.items() if kind in ("FLOAT", "DOUBLE")]
    exact = [
        f"{'list_sort' * kind.endswith('[]')}({identifier(name)})::varchar"  # a list has no order of its own
        for name, kind in types.items()
        if identifier(name) not in fractions
    ]
    lists = "".join(f", list_sort(list({name}::double)) as list_{number}" for number, name in enumerate(fractions))
    one, other = (
        f"select hash({', '.join([*exact, '0'])}) as key, count(*) as copies {lists} from ({query}\n) group by 1"
        for query in (first, second)
    )
    are_near = "".join(
        f" and list_bool_and(list_transform(list_zip(one.list_{number}, other.list_{number}), {_ARE_NEAR}))"
        for number in range(len(fractions))
    )
    unmatched = connection.execute(f"""
        select 1 from ({one}) as one full join ({other}) as other using (key)
        where not coalesce(one.copies = other.copies {are_near}, false) limit 1
    """)
    return bool(unmatched.fetchall())
