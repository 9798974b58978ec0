"""Takes out of a table made for people the rows that are not data: empty ones, repeated headers, totals and footers."""

import re
from collections.abc import Mapping

from fashcast_db.quoting import literal
from fashcast_db.runner import Note, Scope
from fashcast_db.settings import SourceSettings
from fashcast_db.sources import numbers
from fashcast_db.sources.catalog import Source
from fashcast_db.sources.headers import Column, columns_named, own_column
from fashcast_db.sources.raw import Raw, RawColumn, drop_rows, shown, trimmed

_WORD = r"(grand |sub ?-?)?(total(s|e|es)?|totaal|sum|summe|zwischensumme|gesamt(summe|ergebnis)?|somme|suma|razem)"
TOTAL_LABEL = rf"(?i) *{_WORD}:? *"
_WITH_TOTAL = rf"(?i)(^|\t) *{_WORD}\b|\b{_WORD}:? *(\t|$)"  # as in `Total March` and `Leeds total`
_FOOTER_ROWS = 10
_MOST_LEVELS = 4  # of subtotals


def remove_non_data(scope: Scope, raw: Raw, source: Source, settings: SourceSettings) -> list[Note]:
    name = next((name for name in source.required if name not in settings.made_by_wide), None)
    anchor = own_column(name, raw, source, settings) if name else None
    day = anchor if name == "date" else None
    # Nearly all rows of a large file begin their date with a digit, and need no closer look.
    unusual = f"coalesce(ascii({day.cell}), 0) not between 48 and 57" if day else "true"
    notes = []
    if raw.titles:
        notes.append(Note(source.name, "title_rows", raw.titles, f"Rows above the header of {raw.file} are left out."))
    if has_unusual := scope.has_rows("raw", unusual):
        cells = ", ".join(column.cell for column in raw.columns)
        headers = "".join(column.header for column in raw.columns)
        is_header = f"replace(text, ' ', '') = {literal(headers.replace(' ', ''))}"
        rows = f"(select record, concat({cells}) as text from raw where {unusual})"
        count, first = drop_rows(scope, f"select record from {rows} where {trimmed('text')} is null or {is_header}")
        if first:
            message = f"Empty rows and repeated headers in {raw.file} are left out, such as row {raw.row(first)}."
            notes.append(Note(source.name, "empty_rows", count, message))
    notes += _remove_totals(scope, raw, source, _footer(scope, raw, day))
    if day and has_unusual:
        notes += _remove_totals(scope, raw, source, _undated_totals(raw, day, settings))
    elif "date" in settings.made_by_wide:
        notes += _remove_totals(scope, raw, source, _totals_of_keys(raw, source, settings))
    return notes


def remove_sums(scope: Scope, raw: Raw, columns: Mapping[str, Column], source: Source) -> list[Note]:
    """Rows that might be sales go only if they are the sum of all others."""
    if "units" not in source.required:
        return []
    [last] = scope.query("select coalesce(max(record), 0) as record from raw")
    keys = [columns[name].raw.cell for name in ("sku", "store") if name in columns]
    unlabelled = f"record = {last['record']} and {columns['date'].raw.text} is null"
    found = {key: _texts_like(scope, key, rf"(?i)(.* )?{_WORD}:? *") for key in keys}  # also `Leeds total`
    bare = {key: [text for text in texts if re.fullmatch(TOTAL_LABEL, text)] for key, texts in found.items()}
    labelled = (" or ".join([unlabelled, *_among(labels)]) for labels in (found, bare, {}))
    for suspects in dict.fromkeys(labelled):
        if _add_up(scope, suspects, columns["units"].raw.cell):
            return _remove_totals(scope, raw, source, suspects)
    return []


def _texts_like(scope: Scope, cell: str, pattern: str) -> list[str]:
    # The limit keeps DuckDB from moving the pattern down to each row.
    texts = f"(select distinct cast({cell} as varchar) as text from raw limit 1e15)"
    return [row["text"] for row in scope.query(f"from {texts} where regexp_full_match(text, {literal(pattern)})")]


def _among(labels: Mapping[str, list[str]]) -> list[str]:
    return [f"cast({key} as varchar) in ({', '.join(map(literal, texts))})" for key, texts in labels.items() if texts]


