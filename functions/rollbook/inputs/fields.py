"""The kinds of value that requests are made of."""

import re
import unicodedata
from enum import StrEnum
from functools import partial
from itertools import accumulate
from typing import Annotated, Any, Self

from pydantic import (
    AfterValidator,
    BeforeValidator,
    Field,
    GetCoreSchemaHandler,
    GetPydanticSchema,
    Strict,
    WithJsonSchema,
)
from pydantic_core import CoreSchema, core_schema

MAX_SAFE_INTEGER = 2**53 - 1
"""Past this, JSON readers that hold numbers as doubles would hash other bytes than we did."""
MAX_NAME = 200
MAX_SENTENCE = 500
ID_PATTERN = "[A-Za-z0-9][A-Za-z0-9_-]{0,63}"
ID_SCHEMA = {"type": "string", "pattern": f"^{ID_PATTERN}$"}

_MOST_COMPOSED = 4
"""The most code points that NFC makes into one."""
_PIECE = 50

# The digits of any script, and the signs of typesetters and East Asian keyboards.
_WHOLE_NUMBER = re.compile(r"([+-]?\d+)(?:\.0*)?")
_SIGNS = str.maketrans("\N{MINUS SIGN}\N{FULLWIDTH HYPHEN-MINUS}\N{FULLWIDTH PLUS SIGN}", "--+")


def is_id(text: str) -> bool:
    """Whether `text` could be an id. Ids are safe in paths, tokens and logs."""
    return re.fullmatch(ID_PATTERN, text) is not None


def _check_id(text: str) -> str:
    if not is_id(text):
        raise ValueError("must be an ASCII letter or digit, then up to 63 more of those, - or _")
    return text


def tidy(text: str) -> str:
    return unicodedata.normalize("NFC", text).strip()


def fold(name: str) -> str:
    """What two names share when they differ in letter case alone."""
    return unicodedata.normalize("NFC", unicodedata.normalize("NFD", name).casefold())


def read_whole(value: object) -> int:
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


def _read_text(limit: int | None, value: object) -> str:
    if not isinstance(value, str):
        raise ValueError("must be text, in quotes")
    text = value.strip()
    # Sorting a run of accents takes time as its square. Text that cannot come within its limit is
    # passed on as it is, for the limit to refuse.
    return text if limit and _cannot_fit(text, limit) else tidy(text)


def _cannot_fit(text: str, limit: int) -> bool:
    """Measured a short piece at a time. NFC can join only a few characters across each cut."""
    if len(text) <= limit:
        return False
    pieces = (text[at : at + _PIECE] for at in range(0, len(text), _PIECE))
    at_least = (len(unicodedata.normalize("NFC", piece)) - _MOST_COMPOSED for piece in pieces)
    return any(length > limit for length in accumulate(at_least))


def _as_text(source: Any, handler: GetCoreSchemaHandler) -> CoreSchema:
    bounded = handler(source)
    read = partial(_read_text, bounded.get("max_length"))
    return core_schema.no_info_before_validator_function(read, bounded)


def _read_flag(value: object) -> object:
    if isinstance(value, str):
        return {"true": True, "false": False}.get(value.strip().lower(), value)
    return value


AS_WHOLE = BeforeValidator(read_whole)
AS_TEXT = GetPydanticSchema(_as_text)

# Bounds go before the reader, so that they reach the JSON Schema, and text is held to them early.
Whole = Annotated[int, AS_WHOLE]
Count = Annotated[int, Field(ge=0), AS_WHOLE]
Seq = Annotated[int, Field(ge=1), AS_WHOLE]
Name = Annotated[str, Field(min_length=1, max_length=MAX_NAME), AS_TEXT]
Sentence = Annotated[str, Field(min_length=1, max_length=MAX_SENTENCE), AS_TEXT]
Id = Annotated[Name, AfterValidator(_check_id), WithJsonSchema(ID_SCHEMA)]
Flag = Annotated[bool, Strict(), BeforeValidator(_read_flag)]


def spelling(word: str) -> str:
    """What `Three_Rule`, `three rule` and `three-rule` have in common."""
    return re.sub(r"[\s_-]+", "", word).casefold()


class Choice(StrEnum):
    """An enumeration that forgives letter case, and the choice of dash, underscore or space."""

    @classmethod
    def _missing_(cls, value: Any) -> Self | None:
        if not isinstance(value, str):
            return None
        wanted = spelling(value)
        return next((member for member in cls if spelling(member) == wanted), None)
