"""That each entry is what the ledger would have written, at that point, for that author."""

from collections.abc import Collection
from typing import cast

from rollbook.inputs.model import Json
from rollbook.ledger import keys
from rollbook.ledger.access import Caller, check_may_write
from rollbook.ledger.apply import apply
from rollbook.ledger.corrections import Unsealing, Voiding, draft_unseal, draft_void
from rollbook.ledger.rolls import draft_roll
from rollbook.ledger.settings import SettingsChange, changed
from rollbook.ledger.state import ADMIN, BodyWithheld, Draft, Key, Kind, Role, Settings, find_record
from rollbook.proof.canonical import digest
from rollbook.proof.chain import SALT_BYTES, Entry
from rollbook.refusals import Invalid, Refusal
from rollbook.rules.registry import VERSIONS
from rollbook.rules.request import Citation
from rollbook.verify.comparison import check_agrees, is_same
from rollbook.verify.dice import Nonces, check_against_seed, check_possible, nonce_of, replay
from rollbook.verify.report import Failure, Gap, Report
from rollbook.verify.seeds import Rotations
from rollbook.verify.state import AuditedState

_KINDS = frozenset(Kind)
_ROLES = frozenset(Role)
_MAY_BE_SEALED = frozenset({Kind.ROLL, Kind.ROLL_VOIDED, Kind.SEED_REVEALED})


class _FromLaterVersion(Exception):
    pass


