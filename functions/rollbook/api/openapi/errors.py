"""Every `code` that a problem document can have."""

from typing import NamedTuple

from rollbook import refusals


class Error(NamedTuple):
    status: int
    code: str
    meaning: str


ERRORS = [Error(it.status, it.default_code, it.__doc__ or "") for it in refusals.ERRORS]


def errors(status: int, *codes: str) -> tuple[Error, ...]:
    known = {error.code: error for error in ERRORS if error.status == status}
    return tuple(known[code] for code in codes)
