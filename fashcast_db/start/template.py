"""The text of a new fashcast.toml."""

import json
from typing import Any

from fashcast_db.settings import DEFAULT_HORIZON
from fashcast_db.start.proposal import Proposal

_COMMENTS = {
    "wide": "Each column that is headed by a date holds that date's units.",
    "fill_down": "These are filled on an order's first line only.",
    "ignore": "Not read, in spite of their names.",
    "where": "Only these lines count.",
}


def settings_text(proposal: Proposal, grain: str, week_start: str | None) -> str:
    source = proposal.source_settings()
    columns = source.pop("columns")
    lines = [
        "# What one forecast covers: day, week or month. It cannot be finer than the sales.",
        assignment("grain", grain),
        *(["# The first day of each week.", assignment("week_start", week_start)] if week_start else []),
        "",
        "# To set one of these, remove the # before it.",
        f"# horizon = {DEFAULT_HORIZON[grain]:<18}# how many periods to forecast",
        '# country = "DE"              # whose public holidays count',
        '# timezone = "Europe/Berlin"  # where the day of a time stamp is taken; by default, as written',
        "",
        "[sources.sales]",
    ]
    for name, value in source.items():
        if name in _COMMENTS:
            lines.append(f"# {_COMMENTS[name]}")
        lines.append(assignment(name, value))
    if proposal.where:
        lines += ["# Cancelled lines count as sales. To leave them out:", f"# {assignment('where', proposal.where)}"]
    lines += ["", "# Which of the file's columns is which. A key may be a list of columns.", "[sources.sales.columns]"]
    return "\n".join([*lines, *(assignment(role, header) for role, header in columns.items()), ""])


def assignment(name: str, value: Any) -> str:
    if isinstance(value, dict):
        return f"{name} = {{ {', '.join(assignment(*item) for item in value.items())} }}"
    # JSON's strings and lists are TOML's too, but for one control character.
    return f"{name} = " + json.dumps(value, ensure_ascii=False).replace("\x7f", r"\u007f")
