"""What a typed value stands for. Clients compare by these too, so they need no pydantic."""

import re
import unicodedata

MAX_SAFE_INTEGER = 2**53 - 1
"""Past this, JSON readers that hold numbers as doubles would hash other bytes than we did."""

# The digits of any script, and the signs of typesetters and East Asian keyboards.
_WHOLE_NUMBER = re.compile(r"([+-]?\d+)(?:\.0*)?")
_SIGNS = str.maketrans("\N{MINUS SIGN}\N{FULLWIDTH HYPHEN-MINUS}\N{FULLWIDTH PLUS SIGN}", "--+")


def tidy(text: str) -> str:
    return unicodedata.normalize("NFC", text).strip()


def fold(name: str) -> str:
    """What two names share when they differ in letter case alone."""
    return unicodedata.normalize("NFC", unicodedata.normalize("NFD", name).casefold())


def read_whole(value: object) -> int:
    if type(value) is int and abs(value) <= MAX_SAFE_INTEGER:
        return value
    if isinstance(value, str) and (
        match := _WHOLE_NUMBER.fullmatch(value.translate(_SIGNS).strip())
    ):
        value = float(match[1])  # Exact for every number that the next check lets through.
    if isinstance(value, int | float) and not isinstance(value, bool):
        if abs(value) > MAX_SAFE_INTEGER:
            raise ValueError("must be smaller than 2^53")
        if value == int(value):
            return int(value)
    raise ValueError("must be a whole number")


def read_flag(value: object) -> object:
    if isinstance(value, str):
        return {"true": True, "false": False}.get(value.strip().lower(), value)
    return value


def spelling(word: str) -> str:
    """What `Three_Rule`, `three rule` and `three-rule` have in common."""
    return re.sub(r"[\s_-]+", "", word).casefold()
