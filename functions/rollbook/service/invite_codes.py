"""An invite's code: `rbi.<campaign>.<form>.<invite id>.<secret>`. Only its hash is stored."""

import re
from typing import Literal, NamedTuple, Self, get_args

from rollbook.inputs.fields import ID_PATTERN

Form = Literal["open", "named", "key"]
"""Tells a page what to ask, with no request: a name, nothing, or whether to take over a key."""

_CODE = re.compile(
    rf"rbi\.({ID_PATTERN})\.({'|'.join(get_args(Form))})\.({ID_PATTERN})\.([A-Za-z0-9_-]+)"
)


class Code(NamedTuple):
    campaign: str
    form: str
    invite_id: str
    secret: str

    @classmethod
    def found_in(cls, text: str) -> Self | None:
        """People paste the whole link, and whatever stood around it."""
        match = _CODE.search(text)
        return cls(*match.groups()) if match else None

    def __str__(self) -> str:
        return ".".join(("rbi", *self))
