"""Reading the times that a query gives."""

import re
from datetime import datetime, timedelta
from typing import Annotated

from pydantic import BeforeValidator

from rollbook.service.timestamps import timestamp

# A space may stand for the offset's `+`, which is what an unescaped one becomes in a query.
_MOMENT = re.compile(
    r"(?P<date>\d{4}-\d\d-\d\d)"
    r"(?:[T ](?P<time>\d\d:\d\d)(?::(?P<seconds>[0-5]\d|60)(?:\.(?P<fraction>\d+))?)?"
    r"(?P<zone>Z|[+ -]\d\d:?\d\d))?",
    re.ASCII,
)


def _read_moment(given: object) -> str:
    """The earliest timestamp that is not before `given`."""
    match = _MOMENT.fullmatch(str(given).strip().upper())
    if not match:
        raise ValueError("must be a date, as 2026-03-03, or a zoned time, as 2026-03-03T19:00:00Z")
    fraction = (match["fraction"] or "").ljust(3, "0")
    milliseconds = int(fraction[:3]) + bool(fraction[3:].strip("0"))
    # Added afterwards, since `datetime` has no leap second.
    past_minute = timedelta(seconds=int(match["seconds"] or 0), milliseconds=milliseconds)
    zone = (match["zone"] or "Z").replace(" ", "+")
    try:
        moment = datetime.fromisoformat(f"{match['date']}T{match['time'] or '00:00'}{zone}")
        return timestamp(moment + past_minute)
    except (ValueError, OverflowError):
        raise ValueError("is not a time that the calendar has") from None


Moment = Annotated[str, BeforeValidator(_read_moment)]
