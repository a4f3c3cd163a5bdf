"""Holding each explanation, which is unsigned but is what people read, against the signed body.

A difference is never a failure, since the wording may change from one version to the next.
"""

from contextlib import suppress
from typing import Any, cast

from rollbook.inputs.model import Json
from rollbook.ledger.kind import Draft
from rollbook.ledger.registry import explain
from rollbook.ledger.state import Links, Record
from rollbook.ledger.warnings import with_warnings
from rollbook.proof.chain import Entry
from rollbook.verify.links import links_shown
from rollbook.verify.report import FAULTS, Difference, Differences
from rollbook.verify.state import AuditedState

_FIELDS = ("summary", "actor", "steps", "marks", "warnings")


class ExplanationChecker:
    def __init__(self, state: AuditedState, differences: Differences) -> None:
        self._state = state
        self._differences = differences

    def check(self, entry: Json, draft: Draft[Any] | None) -> None:
        """`draft` is the one that the entry agrees with in full, if there is one."""
        if (shown := entry.get("explanation")) is None:
            return
        made = self._made_from_the_body(entry, draft)
        if shown != made:
            self._differences.add(_difference(entry["seq"], shown, made))

    def _made_from_the_body(self, entry: Json, draft: Draft[Any] | None) -> Json | None:
        if (body := entry["body"]) is None:
            return None
        with suppress(*FAULTS):  # A body that was passed over may have any shape.
            if draft and draft.explain:
                told = draft.explain(body["by"]["name"], body)
            else:
                told = explain(entry["kind"], body)
            record = Record(cast("Entry", entry), {})
            return cast("Json", with_warnings(told, record, self._readable, self._shown_links))
        return None

    # Warnings depend on what the exporter could read, and when. The export shows just that.

    def _readable(self, seq: int) -> Record | None:
        record = self._state.find_record(seq)
        return record if record.entry["body"] else None

    def _shown_links(self, seq: int) -> Links:
        return links_shown(cast("Json", self._state.find_record(seq).entry))


def _difference(seq: int, shown: Any, made: Json | None) -> Difference:
    theirs, ours = shown if isinstance(shown, dict) else {"summary": shown}, made or {}
    fields = [name for name in _FIELDS if theirs.get(name) != ours.get(name)]
    if not fields or theirs.keys() - _FIELDS:
        fields.append("other")
    return Difference(seq, fields, theirs, made)
