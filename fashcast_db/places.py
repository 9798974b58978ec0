"""Countries and regions as people write them, and their public holidays."""

import re
import unicodedata
from collections.abc import Iterable
from datetime import date

# The holidays library knows countries by their codes and English names.
_OTHER_NAMES = {
    "AE": "UAE",
    "AT": "Österreich",
    "BE": "België, Belgique",
    "BR": "Brasil",
    "CH": "Schweiz, Suisse, Svizzera",
    "CZ": "Česko, Czech Republic",
    "DE": "Deutschland",
    "DK": "Danmark",
    "ES": "España",
    "FI": "Suomi",
    "GB": "Great Britain, England, Scotland, Wales, Northern Ireland",
    "IT": "Italia",
    "NL": "Nederland, The Netherlands, Holland",
    "NO": "Norge",
    "PL": "Polska",
    "SE": "Sverige",
    "TR": "Türkiye",
    "US": "United States of America",
}


def country_code(written: str) -> str | None:
    """The two-letter code, if the country's public holidays are known."""
    from holidays.registry import COUNTRIES  # names only: no country's rules are loaded

    codes = {_plain(name): names[1] for names in COUNTRIES.values() for name in names}
    codes |= {_plain(name): code for code, names in _OTHER_NAMES.items() for name in names.split(",")}
    return codes.get(_plain(written))


def region_codes(country: str, written: str) -> list[str] | None:
    """The codes of a region, or of a list of them. None if any is not known; empty if regions make no difference."""
    from holidays import country_holidays

    calendar = country_holidays(country)
    if not calendar.subdivisions:
        return []
    names = {code: code for code in calendar.subdivisions} | dict(calendar.subdivisions_aliases)
    codes = {_plain(prefix + name): code for prefix in (country, "") for name, code in names.items()}
    parts = [written] if _plain(written) in codes else re.split(r"[,;/|+&]", written)
    # A spreadsheet drops the zero of a code such as 02.
    found = [codes.get(_plain(part)) or codes.get(_plain(part).zfill(2)) for part in parts]
    return sorted(set(filter(None, found))) if all(found) else None


def public_holidays(country: str, regions: Iterable[str], years: Iterable[int]) -> dict[date, str]:
    """The days that are off in all of these regions, or else in the whole country, with their English names."""
    from holidays import country_holidays

    known = country_holidays(country)
    # Left to itself, the library follows the machine's locale.
    language = "en_US" if "en_US" in known.supported_languages else known.default_language
    first, *others = (country_holidays(country, region, years, language=language) for region in list(regions) or [""])
    return {day: name for day, name in sorted(first.items()) if all(day in other for other in others)}


def _plain(name: str) -> str:
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKD", name))).casefold()
