"""Reviewing an export, offline."""

from collections.abc import Iterator, Mapping
from typing import IO, Any, cast

from rollbook.cli.filters import export_filters
from rollbook.cli.terminal import note
from rollbook.client import Entry
from rollbook.inputs.fields import tidy
from rollbook.inputs.model import Json
from rollbook.review.filters import Filters
from rollbook.review.reviewer import NotAnEntry, Reviewer
from rollbook.service.timestamps import timestamp
from rollbook.verify.files import as_utf8
from rollbook.verify.report import Unreadable
from rollbook.verify.state import AuditedState

_EXAMPLES = 5
_REPORT_EVERY = 50_000


def review_export(file: IO[bytes], flags: Mapping[str, Any]) -> Json:
    """What the service would answer, and what was `unseen`. Raises `Unreadable`."""
    with as_utf8(file) as readable:
        state = AuditedState(readable)
        reviewer, total = Reviewer(_filters(state, flags)), len(state.export)
        for entry in _entries(state):
            try:
                reviewer.read(entry)
            except NotAnEntry:
                raise Unreadable(f"entry {entry['seq']} is damaged") from None
            if entry["seq"] % _REPORT_EVERY == 0:
                note(f"Reviewed {entry['seq']:,} of {total:,} entries")
    missing = range(total + 1, state.export.first_line["head"]["seq"] + 1)
    unseen = {"withheld": reviewer.withheld, "unknown": reviewer.unknown, "missing": missing}
    covered = reviewer.covered
    return {
        "players": reviewer.findings(),
        "covered": covered and {"first_seq": covered[0], "last_seq": covered[-1]},
        "next": None,
        "unseen": {
            why: {"count": len(seqs), "first_seqs": list(seqs[:_EXAMPLES])}
            for why, seqs in unseen.items()
            if seqs
        },
    }


def _entries(state: AuditedState) -> Iterator[Json]:
    for seq in range(1, len(state.export) + 1):
        entry = state.entry(seq)
        if entry.get("seq") != seq:
            raise Unreadable(f"entry {seq} is missing, or out of order")
        yield entry


def _filters(state: AuditedState, flags: Mapping[str, Any]) -> Filters:
    try:
        given = export_filters(flags, lambda: cast("Iterator[Entry]", _entries(state)))
    except (AttributeError, KeyError, TypeError):
        raise Unreadable("the entry of a key or a character is damaged") from None
    for name, value in given.items():
        given[name] = tidy(value) if isinstance(value, str) else timestamp(value)
    return Filters(**given)
