"""That each entry is what the ledger would have written, at that point, for that author."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, cast

from rollbook.inputs.model import Json
from rollbook.ledger.access import Caller, Secrecy
from rollbook.ledger.kind import AnyKind, Draft
from rollbook.ledger.kinds.campaign import CAMPAIGN_DELETED, CAMPAIGN_OPENED
from rollbook.ledger.kinds.rolls import ROLL
from rollbook.ledger.registry import KINDS, apply
from rollbook.ledger.state import ADMIN, BodyWithheld, Key, Role
from rollbook.proof.chain import SALT_BYTES, Entry
from rollbook.refusals import Invalid, NeedsLaterVersion, Refusal
from rollbook.verify.comparison import check_agrees, is_same
from rollbook.verify.dice import DiceChecker
from rollbook.verify.explanations import ExplanationChecker
from rollbook.verify.report import Failure, Gap, Report
from rollbook.verify.secret_halves import SecretHalfChecker
from rollbook.verify.seeds import SeedChecker
from rollbook.verify.state import AuditedState

_ROLES = frozenset(Role)


class ContentChecker:
    def __init__(self, state: AuditedState, report: Report) -> None:
        self._state = state
        self._report = report
        self._dice = DiceChecker(state, report)
        self._seeds = SeedChecker(state)
        self._halves = SecretHalfChecker()
        self._explanations = ExplanationChecker(state, report.explanations)
        self._deleted = False
        self._to_explain: list[tuple[Json, Draft[Any] | None]] = []

    @contextmanager
    def checking(self, run: dict[int, Json]) -> Iterator[None]:
        """Surrounds the calls of `check_and_apply` on these entries.

        The steps that need no state are taken for the whole run at once, before or after. Python
        is much faster at one step for many entries than at every step for each in turn.
        """
        rolls = {seq: it for seq, it in run.items() if it["kind"] == ROLL.name and it["body"]}
        self._state.at_hand = run
        self._state.read_requests(rolls)
        self._dice.draw_again(rolls)
        try:
            yield
        finally:
            for entry, draft in self._to_explain:
                self._explanations.check(entry, draft)
            self._to_explain.clear()

    def check_and_apply(self, entry: Json) -> None:
        """The entry's signature and its place in the chain have been checked."""
        draft = None
        try:
            draft = self._check(entry)
        except BodyWithheld:
            self._report.could_not_check(Gap.RESTS_ON_SEALED, entry["seq"])
        except Refusal as refusal:
            if not _is_about_the_unknown(refusal):
                raise Failure(f"it should have been refused: {refusal.detail}") from None
            self._pass_over(Gap.UNKNOWN, entry)
        apply(self._state, cast("Entry", entry), draft.citations if draft else None)
        understood = entry["seq"] not in self._state.unknown_effects
        self._to_explain.append((entry, draft if understood else None))

    def finish(self) -> None:
        self._halves.finish()
        if self._seeds.is_in_a_rotation:
            self._report.could_not_check(Gap.HALF_ROTATION, len(self._state.export))

    def _check(self, entry: Json) -> Draft[Any] | None:
        """Returns the draft that the entry agrees with, unless it is passed over."""
        kind, body = KINDS.get(entry["kind"]), entry["body"]
        key = self._check_header(entry, kind)
        # The proof of the dice needs no knowledge of a roll's game or its author's role.
        self._seeds.check(entry)
        if self._seeds.is_in_a_rotation:
            self._report.awaits_a_rotation = False
        self._halves.check(entry)
        if kind is ROLL:
            self._dice.check(entry)
        if body is None:
            self._pass_over(Gap.SEALED_BODY, entry)
            return None
        if kind is None or key.role not in _ROLES:
            self._pass_over(Gap.UNKNOWN, entry)
            return None
        if entry["sealed"] != ("visibility" in body):
            raise Failure("its header and its body disagree on whether it is sealed")
        if len(bytes.fromhex(body["salt"])) != SALT_BYTES:
            raise Failure(f"its salt is not {SALT_BYTES} bytes")
        draft = kind.redraft(self._state, cast("Entry", entry), body, key)
        if not _is_as_drafted(body, key, draft):
            self._pass_over(Gap.UNKNOWN, entry)
        elif kind is ROLL:
            self._report.rolls["resolved"] += 1
        return draft

    def _check_header(self, entry: Json, kind: AnyKind | None) -> Key:
        """What can be told without the body. Returns the author's key."""
        key = self._state.key(entry["author"])
        if (kind is CAMPAIGN_OPENED) != (entry["seq"] == 1):
            raise Failure("a campaign is opened by its first entry, and by no other")
        if self._deleted:
            raise Failure("it comes after the campaign was deleted")
        self._deleted = kind is CAMPAIGN_DELETED
        if key is None:
            raise Failure(f"its author, {entry['author']}, was never issued a key")
        if key.revoked_at:
            raise Failure(f"the key of its author, {key.name}, had been revoked")
        if entry["body"] is None and not entry["sealed"]:
            raise Failure("its body has been left out, though it is not sealed")
        if kind and entry["sealed"] and not kind.may_be_sealed:
            raise Failure(f"it is sealed, and {kind.name} is for all to see")
        if kind and key.role in _ROLES:
            kind.writers.check(key)
        return key

    def _pass_over(self, gap: Gap, entry: Json) -> None:
        self._report.could_not_check(gap, entry["seq"])
        self._state.unknown_effects.add(entry["seq"])


def _is_as_drafted(body: Json, key: Key, draft: Draft[Any]) -> bool:
    """False if it only adds what a later version may have. Any other difference is a `Failure`."""
    by = Caller(key, ADMIN.id if body["by"].get("via") == ADMIN.id else None).as_author()
    expected = {"salt": body["salt"], "by": by, **draft.body}
    if is_same(expected, body):
        return True
    check_agrees(expected, body, {*Secrecy.__annotations__, *draft.kind.optional_fields(body)})
    return False


def _is_about_the_unknown(refusal: Refusal) -> bool:
    if isinstance(refusal, Invalid):
        return all(mistake.unknown for mistake in refusal.mistakes)
    return isinstance(refusal, NeedsLaterVersion)
