"""SQL that reads a date from `text`, with or without a time of day."""

import re
from collections.abc import Sequence

from fashcast_db.quoting import literal

DAY_FIRST, MONTH_FIRST, YEAR_FIRST = "%d %m %Y", "%m %d %Y", "%y %m %d"

_CLOCK = r"(?:T|,? +(?:at )?)(\d\d?:\d\d.*)$"
_TIDYING = (
    (r"^(mon|tue|wed|thu|fri|sat|sun)[a-z]*[., ]+", ""),
    (r"(\d)(st|nd|rd|th)\b", r"\1"),
    (r"\bsept\b", "sep"),
    (r"\.$", ""),
    (r"[-/.,\p{Zs}]+", " "),
)
_WITH_NAMES = [
    shape.replace("MONTH", month)
    for shape in ("%d MONTH %y", "%d MONTH %Y", "MONTH %Y", "MONTH %d %y", "MONTH %d %Y", "%Y MONTH %d", "%dMONTH%Y")
    for month in ("%b", "%B")
]


def tidy_date(text: str) -> str:
    """Leaves the parts of the date, with one space between them."""
    tidied = f"lower({_without_clock(text)})"
    for pattern, replacement in _TIDYING:
        tidied = f"regexp_replace({tidied}, {literal(pattern)}, {literal(replacement)}, 'g')"
    return tidied


def usual_date(text: str, tidied: str, order: str | None) -> str:
    """Any usual spelling, where 01/02/03 is read in this order, or not at all."""
    shapes = {
        r"\d{4} \d\d? \d\d?": ["%Y %m %d"],
        r"\d{8}": ["%Y%m%d"],
        r"\d{4} \d\d?|\d\d? \d{4}": ["%m %Y", "%Y %m"],
        r"\d{4} w\d\d?": ["%G w%V"],
        r".*[a-z].*\d": _WITH_NAMES,
    }
    if order:
        shapes[r"\d\d? \d\d? (\d\d|\d{4})"] = [order.replace("%Y", "%y"), order]
    cases = " ".join(
        f"when regexp_full_match({tidied}, '{shape}') then {_parse(tidied, formats)}"
        for shape, formats in shapes.items()
    )
    if order == MONTH_FIRST:  # no country that puts the month first writes dots
        cases = rf"when regexp_matches({text}, '^\d\d?\. ?\d\d?\.') then null {cases}"
    serial = rf"when regexp_full_match({text}, '[2-7]\d{{4}}([.,]\d+)?') then date '1899-12-30' + {text}[:5]::integer"
    return f"case {serial} {cases} end"


def formatted_date(text: str, tidied: str, formats: Sequence[str]) -> str:
    """The first of the user's formats that fits, or else a spelling that has only one reading."""
    attempts = []
    for whole in formats:
        if not re.search("%[zZ]", whole):  # DuckDB would move such a stamp to this machine's time zone
            attempts.append(_parse(text, [whole]))
        if found := re.fullmatch(r"(.+?)[T, ]+%-?[HI].*", whole):
            whole = found[1]
        attempts.append(_parse(_without_clock(text), [whole]))
    # %Y takes 25 for a year, which would hide a later %y.
    fitting = [f"case when year({attempt}) > 99 then {attempt} end" for attempt in attempts]
    return f"coalesce({', '.join(fitting)}, {usual_date(text, tidied, None)})"


def format_of(text: str, order: str) -> str:
    """The format that reads this text in that order."""
    found = re.search(r"(\D*)\d+(\D+)\d+(\D+)(\d+)", text)
    assert found, "only dates of three numbers have more than one reading"
    first, second, third = (order if len(found[4]) == 4 else order.replace("%Y", "%y")).split()
    weekday = re.sub(r"[A-Za-z]+", lambda name: "%a" if len(name[0]) == 3 else "%A", found[1])
    return f"{weekday}{first}{found[2]}{second}{found[3]}{third}"


def in_timezone(text: str, day: str, timezone: str) -> str:
    """The day in that zone, where the text has an offset from UTC. Other time stamps keep their day."""
    return f"case when {_is_local(text)} then {day} else cast({local_time(_instant(text, day), timezone)} as date) end"


def minute_of_day(text: str, day: str, timezone: str | None) -> str:
    """Null where the text has no time of day."""
    hour, minute = (rf"try_cast(regexp_extract({_clock(text)}, '^(\d+):(\d\d)', {part}) as integer)" for part in (1, 2))
    half = f"regexp_extract({_clock(text)}, '^[0-9:.,]*([AP])M', 1)"
    written = f"60 * case {half} when 'A' then {hour} % 12 when 'P' then {hour} % 12 + 12 else {hour} end + {minute}"
    if timezone:
        moved = minute_of(local_time(_instant(text, day), timezone))
        written = f"case when {_is_local(text)} then {written} else {moved} end"
    fraction = f"cast('0.' || {text}[7:] as double)"
    return (
        f"case when contains({text}, ':') then {written} "
        rf"when regexp_full_match({text}, '\d{{5}}[.,]\d+') then floor({fraction} * 1440 + 0.001) end"
    )


def whole_minute(text: str) -> str:
    return rf"regexp_replace({text}, '(:\d\d):\d\d([.,]\d+)?', '\1:00')"


def whole_hour(text: str) -> str:
    return rf"regexp_replace({text}, ':\d\d(:\d\d([.,]\d+)?)?', ':00')"


def minute_of(stamp: str) -> str:
    return f"60 * hour({stamp}) + minute({stamp})"


def local_time(instant: str, timezone: str) -> str:
    if re.fullmatch(r"[-+]\d\d:\d\d", timezone):
        return f"(timezone('UTC', {instant}) + interval '{timezone.lstrip('+')}:00')"
    return f"timezone({literal(timezone)}, {instant})"


def _clock(text: str) -> str:
    return f"upper(replace(regexp_extract({text}, {literal(_CLOCK)}, 1), ' ', ''))"


def _is_local(text: str) -> str:
    return f"regexp_full_match({_clock(text)}, '[0-9:.,]*([AP]M)?')"


def _instant(text: str, day: str) -> str:
    clock = rf"regexp_replace({_clock(text)}, '[.,]\d+|(UTC|GMT)([-+])', '\2', 'g')"
    formats = [f"%Y-%m-%d {time}%z" for time in ("%H:%M:%S", "%H:%M", "%I:%M:%S%p", "%I:%M%p")]
    return f"try_strptime({day} || ' ' || regexp_replace({clock}, '(Z|UTC|GMT)$', '+00'), {formats})"


def _without_clock(text: str) -> str:
    return f"regexp_replace({text}, {literal(_CLOCK)}, '')"


def _parse(text: str, formats: Sequence[str]) -> str:
    return f"cast(try_strptime({text}, [{', '.join(map(literal, formats))}]) as date)"
