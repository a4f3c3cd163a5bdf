"""`@Strength` and `@{Spot Hidden}`: the values that an expression takes from a sheet."""

import re

# The range adds the accents and vowel signs of other scripts, which `\w` leaves out.
REFERENCE = r"[@\N{FULLWIDTH COMMERCIAL AT}](?:\{[^{}]+\}|[\w\u0300-\u1fff]+)"

_LABEL_COMMENT_OR_REFERENCE = re.compile(
    r"[\[\N{FULLWIDTH LEFT SQUARE BRACKET}][^\]\N{FULLWIDTH RIGHT SQUARE BRACKET}]*"
    r"|[#\N{FULLWIDTH NUMBER SIGN}].*"
    f"|({REFERENCE})",
    re.DOTALL,
)


def name_in(reference: str) -> str:
    return reference[1:].strip("{}").strip()


def names_in(text: str) -> list[str]:
    """Found without parsing, since whether `1d@Sides` parses depends on the value."""
    return [name_in(found) for found in _LABEL_COMMENT_OR_REFERENCE.findall(text) if found]
