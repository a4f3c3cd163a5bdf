"""What a client that remembers can find, in the words that people are told."""

import logging
from datetime import UTC, datetime
from typing import Any, Literal, NotRequired, TypedDict, cast

from rollbook.client.shapes import Json, Restore


class Alarm(TypedDict):
    id: str
    kind: str
    level: Literal["alarm", "notice"]
    """A notice is of something that an honest service does."""
    seq: int | None
    at: str
    """When this client found it."""
    text: str
    acknowledged: bool
    kept: list[Json]
    """The signed entries that this client held."""
    seen: list[Json]
    """Those that it was shown."""
    sent: NotRequired[Json]
    jwks: NotRequired[Json]


_NOTICES = ("key_replaced", "seed_changed", "memory_failed")


def log_alarm(alarm: Alarm) -> None:
    logging.getLogger("rollbook.client").warning("%s: %r", alarm["kind"], alarm["text"])


def shortened(kept: Json, last: int) -> Alarm:
    text = (
        f"The log has been cut short. It ends at entry {last}, but this client holds entry "
        f"{kept['seq']}, signed by the service."
    )
    return _loss("shortened", text, kept, [])


def forked(kept: Json, seen: list[Json]) -> Alarm:
    text = (
        f"The log has been rewritten. This client holds entry {kept['seq']}, signed by the "
        "service, and what the service shows now does not agree with it."
    )
    return _loss("forked", text, kept, seen)


def restored(kept: Json, restore: Restore, rotation: Json) -> Alarm:
    text = (
        f"The service says that this campaign was restored from a backup at {restore['at']}. "
        f"Entries after {restore['seq']} were lost, and this client had seen up to {kept['seq']}. "
        "That is what a restore does. If you were not told of one, ask whoever runs the service."
    )
    return _loss("restored", text, kept, [rotation])


def unannounced_key(entry: Json, jwks: Json) -> Alarm:
    text = (
        f"Entry {entry['seq']} is signed by a key that this client does not know, {entry['kid']}, "
        "and the key that it knows has not announced that one. Someone else may be answering for "
        "the service. Acknowledge this only if whoever runs it says that the key is theirs."
    )
    return _about(entry, "unannounced_key", text, jwks=jwks)


def key_replaced(kid: str) -> Alarm:
    text = (
        f"The service has replaced its signing key with {kid}. The old key announced the new one, "
        "so this client trusts both. There is nothing to do."
    )
    return _alarm("key_replaced", kid, text)


def false_entry(entry: Json, why: str) -> Alarm:
    return _about(entry, "false_entry", f"Entry {entry.get('seq')} is false: {why}.")


def wrong_answer(sent: Json, entries: list[Json], faults: list[str]) -> Alarm:
    seq = entries[0].get("seq") if entries else None
    text = (
        f"The service's answer, entry {seq}, is not what this client asked for. "
        f"It differs in: {', '.join(faults)}."
    )
    return _alarm("wrong_answer", f"{sent['nonce']}:{seq}", text, seq=seq, seen=entries, sent=sent)


def seed_changed(entry: Json) -> Alarm:
    text = (
        f"The seeds changed after the roll in entry {entry['seq']} was sent, and before it was "
        "made. That happens if someone reveals them at that moment. It is also how whoever runs "
        "the service would dodge a roll that they foresaw, so be wary if it happens often."
    )
    return _about(entry, "seed_changed", text)


def memory_failed(error: Exception) -> Alarm:
    text = f"This client cannot use its memory, so it may miss a rewritten log: {error}."
    return _alarm("memory_failed", "", text)


def _loss(kind: str, text: str, kept: Json, seen: list[Json]) -> Alarm:
    """One lost entry is one event, however it comes to light."""
    alarm = _alarm(kind, "", text, seq=kept["seq"], kept=[kept], seen=seen)
    alarm["id"] = f"lost:{kept['hash']}"
    return alarm


def _about(entry: Json, kind: str, text: str, **more: Any) -> Alarm:
    return _alarm(kind, str(entry.get("hash")), text, seq=entry.get("seq"), seen=[entry], **more)


def _alarm(kind: str, subject: str, text: str, **more: Any) -> Alarm:
    alarm: Json = {
        "id": f"{kind}:{subject}",
        "kind": kind,
        "level": "notice" if kind in _NOTICES else "alarm",
        "seq": None,
        "at": datetime.now(UTC).strftime("%Y-%m-%dT%H:%M:%SZ"),
        "text": text,
        "acknowledged": False,
        "kept": [],
        "seen": [],
    }
    return cast("Alarm", alarm | more)
