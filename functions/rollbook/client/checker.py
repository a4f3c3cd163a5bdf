"""Holding a service to what it has shown before, and to what it was asked."""

import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import NamedTuple, Protocol

from rollbook.client import alarms
from rollbook.client.alarms import Alarm
from rollbook.client.asked import MISSHAPEN, Asked
from rollbook.client.errors import RollbookError
from rollbook.client.remembered import Before, Record, Remembered, contradict
from rollbook.client.shapes import Json, Restore
from rollbook.client.signers import Signers

MAX_WALK = 5_000
"""Entries read to chain one to another. A longer gap is closed over several looks."""
_PAGE = 500
_TIME = re.compile(r"[0-9-]{10}T[0-9:.]{12}Z")


class Get(Protocol):
    def __call__(self, *steps: str | int, **query: object) -> Json:
        """Reads a path under the campaign, and checks nothing."""


class Asking(NamedTuple):
    asked: Asked
    before: Before | None


class _Lost(Exception):
    """The log does not hold an entry that was kept."""

    def __init__(self, kept: Json, *seen: Json) -> None:
        self.kept = kept
        self.seen = list(seen)


class Checker:
    """For one campaign. What it finds becomes an alarm, and never an error."""

    def __init__(
        self, campaign: str, record: Record, get: Get, get_jwks: Callable[[], Json]
    ) -> None:
        self.record = record
        self._get = get
        self._signers = Signers(campaign, record, get_jwks)
        self._has_looked = False

    def look(self) -> Json:
        """Reads the campaign, and chains its head to the one remembered."""
        # Read first: another caller may remember a later head while this request is on its way.
        remembered = self.record.read()
        campaign = self._get()
        try:
            if not remembered.keys:
                self._signers.pin_first()
            with self._noting_a_loss():
                self._catch_up(remembered, campaign)
        except MISSHAPEN as error:
            raise RollbookError(f"The service's answer cannot be checked: {error!r}.") from error
        self._has_looked = True
        return campaign

    def look_once(self) -> None:
        if not self._has_looked:
            with suppress(RollbookError):
                self.look()

    def see(self, entries: list[Json]) -> list[Json]:
        """Returns the headers of those that are well signed."""
        if not (entries and self.record.read().keys):
            return []
        headers = self._signers.signed(entries)
        with self._noting_a_loss():
            self._take(headers)
        return headers

    def asking(self, asked: Asked, call: int | None) -> Asking:
        """Before a roll is sent, so that the service is bound before it knows the nonce."""
        if asked.kind != "roll":
            return Asking(asked, None)
        commitments = self.look().get("commitments", {})
        if call:
            self.see([entry := self._get("entries", call)])
            asked = asked._replace(call=entry)
        return Asking(asked, self.record.edit(lambda it: it.sending(_name_of(asked), commitments)))

    def answered(self, asking: Asking, entries: list[Json]) -> None:
        asked, before = asking
        headers = self.see(entries)
        if faults := asked.faults_in(entries):
            shown = [each for each in entries if isinstance(each, dict)]
            self.record.add(alarms.wrong_answer(asked._asdict(), shown, faults))
        if before and headers:
            self._check_place(headers[0], entries[0], before)
        self.record.edit(lambda it: it.unanswered.pop(_name_of(asked), None))

    def _check_place(self, header: Json, entry: Json, before: Before) -> None:
        """That a roll is in the log that was seen before it was sent, and under the same seeds."""
        head, rotated = before["head"], False
        if head:
            with suppress(RollbookError), self._noting_a_loss():
                for between in self._chain(head, header):
                    rotated |= between["kind"] == "seed_revealed"
            if header["seq"] <= head["seq"]:  # It was rolled earlier, and this was a replay.
                return
        with suppress(*MISSHAPEN):  # A blind roll has no body to ask.
            known = before["commitments"].get("hidden" if entry["sealed"] else "public")
            rotated |= entry["body"]["draw"]["commitment"] != known
        if rotated:
            self.record.add(alarms.seed_changed(header))

    def _catch_up(self, remembered: Remembered, campaign: Json) -> None:
        claimed, head, furthest = campaign["head"], remembered.head, remembered.furthest
        if not (head and furthest):
            self._start_from(campaign)
            return
        if claimed["seq"] < furthest["seq"]:
            raise _Lost(furthest)
        *_, reached = head, *self._walk(head, claimed["seq"])
        if (reached["seq"], reached["hash"]) == (claimed["seq"], claimed["hash"]):
            self._note_restores(campaign)
        else:  # Only a signed entry is remembered, or counts against the service.
            self._take(self._signers.signed([self._get("entries", claimed["seq"])]))

    def _start_from(self, campaign: Json) -> None:
        self._take(self._signers.signed([self._get("entries", campaign["head"]["seq"])]))
        self._note_restores(campaign)

    def _note_restores(self, campaign: Json) -> None:
        restores = _restores_in(campaign)
        self.record.edit(lambda remembered: setattr(remembered, "restores", restores))

    def _chain(self, kept: Json, shown: Json) -> Iterator[Json]:
        """The entries between the two, which must lead from the one to the other."""
        earlier, later = sorted((kept, shown), key=lambda entry: entry["seq"])
        try:
            for between in self._walk(earlier, later["seq"] - 1):
                yield (earlier := between)
        except _Lost as lost:
            raise _Lost(kept, shown, *lost.seen) from None
        if contradict(earlier, later):
            raise _Lost(kept, shown)

    def _walk(self, start: Json, last: int) -> Iterator[Json]:
        """The entries after `start`, up to `last`. It stops at one whose key is in doubt."""
        previous, last = start, min(last, start["seq"] + MAX_WALK)
        while (wanted := last - previous["seq"]) > 0:
            page = self._get("entries", after=previous["seq"], limit=min(wanted, _PAGE))["items"]
            headers = _run_after(previous, self._signers.signed(page))
            self._take(headers)
            yield from headers
            if len(headers) < len(page) and not self._signers.knows(page[len(headers)]):
                return
            # A skipped entry counts too, or to withhold one would hide a fork for ever.
            if len(headers) < max(len(page), 1):
                raise _Lost(headers[-1] if headers else previous)
            previous = headers[-1]

    def _take(self, headers: list[Json]) -> None:
        def take(remembered: Remembered) -> _Lost | None:
            found = ((remembered.take(header), header) for header in headers)
            return next((_Lost(kept, header) for kept, header in found if kept), None)

        if lost := self.record.edit(take):
            raise lost

    @contextmanager
    def _noting_a_loss(self) -> Iterator[None]:
        try:
            yield
        except _Lost as lost:
            alarm, campaign = alarms.forked(lost.kept, lost.seen), None
            with suppress(RollbookError, *MISSHAPEN):
                campaign = self._get()
                alarm = self._explain(lost, campaign)
            self.record.edit(lambda it: it.start_again(alarm, it.restores))
            if campaign:
                with suppress(RollbookError, _Lost, *MISSHAPEN):
                    self._start_from(campaign)

    def _explain(self, lost: _Lost, campaign: Json) -> Alarm:
        kept, known = lost.kept, self.record.read().restores
        for restore in _restores_in(campaign):
            if restore not in known and restore["seq"] < kept["seq"]:
                for first in self._signed_entry(restore["seq"] + 1):
                    if (first["kind"], first["author"]) == ("seed_revealed", "admin"):
                        return alarms.restored(kept, restore, first)
        if campaign["head"]["seq"] < kept["seq"]:
            return alarms.shortened(kept, campaign["head"]["seq"])
        others = [
            each for each in self._signed_entry(kept["seq"]) if each not in (kept, *lost.seen)
        ]
        return alarms.forked(kept, [*others, *lost.seen])

    def _signed_entry(self, seq: int) -> list[Json]:
        return [it for it in self._signers.signed([self._get("entries", seq)]) if it["seq"] == seq]


def _name_of(asked: Asked) -> str:
    return f"{asked.author} {asked.nonce}"


def _run_after(previous: Json, headers: list[Json]) -> list[Json]:
    """As many as follow from it, one after another."""
    for count, header in enumerate(headers):
        if (header["seq"], header["prev"]) != (previous["seq"] + 1, previous["hash"]):
            return headers[:count]
        previous = header
    return headers


def _restores_in(campaign: Json) -> list[Restore]:
    """A restore's time goes into calm words, so it must be a time and nothing more."""
    listed = campaign.get("restores", [])
    return [Restore(seq=it["seq"], at=it["at"]) for it in listed if _TIME.fullmatch(it["at"])]
