"""SQL that reads a number from `text`, as tills and spreadsheets write it."""

from fashcast_db.quoting import literal

_CURRENCY = r"(?i)[a-z]{0,2}\p{Sc}|EUR|USD|GBP|CHF|SEK|NOK|DKK|PLN|CZK|HUF|CAD|AUD|JPY|INR|kr\.?|fr\.|zł|kč"
_TIDYING = (
    (r"\p{Zs}+", " "),
    (r"[\x{2212}\x{2013}]", "-"),
    (r"\x{2019}", "'"),
    (_CURRENCY, " "),
    (r"^ +| +$", ""),
    (r"(\d)[.,]-$", r"\1"),  # 19,- is a round price
    (r"^\( *(.*?) *\)$", r"-\1"),
    (r"^(.*\d) *-$", r"-\1"),
    (r"^([-+]) +", r"\1"),
)
YES = ("yes", "y", "true", "t", "x", "ja", "j", "wahr", "oui", "vrai", "si", "sí", "sì", "vero", "open")
NO = ("no", "n", "false", "f", "nein", "nee", "falsch", "non", "faux", "falso", "closed")


def tidy_number(text: str) -> str:
    """Leaves a sign, the digits with their marks, and a percent sign."""
    tidied = text
    for pattern, replacement in _TIDYING:
        tidied = f"regexp_replace({tidied}, {literal(pattern)}, {literal(replacement)}, 'g')"
    return f"case when regexp_full_match({text}, '-?[0-9.,]+') then {text} else {tidied} end"


def number(text: str, decimal: str) -> str:
    """Null unless every mark is where this decimal mark allows it: 1.5 is no number beside a decimal comma."""
    marks = " '" + ("," if decimal == "." else ".")
    whole = rf"\d+|[1-9]\d{{0,2}}([{marks}]\d{{3}})+|[1-9]\d?([{marks}]\d\d)+[{marks}]\d{{3}}"
    pattern = rf"[-+]?(({whole})([{decimal}]\d*)?|[{decimal}]\d+)([eE][-+]?\d+)? ?%?"
    digits = f"translate({text}, {literal(decimal + marks + '%')}, '.')"
    return (
        f"case when regexp_full_match({text}, {literal(pattern)}) "
        f"then try_cast({digits} as double) / case when ends_with({text}, '%') then 100 else 1 end end"
    )


def flag(text: str, yes: tuple[str, ...] = YES, no: tuple[str, ...] = NO) -> str:
    return f"case when lower({text}) in {yes} then 1 when lower({text}) in {no} then 0 end"
