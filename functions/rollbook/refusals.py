"""The ways Rollbook says no: the one table of errors.

Each class with a `code` is a row, and its docstring is the meaning that OpenAPI and the manual
give. A refused request has written nothing, unless it is `Busy`.
"""

from collections.abc import Mapping, Sequence
from typing import Any, ClassVar, Literal, NamedTuple, Self

_POINTERS_LENGTH = 4096

ERRORS: list[type["Refusal"]] = []

Lapse = Literal["token_replaced", "invite_spent", "invite_expired", "invite_withdrawn"]
"""Why a token or a code that once was good is so no longer."""


class Refusal(Exception):
    """`code` is stable and meant for programs; `detail` is a sentence for people."""

    status: ClassVar[int]
    default_code: ClassVar[str]

    def __init_subclass__(cls, status: int | None = None, code: str | None = None) -> None:
        if status:
            cls.status = status
        if code:
            cls.default_code = code
            ERRORS.append(cls)

    def __init__(self, detail: str, *, code: str | None = None) -> None:
        super().__init__(detail)
        self.detail = detail
        self.code = code or self.default_code


class NotJson(Refusal, status=400, code="not_json"):
    """The body is empty, not UTF-8 or not JSON."""


class Unauthenticated(Refusal, status=401, code="unauthenticated"):
    """The token, the invite's code, or the key in `Rollbook-As`, is not valid here."""

    def __init__(
        self, detail: str, *, code: str | None = None, reason: Lapse | None = None
    ) -> None:
        super().__init__(detail, code=code)
        self.reason = reason


class TokenRevoked(Unauthenticated, code="key_revoked"):
    """The token's key has been revoked."""


class Forbidden(Refusal, status=403, code="forbidden"):
    """The caller may not do this."""


class Sealed(Forbidden, code="sealed"):
    """The request cites an entry that the caller may not read."""


class NotFound(Refusal, status=404):
    default_code = "not_found"


class NoSuchCampaign(NotFound, code="no_such_campaign"):
    """No campaign has this id. Only the admin token is told so; other tokens get a 401."""


class NoSuchEntry(NotFound, code="no_such_entry"):
    """The log has no entry with this `seq`."""


class NoSuchKey(NotFound, code="no_such_key"):
    """The campaign has issued no key with this id."""


class NoSuchInvite(NotFound, code="no_such_invite"):
    """The campaign has no invite with this id."""


class NoSuchCharacter(NotFound, code="no_such_character"):
    """The campaign has no character with this id, or it has been retired."""


class NoSuchFile(NotFound, code="no_such_file"):
    """The console has no file of this name."""


class NoSuchRoute(NotFound, code="no_such_route"):
    """Nothing is served at this path."""


class MethodNotAllowed(Refusal, status=405, code="method_not_allowed"):
    """The path does not take this method."""

    def __init__(self, allowed: list[str]) -> None:
        super().__init__(f"This path takes {', '.join(allowed)}.")
        self.allowed = allowed


class Conflict(Refusal, status=409):
    """The request is sound, but the campaign's past rules it out."""

    default_code = "conflict"


class CampaignExists(Conflict, code="campaign_exists"):
    """The campaign id is in use, or belonged to a campaign that has been deleted."""


class KeyExists(Conflict, code="key_exists"):
    """The random id of the new key is taken. Send the request again."""


class AlreadyRevoked(Conflict, code="key_revoked"):
    """A revoked key cannot have a new token."""


class NotARoll(Conflict, code="not_a_roll"):
    """The entry is not a roll."""


class Voided(Conflict, code="voided"):
    """The roll that the request cites has been voided."""


class AlreadyCited(Conflict, code="already_cited"):
    """The part has already been used in an exchange."""


class AlreadyCountered(Conflict, code="already_countered"):
    """The attack has already been answered by a counterattack."""


class NoCounterDue(Conflict, code="no_counter_due"):
    """The attack that `counter_to` names did not earn a counterattack."""


class AlreadyVoided(Conflict, code="already_voided"):
    """The roll has already been voided."""


class NotSealed(Conflict, code="not_sealed"):
    """The entry cannot be unsealed, because everyone may already read it."""


class NotACall(Conflict, code="not_a_call"):
    """The entry is not a call for a roll."""


