"""Takes out of a text table the rows that are not data: empty ones, repeated headers, totals and footers."""

import re
from collections.abc import Mapping

from fashcast_db.quoting import literal
from fashcast_db.runner import Note, Scope
from fashcast_db.sources.catalog import Source
from fashcast_db.sources.headers import Column
from fashcast_db.sources.raw import Raw, shown, trimmed

_TOTAL = r"(?i)(grand |sub ?-?)?(total(s|e|es)?|totaal|sum|summe|gesamt(summe|ergebnis)?|somme|suma|razem)\b"
_FOOTER_ROWS = 10


def remove_non_data(scope: Scope, raw: Raw, columns: Mapping[str, Column], source: Source) -> list[Note]:
    anchor = columns[source.required[0]].raw
    cells = [column.cell for column in raw.columns]
    blank = " and ".join(f"{trimmed(cell)} is null" for cell in [anchor.cell, *cells])
    header = " and ".join(
        f"coalesce({trimmed(column.cell)}, '') = {literal(column.header.strip())}" for column in [anchor, *raw.columns]
    )
    scope.connection.execute(f"delete from raw where {blank}; delete from raw where {header}")

    removed = _remove(scope, cells, _footer(scope, cells, anchor.cell, source))
    if source.is_dated:
        labelled = " or ".join(f"regexp_matches({cell}, {literal('^ *' + _TOTAL)})" for cell in cells)
        undated = f"regexp_matches(coalesce({anchor.cell}, ''), {literal('^[^0-9]*$|^ *' + _TOTAL)})"
        removed += _remove(scope, cells, f"case when {undated} then {labelled} end")
    if "units" in source.required:
        keys = [columns[name].raw.cell for name in ("sku", "store") if name in columns]
        # These might be sales, so they go only if they are the sum of all other rows.
        unlabelled = f"record = (select max(record) from raw) and {trimmed(anchor.cell)} is null"
        for suspects in [unlabelled, *(f"lower({key}) in ('total', 'subtotal')" for key in keys)]:
            if _add_up(scope, suspects, columns["units"].raw.cell):
                removed += _remove(scope, cells, suspects)
    if not removed:
        return []
    record, text = min(removed)
    message = f"Totals and footers in {raw.file} are left out, such as row {raw.row_of(record)}: {shown(text)}."
    return [Note(source.name, "totals_row", len(removed), message)]


def _footer(scope: Scope, cells: list[str], anchor: str, source: Source) -> str:
    """A condition for the remarks under a table and, in a list of products or stores, for its total."""
    texts = ", ".join(f"{trimmed(cell)} as {cell}" for cell in cells)
    # A product may have nothing but its key, so there it takes a label or a sentence to make a remark.
    remark = r"[^\W\d]{3}:? | [^\W\d]{3}" if source.is_dated else r"[^\W\d]: |[^\W\d]{2} [^\W\d]+ \w"
    records = []
    for row in scope.query(f"select record, {texts} from (from raw order by record desc limit {_FOOTER_ROWS})"):
        first, *others = (row[cell] for cell in cells if row[cell])
        is_remark = len(cells) > 1 and row[cells[0]] and not others and re.search(remark, first)
        is_total = re.fullmatch(_TOTAL + ":?", first) and not re.search(r"[^\W\d]", "".join(others))
        if not (is_remark or is_total) or (source.is_dated and others and re.search(r"\d", row[anchor] or "")):
            break
        records.append(row["record"])
    return f"record >= {min(records)}" if records else "false"


def _add_up(scope: Scope, suspects: str, units: str) -> bool:
    if not scope.has_rows("raw", suspects):
        return False
    digits = f"try_cast(regexp_replace({units}, '[^0-9-]', '', 'g') as bigint)"
    [found] = scope.query(f"""
        select count(*) > 2 and sum({digits}) = 2 * sum(case when {suspects} then {digits} end) as is_sum from raw
    """)
    return bool(found["is_sum"])


def _remove(scope: Scope, cells: list[str], condition: str) -> list[tuple[int, str]]:
    rows = scope.query(f"select record, concat_ws(' ', {', '.join(cells)}) as text from raw where {condition}")
    if rows:
        scope.connection.execute(f"delete from raw where {condition}")
    return [(row["record"], row["text"]) for row in rows]
