"""Reading a log from first to last, and telling each check what it holds."""

from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from typing import Any, cast

from pydantic import ValidationError

from rollbook.ledger.characters import Character
from rollbook.ledger.registry import KINDS
from rollbook.ledger.state import Key, Role
from rollbook.review.check import Check, SheetChange
from rollbook.review.checks.calls import UnansweredCalls
from rollbook.review.checks.counters import CountersForAnother
from rollbook.review.checks.dice import NoDice, TypedFaces
from rollbook.review.checks.lookalikes import Lookalikes
from rollbook.review.checks.numbers import OtherNumbers
from rollbook.review.checks.parts import UnusedParts
from rollbook.review.checks.repeats import Repeats
from rollbook.review.checks.sheets import SheetsChanged
from rollbook.review.filters import About, Filters
from rollbook.review.findings import PlayerFindings, by_player
from rollbook.review.shapes import (
    CallBody,
    Header,
    KeyBody,
    Person,
    Request,
    Retirement,
    Roll,
    RollBody,
    SheetBody,
    Sides,
    seconds_at,
)
from rollbook.review.table import Table
from rollbook.rules.registry import VERSIONS

Json = Mapping[str, Any]

_CHECKS: list[Callable[[Table], Check]] = [
    Repeats,
    UnusedParts,
    SheetsChanged,
    OtherNumbers,
    CountersForAnother,
    TypedFaces,
    NoDice,
    Lookalikes,
    UnansweredCalls,
]


class NotAnEntry(ValueError):
    """It lacks the header that every version writes."""


class Reviewer:
    """Give it consecutive entries, with their links, and then ask for its findings.

    To start later than the first entry, give it the campaign's `keys` and `characters`, and a way
    to `recall` the body of an earlier entry, which may come up with nothing.
    """

    def __init__(
        self,
        filters: Filters,
        *,
        keys: Iterable[Key] = (),
        characters: Iterable[Character] = (),
        recall: Callable[[int], Json | None] = lambda seq: None,
    ) -> None:
        self.covered: range | None = None
        """The entries that findings are listed from."""
        self.withheld: list[int] = []
        """Those of them that could have mattered, but have no body."""
        self.unknown: list[int] = []
        """Those of them that this version understands only in part, or not at all."""
        self._table = Table(keys, characters)
        self._filters, self._recall = filters, recall
        self._checks = [check(self._table) for check in _CHECKS]
        self._latest = 0.0
        self._readers: dict[str, Callable[[Header, Json], None]] = {
            "key_issued": self._read_key,
            "roll": self._read_roll,
            "character_set": self._read_sheet,
            "secret_sheet_set": self._read_sheet,
            "character_retired": self._read_retirement,
            "roll_called": self._read_call,
        }

    def read(self, entry: Json) -> None:
        try:
            header = Header.model_validate(entry)
        except ValidationError:
            raise NotAnEntry from None
        self._latest = header.time
        if self._filters.cover(header):
            self.covered = range(self.covered.start if self.covered else header.seq, header.seq + 1)
        if not (reader := self._readers.get(header.kind)):
            if header.kind not in KINDS:
                self._note(self.unknown, header)
        elif (body := entry.get("body")) is None:
            self._pass_over(self.withheld, header)
        else:
            try:
                reader(header, body)
            except ValidationError:
                self._pass_over(self.unknown, header)

    def findings(self, now: str | None = None) -> list[PlayerFindings]:
        """`now` is a timestamp: by default, that of the last entry."""
        time = seconds_at(now) if now else self._latest
        found = (each for check in self._checks for each in check.found(time))
        wanted = (each for each in found if self._filters.author in (None, each.player))
        return by_player(wanted, self._table.name_of)

    def _note(self, unseen: list[int], header: Header) -> None:
        if self._filters.cover(header):
            unseen.append(header.seq)

    def _pass_over(self, unseen: list[int], header: Header) -> None:
        self._note(unseen, header)
        if header.kind == "roll":
            for check in self._checks:
                check.unread_roll(header)

    def _read_key(self, header: Header, body: Json) -> None:
        key = KeyBody.model_validate(body)
        self._meet(key.id, key)

    def _meet(self, key_id: str, person: Person) -> None:
        if key_id not in self._table.keys:
            # A later version may have issued any other role.
            self._table.keys[key_id] = Key(key_id, person.name, cast("Role", person.role))

    def _read_roll(self, header: Header, given: Json) -> None:
        body = RollBody.model_validate(given)
        self._meet(header.author, body.by)
        if (body.request.system, body.rules.version) not in VERSIONS:
            self._note(self.unknown, header)
        # The GM has dealt with a void roll, and a secret side's part is read as its exchange.
        if header.voided_by or body.request.exchange:
            return
        about = self._about(body.request, body.result, by=body.by.name)
        roll = Roll(header, body, self._filters.choose(header, about))
        for check in self._checks:
            check.roll(roll)

    def _read_call(self, header: Header, given: Json) -> None:
        call = CallBody.model_validate(given)
        wanted = self._filters.choose(header, self._about(call.request, call.request, by=call.name))
        for check in self._checks:
            check.call(header, call, wanted=wanted)

    def _about(self, request: Request, cast: Sides, *, by: str) -> About:
        sides = [side for _, side in cast.sides()]
        ids = [request.character, *(side.character for side in sides)]
        known = (self._table.characters.get(each) for each in ids if each)
        names = [request.actor, *(side.name for side in sides), *(it.name for it in known if it)]
        return About(names if any(names) else [by], ids, request.tags)

    def _read_sheet(self, header: Header, given: Json) -> None:
        body = SheetBody.model_validate(given)
        known = self._table.characters.get(body.id)
        if body.values is None and known and known.sheet == header.seq - 1:
            return  # The open half of a secret sheet that has just been read.
        wanted = self._filters.choose(header, About([body.name], [body.id]))
        before = None if body.by.is_gm else self._sheet_before(body, known)
        change = SheetChange(header, body.by.is_gm, before, _character(header.seq, body), wanted)
        self._table.put(change.after)
        for check in self._checks:
            check.sheet(change)

    def _sheet_before(self, body: SheetBody, known: Character | None) -> Character | None:
        if known and known.sheet == body.previous:
            return known
        if body.previous and (earlier := self._recall(body.previous)):
            with suppress(ValidationError):
                return _character(body.previous, SheetBody.model_validate(earlier))
        return None

    def _read_retirement(self, header: Header, body: Json) -> None:
        self._table.retire(Retirement.model_validate(body).id)


def _character(seq: int, body: SheetBody) -> Character:
    return Character(
        body.id,
        body.name,
        body.player,
        secret=body.values is None or body.visibility is not None,
        can_defend=body.defends_with is not None,
        sheet=seq,
        values=body.values,
        defends_with=body.defends_with,
    )