class AlreadyAnswered(Conflict, code="already_answered"):
    """The call has already been answered."""


class Cancelled(Conflict, code="cancelled"):
    """The call has been cancelled."""


class CannotAnswer(Conflict, code="cannot_answer"):
    """The roll that was called for can no longer be made."""


class TooManyCalls(Conflict, code="too_many_calls"):
    """The campaign would have more than 500 open calls."""


class LogMovedOn(Conflict, code="log_moved_on"):
    """The log does not end at the entry that `last` names."""


class NeedsLaterVersion(Conflict, code="needs_later_version"):
    """The request depends on a setting or an entry that only a later version of Rollbook knows."""


class CampaignDeleted(Refusal, status=410, code="campaign_deleted"):
    """The campaign has been deleted. Only the admin token is told so; other tokens get a 401."""

    def __init__(self, entry: Mapping[str, Any]) -> None:
        super().__init__(f"This campaign was deleted at {entry['at']}.")
        self.entry = entry


class TooLarge(Refusal, status=413, code="too_large"):
    """The body is larger than 64 KiB."""


class Mistake(NamedTuple):
    pointer: str
    """RFC 6901, into the request."""
    detail: str
    unknown: bool = False
    """A name or value that this version has not heard of, as opposed to a wrong one."""


class Invalid(Refusal, status=422, code="invalid_request"):
    """A field or a query parameter is wrong, missing or unknown."""

    def __init__(self, *mistakes: Mistake, code: str | None = None) -> None:
        # A pointer repeats the caller's names. Many long ones would outgrow a Lambda's answer.
        while len(mistakes) > 1 and sum(len(each.pointer) for each in mistakes) > _POINTERS_LENGTH:
            mistakes = mistakes[:-1]
        detail = "; ".join(f"{each.pointer or 'the request'}: {each.detail}" for each in mistakes)
        super().__init__(detail, code=code)
        self.mistakes = mistakes

    @classmethod
    def at(cls, pointer: str, detail: str, *, code: str | None = None) -> Self:
        return cls(Mistake(pointer, detail), code=code)

    def within(self, pointer: str) -> "Invalid":
        """The same mistakes, as seen from the document that holds this one at `pointer`."""
        moved = (each._replace(pointer=pointer + each.pointer) for each in self.mistakes)
        return Invalid(*moved, code=self.code)


class InvalidIdempotencyKey(Invalid, code="invalid_idempotency_key"):
    """The `Idempotency-Key` is not 1 to 255 visible ASCII characters, or is required but absent."""


class IdempotencyKeyReused(Invalid, code="idempotency_key_reused"):
    """The `Idempotency-Key` has already been used for a different request."""


class ConfirmationRequired(Invalid, code="confirmation_required"):
    """The request would unseal a hidden seed or delete a campaign, so it needs `confirm`."""


class OddsTooLarge(Invalid, code="odds_too_large"):
    """Exact odds would take more work than one request is allowed."""

    warnings: Sequence[str] = ()
    """Those that the odds would have had."""


class TryLater(Refusal):
    def __init__(self, detail: str, *, retry_after: int = 1, code: str | None = None) -> None:
        super().__init__(detail, code=code)
        self.retry_after = retry_after


class RateLimited(TryLater, status=429, code="rate_limited"):
    """The key has made too many requests of this kind, or the seeds have just been rotated."""


class InternalError(Refusal, status=500, code="internal_error"):
    """Rollbook failed. Its log has the cause, under the request id."""


class Busy(TryLater, status=503, code="unavailable"):
    """Storage gave no answer. If the request was a write, it may have been recorded."""


class Contended(Busy, code="contended"):
    """Too many callers are writing to the campaign at once."""


class TimedOut(Busy, code="timed_out"):
    """Storage was answering, but the request ran out of time."""


class ClockInDoubt(Busy, code="clock_in_doubt"):
    """The clock of `rollbook serve` has leapt ahead, and its operator has to look at it."""


class SecretMissing(Busy, code="secret_missing"):
    """The master secret from which the campaign's seeds are made is missing."""


def pointer_to(*path: str | int) -> str:
    return "".join("/" + str(step).replace("~", "~0").replace("/", "~1") for step in path)