class ContentChecker:
    def __init__(self, state: AuditedState, report: Report) -> None:
        self._state = state
        self._report = report
        self._nonces = Nonces()
        self._rotations = Rotations()
        self._citations: list[Citation] = []

    def check_and_apply(self, entry: Json) -> None:
        """The entry's signature and its place in the chain have been checked."""
        self._citations = []
        try:
            self._check(entry)
        except BodyWithheld:
            self._report.could_not_check(Gap.RESTS_ON_SEALED, entry["seq"])
        except _FromLaterVersion:
            self._pass_over(Gap.UNKNOWN, entry)
        except Refusal as refusal:
            if not (isinstance(refusal, Invalid) and all(it.unknown for it in refusal.mistakes)):
                raise Failure(f"it should have been refused: {refusal.detail}") from None
            self._pass_over(Gap.UNKNOWN, entry)
        apply(self._state, cast("Entry", entry), self._citations)

    def _pass_over(self, gap: Gap, entry: Json) -> None:
        self._report.could_not_check(gap, entry["seq"])
        self._state.unknown_effects.add(entry["seq"])

    def _check(self, entry: Json) -> None:
        key = self._check_header(entry)
        kind, body = entry["kind"], entry["body"]
        if kind == Kind.ROLL:
            self._nonces.check(entry)
        if body is None:
            self._pass_over(Gap.SEALED_BODY, entry)
            return
        if kind == Kind.ROLL:
            self._check_dice(entry)
        if kind not in _KINDS or key.role not in _ROLES:
            raise _FromLaterVersion
        if entry["sealed"] != ("visibility" in body):
            raise Failure("its header and its body disagree on whether it is sealed")
        if len(bytes.fromhex(body["salt"])) != SALT_BYTES:
            raise Failure(f"its salt is not {SALT_BYTES} bytes")
        if kind == Kind.ROLL:
            self._check_roll(entry, key)
        else:
            self._compare(entry, key, self._redraft(entry))

    def _check_header(self, entry: Json) -> Key:
        """What can be told without the body. Returns the author's key."""
        kind, key = entry["kind"], self._state.key(entry["author"])
        if (kind == Kind.CAMPAIGN_OPENED) != (entry["seq"] == 1):
            raise Failure("a campaign is opened by its first entry, and by no other")
        if key is None:
            raise Failure(f"its author, {entry['author']}, was never issued a key")
        if key.revoked_at:
            raise Failure(f"the key of its author, {key.name}, had been revoked")
        if entry["body"] is None and not entry["sealed"]:
            raise Failure("its body has been left out, though it is not sealed")
        if kind in _KINDS and entry["sealed"] and kind not in _MAY_BE_SEALED:
            raise Failure(f"it is sealed, and {kind} is for all to see")
        if kind in _KINDS and key.role in _ROLES:
            check_may_write(key, kind)
        self._rotations.check_order(entry)
        return key

    def _check_dice(self, entry: Json) -> None:
        """What can be told of a roll without knowing its game."""
        body, report = entry["body"], self._report
        current = self._state.campaign.commitments["hidden" if entry["sealed"] else "public"]
        if body["draw"]["commitment"] != current:
            raise Failure("it was not drawn under the commitment that was current")
        sources = {group["source"] for group in body["dice"]}
        if "physical" in sources:
            report.rolls["physical"] += 1
        if "service" not in sources:
            return
        if body["draw"]["nonce_by"] == "service":
            report.rolls["service_nonce"] += 1
        if seed := self._state.seeds.get(current):
            check_against_seed(entry, seed)
            report.rolls["redrawn"] += 1
        else:
            check_possible(body)
            report.could_not_check(Gap.UNREVEALED_SEED, entry["seq"])

    def _check_roll(self, entry: Json, key: Key) -> None:
        body = entry["body"]
        system, dice = body["request"]["system"], body["dice"]
        if not entry["sealed"]:
            self._report.tally.add_dice(dice)
            self._report.tally.add_outcome(str(system), str(body["result"]["outcome"]), dice)
        if (game := VERSIONS.get((system, body["rules"]["version"]))) is None:
            raise _FromLaterVersion
        request = game.request_model.read(body["request"])
        self._citations = request.citations()
        nonce, position = nonce_of(entry), body["draw"]["position"]
        draft = draft_roll(self._state, key, game, request, nonce, position, lambda _: replay(body))
        self._compare(entry, key, draft, known=game.result_shape.__annotations__)
        self._report.rolls["resolved"] += 1

    def _redraft(self, entry: Json) -> Draft:
        state, body, kind = self._state, entry["body"], Kind(entry["kind"])
        match kind:
            case Kind.CAMPAIGN_OPENED:
                commitments = self._rotations.new_commitments(body)
                return Draft(kind, self._settings(body) | {"commitments": commitments})
            case Kind.SETTINGS_CHANGED:
                return Draft(kind, self._settings(body))
            case Kind.KEY_ISSUED:
                new = keys.NewKey.read({"name": body["name"], "role": body["role"]})
                return keys.draft_issue(state, body["id"], new)
            case Kind.KEY_REVOKED:
                return keys.draft_revocation(state, body["id"])
            case Kind.TOKEN_REPLACED:
                return keys.draft_token_replacement(state, body["id"])
            case Kind.ROLL_VOIDED:
                return draft_void(state, body["seq"], Voiding.read({"reason": body["reason"]}))
            case Kind.ENTRY_UNSEALED:
                if digest(body["body"]) != find_record(state, body["seq"]).entry["body_hash"]:
                    raise Failure(f"the body that it shows is not entry {body['seq']}'s")
                return draft_unseal(state, body["seq"], Unsealing(confirm=True))
        return self._rotations.redraft(entry, state.campaign)

    def _settings(self, body: Json) -> Json:
        """In their usual spelling, but without the defaults of games that came later."""
        change = SettingsChange.read({name: body[name] for name in Settings.__annotations__})
        settings = changed(self._state.campaign.settings, change)
        house_rules = {
            system: {rule: settings["house_rules"][system][rule] for rule in rules}
            for system, rules in body["house_rules"].items()
        }
        return {**settings, "house_rules": house_rules}

    def _compare(self, entry: Json, key: Key, draft: Draft, known: Collection[str] = ()) -> None:
        body = entry["body"]
        by = Caller(key, ADMIN.id if body["by"].get("via") == ADMIN.id else None).as_author()
        expected = {"salt": body["salt"], "by": by, **draft.body}
        if not is_same(expected, body):
            check_agrees(expected, body, known={"visibility", "reader", *known})
            raise _FromLaterVersion