def _undated_totals(raw: Raw, day: RawColumn, settings: SourceSettings) -> str:
    undated = rf"regexp_matches(coalesce({day.cell}, ''), {literal('^[^0-9]*$|' + _WITH_TOTAL)})"
    label = _WITH_TOTAL
    if any(day in columns_named(header, raw.columns) for header in settings.fill_down):
        label = rf"(?i)(^|\t) *{_WORD}:? *(\t|$)"  # here a sale of `Total 90` has no date either
    labelled = f"regexp_matches({_joined(raw, 9)}, {literal(label)})"
    return f"case when {undated} then {labelled} or regexp_matches({day.cell}, {literal(_WITH_TOTAL)}) end"


def _totals_of_keys(raw: Raw, source: Source, settings: SourceSettings) -> str:
    """Where dates are columns, a total has a label for a key, or such a word in one key and nothing in the other."""
    keys = [key for name in ("sku", "store") if (key := own_column(name, raw, source, settings))]
    conditions = [f"regexp_full_match({key.cell}, {literal(TOTAL_LABEL)})" for key in keys]
    conditions += [
        f"(regexp_matches({key.cell}, {literal(_WITH_TOTAL)}) and {other.text} is null)"
        for key, other in zip(keys, keys[::-1], strict=True)
        if not any(other in columns_named(header, raw.columns) for header in settings.fill_down)
    ]
    if keys:  # the label may stand in a column that is not read
        blank = " and ".join(f"{key.text} is null" for key in keys)
        conditions.append(f"({blank} and regexp_matches({_joined(raw, 9)}, {literal(_WITH_TOTAL)}))")
    return " or ".join(conditions) or "false"


def _footer(scope: Scope, raw: Raw, day: RawColumn | None) -> str:
    """A condition for the remarks under a table and, in a list of products or stores, for its total."""
    # A product may have nothing but its key, so there it takes a label or a sentence to make a remark.
    remark = r"[^\W\d]{3}:? | [^\W\d]{3}" if day else r"[^\W\d]: |[^\W\d]{2} [^\W\d]+ \w"
    [last] = scope.query("select coalesce(max(record), 0) as record from raw")
    records = []
    for found in scope.query(f"from raw where record > {last['record'] - 10 * _FOOTER_ROWS} order by record desc")[
        :_FOOTER_ROWS
    ]:
        row = {column: (found[column.cell] or "").strip() for column in raw.columns}
        first, *others = [text for text in row.values() if text] or [""]
        is_remark = len(row) > 1 and row[raw.columns[0]] and not others and re.search(remark, first)
        is_total = re.fullmatch(TOTAL_LABEL, first) and not re.search(r"[^\W\d]", "".join(others))
        if not (is_remark or is_total) or (day and others and re.search(r"\d", row[day])):
            break
        records.append(found["record"])
    return f"record >= {min(records)}" if records else "false"


def _add_up(scope: Scope, suspects: str, units: str) -> bool:
    """Subtotals and a grand total are together twice the other rows, and each further level adds as much."""
    if not scope.has_rows("raw", suspects):
        return False
    cells = f"select cast({units} as varchar) as text, ({suspects}) is true as is_suspect, count(*) as lines from raw"
    texts = f"select * replace ({trimmed('text')} as text) from ({cells} group by all)"
    tidied = f"select *, {numbers.tidy_number('text')} as tidied from ({texts})"
    for mark in ".,":  # the decimal mark is not known yet
        [found] = scope.query(f"""
            select
                sum(lines) as lines,
                sum(lines) filter (is_suspect) as suspects,
                sum(amount) filter (is_suspect) as total,
                sum(amount) filter (not is_suspect) as others
            from (select *, lines * {numbers.number("tidied", mark)} as amount from ({tidied}))
        """)
        if found["lines"] > 2 and None not in found.values():
            levels = range(1, min(found["suspects"], _MOST_LEVELS) + 1)
            if any(abs(found["total"] - level * found["others"]) < 0.001 for level in levels):
                return True
    return False


def _remove_totals(scope: Scope, raw: Raw, source: Source, condition: str) -> list[Note]:
    count, first = drop_rows(scope, f"select record from raw where {condition}")
    if first is None:
        return []
    [found] = scope.query(f"select {_joined(raw, 32)} as text from all_rows where record = {first}")
    message = f"Totals and footers in {raw.file} are left out, such as row {raw.row(first)}: {shown(found['text'])}."
    return [Note(source.name, "totals_row", count, message)]


def _joined(raw: Raw, separator: int) -> str:
    return f"concat_ws(chr({separator}), {', '.join(column.cell for column in raw.columns)})"
