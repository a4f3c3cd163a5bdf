"""The one way into a campaign's log: read, check, sign, and commit if nothing has moved."""

from collections.abc import Callable, Sequence
from typing import Generic, NamedTuple, TypeVar

from rollbook.inputs.model import Json
from rollbook.ledger.access import Caller, Who
from rollbook.ledger.kind import AnyKind
from rollbook.ledger.settings import check_enforceable
from rollbook.ledger.state import ADMIN, Key, Record
from rollbook.proof.canonical import digest
from rollbook.proof.stream import Nonce
from rollbook.refusals import IdempotencyKeyReused, Refusal
from rollbook.service import layout
from rollbook.service.auth import Credentials, Permit, authenticate, credentials_of, load_state
from rollbook.service.context import Context
from rollbook.service.index import add_pointers
from rollbook.service.retry import with_retries
from rollbook.service.state import StoredState, TornRead
from rollbook.service.turns import Turns
from rollbook.service.view import Entries, EntryView, show
from rollbook.service.writer import Writer
from rollbook.store.base import Address, Unavailable, WriteConflict
from rollbook.store.deadline import check_deadline

T = TypeVar("T")


class Appended(NamedTuple):
    state: StoredState
    key: Key
    """The caller's."""
    records: list[Record]
    noted: Json
    replayed: bool = False

    def entries(self) -> Entries:
        return {"items": show(self.state, self.key, self.records)}

    def entry(self) -> EntryView:
        return self.entries()["items"][0]

    def last_entry(self) -> EntryView:
        return show(self.state, self.key, self.records[-1:])[0]


class Answered(NamedTuple, Generic[T]):
    answer: T
    replayed: bool
    created: bool = True
    """False if the answer is something that was there before, and may have been changed."""


class Unrecorded(NamedTuple):
    """In the place of a kind, for a change that makes no entry."""

    name: str
    writers: Who


def append(
    context: Context,
    kind: AnyKind | Unrecorded,
    request: object,
    write: Callable[[Writer], None],
    answer: Callable[[Appended], T],
    *,
    reads: Sequence[Address] = (),
    askers: Who | None = None,
    permit: Permit | None = None,
) -> Answered[T]:
    """Commit the entries that `write` adds, exactly once however often it has to be tried.

    `kind` is that of the first. With `request` it tells a retry from a key used for something else.
    `reads` are fetched with the head, to save `write` a round trip. `askers` take the place of
    the kind's writers, for a request that is recorded in the admin's name, and a `permit` that of
    the caller's token.
    """
    fingerprint = digest([kind.name, request])
    appending = _Append(context, permit, askers or kind.writers, fingerprint, write, reads)

    def attempt() -> Answered[T]:
        done = appending.attempt()
        answered = Answered(answer(done), done.replayed)
        if done.records:
            context.counts["Replays" if done.replayed else "Writes"] += 1
        return answered

    return with_retries(context, attempt, appending.turns)


class _Append:
    def __init__(
        self,
        context: Context,
        permit: Permit | None,
        askers: Who,
        fingerprint: str,
        write: Callable[[Writer], None],
        reads: Sequence[Address],
    ) -> None:
        self._context = context
        self._permit = permit
        self._askers = askers
        self._fingerprint = fingerprint
        self._write = write
        self._reads = reads
        self.turns = Turns(context)
        # Both are fixed before the first attempt. So a lost race draws the same dice again, and a
        # commit that got no answer is recognised as this request's own.
        self._id = context.service.random_bytes(16).hex()
        chosen = context.idempotency_key
        self._nonce = Nonce("client", chosen) if chosen else Nonce("service", self._id)
        self._credentials = Credentials(ADMIN.id, None) if permit else None
        self._unanswered: int | None = None
        """The `seq` that came next, as of our latest commit that got no answer."""

    def attempt(self) -> Appended:
        # Kept, so that a new admin token cannot bring a 401 on a commit that has already gone out.
        credentials = self._credentials = self._credentials or credentials_of(self._context)
        write_lock = self._context.service.write_lock(self._context.campaign)
        if not write_lock.acquire(timeout=self._context.seconds_left()):
            raise WriteConflict
        try:
            return self._append_once(credentials)
        finally:
            write_lock.release()

    def _append_once(self, credentials: Credentials) -> Appended:
        started = self._context.service.clock.monotonic()
        sender = self._permit.holder if self._permit else credentials.key_id
        address = layout.request(self._context.campaign, sender, self._nonce)
        state = load_state(self._context, credentials, address, self.turns.address, *self._reads)
        if not state.deletion and (earlier := state.transaction.read(address)):
            return self._answer_again(credentials, state, earlier)
        check_deadline()  # Signing may take a round trip of its own, for the master secret.
        last, caller = state.campaign.head["seq"], None
        try:
            caller = self._caller(credentials, state)
            self._context.allowed.check(caller.key)
            self._askers.check(caller.key)  # Before a draft's refusal can tell anything.
            check_enforceable(state.campaign.settings, caller.key)
            writer = Writer(self._context.service, state, caller, self._nonce)
            self._write(writer)
        except Refusal as refusal:
            self._make_sure_of(refusal, state, address, last, let_in=caller is not None)
            raise
        # A key is spent even on what changes nothing, or its retry could undo a later change.
        if state.transaction.changes_anything or self._nonce.by == "client":
            self._commit(writer, address, last, started)
        elif self._unanswered:  # There may be nothing to do because that attempt has done it.
            state.transaction.check(address)
        return Appended(state, writer.caller.key, writer.appended, writer.noted)

    def _caller(self, credentials: Credentials, state: StoredState) -> Caller:
        if self._permit:
            self._permit.check(state)
            return Caller(ADMIN)
        return authenticate(self._context, credentials, state)

    def _commit(self, writer: Writer, address: Address, last: int, started: float) -> None:
        seqs = [record.entry["seq"] for record in writer.appended]
        used = {"call": self._id, "fingerprint": self._fingerprint, "seqs": seqs}
        writer.state.transaction.write(address, writer.noted | used)
        if seqs and not writer.state.deletion:
            add_pointers(writer.state, writer.caller.key, writer.appended)
        try:
            self.turns.commit(writer.state.transaction, started)
        except Unavailable:
            self._unanswered = last + 1
            raise

    def _answer_again(
        self, credentials: Credentials, state: StoredState, earlier: Json
    ) -> Appended:
        # Our own commit stands even if the caller's token has been withdrawn since, or by it.
        ours = earlier["call"] == self._id
        key = (ours and state.key(credentials.key_id)) or self._caller(credentials, state).key
        if earlier["fingerprint"] != self._fingerprint:
            detail = "differs from the one that first used this Idempotency-Key"
            raise IdempotencyKeyReused.at("", detail)
        if state.campaign.head["seq"] < max(earlier["seqs"], default=0):
            raise TornRead("the head is behind its entries")
        return Appended(state, key, state.records(earlier["seqs"]), earlier, replayed=not ours)

    def _make_sure_of(
        self, refusal: Refusal, state: StoredState, address: Address, last: int, *, let_in: bool
    ) -> None:
        """Rule out that the request being refused is in the log, or is still on its way there.

        A duplicate or an earlier attempt may have committed while we read. Unlike a read, a
        commit that only checks cannot see half of another. It checks what the request names too,
        or a call that is half answered would be refused for the wrong reason.
        """
        if self._unanswered and self._unanswered > last:
            raise Unavailable("an earlier attempt may land yet") from refusal
        duplicate_possible = self._nonce.by == "client" and let_in
        if duplicate_possible or self._unanswered:
            state.transaction.check(address, *self._reads)
