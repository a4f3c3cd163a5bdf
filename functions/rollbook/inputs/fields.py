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

from rollbook.inputs.as_meant import MAX_SAFE_INTEGER as MAX_SAFE_INTEGER
from rollbook.inputs.as_meant import fold as fold
from rollbook.inputs.as_meant import read_flag
from rollbook.inputs.as_meant import read_whole as read_whole
from rollbook.inputs.as_meant import spelling as spelling
from rollbook.inputs.as_meant import tidy as tidy

MAX_NAME = 200
MAX_SENTENCE = 500
ID_PATTERN = "[A-Za-z0-9][A-Za-z0-9_-]{0,63}"
ID_SCHEMA = {"type": "string", "pattern": f"^{ID_PATTERN}$"}

_MOST_COMPOSED = 4
"""The most code points that NFC makes into one."""
_PIECE = 50


def is_id(text: str) -> bool:
    """Whether `text` could be an id. Ids are safe in paths, tokens and logs."""
    return re.fullmatch(ID_PATTERN, text) is not None


def _check_id(text: str) -> str:
    if not is_id(text):
        raise ValueError("must be an ASCII letter or digit, then up to 63 more of those, - or _")
    return text


def _read_text(limit: int | None, value: object) -> str:
    if not isinstance(value, str):
        raise ValueError("must be text, in quotes")
    text = value.strip()
    if text.isascii():
        return text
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


AS_WHOLE = BeforeValidator(read_whole)
AS_TEXT = GetPydanticSchema(_as_text)

# Bounds go before the reader, so that they reach the JSON Schema, and text is held to them early.
Whole = Annotated[int, AS_WHOLE]
Count = Annotated[int, Field(ge=0), AS_WHOLE]
Seq = Annotated[int, Field(ge=1), AS_WHOLE]
Name = Annotated[str, Field(min_length=1, max_length=MAX_NAME), AS_TEXT]
Sentence = Annotated[str, Field(min_length=1, max_length=MAX_SENTENCE), AS_TEXT]
Id = Annotated[Name, AfterValidator(_check_id), WithJsonSchema(ID_SCHEMA)]
Flag = Annotated[bool, Strict(), BeforeValidator(read_flag)]


class Choice(StrEnum):
    """An enumeration that forgives letter case, and the choice of dash, underscore or space."""

    @classmethod
    def _missing_(cls, value: Any) -> Self | None:
        if not isinstance(value, str):
            return None
        wanted = spelling(value)
        return next((member for member in cls if spelling(member) == wanted), None)
