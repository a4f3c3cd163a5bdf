"""A dishonest service: it holds the real signing key, and can sign whatever it likes."""

import copy

from rollbook.proof.keyring import Keyring
from tests.support import reference
from tests.support.api import MASTER_SECRET
from tests.support.audit import audited

SIGNING_KEY = Keyring(MASTER_SECRET).signing_key


def signed(entry, key=SIGNING_KEY):
    """With its hashes and signature made good, wherever it claims to stand."""
    entry = entry | {"kid": key.public.kid}
    if entry["body"] is not None:
        entry["body_hash"] = reference.sha256(reference.jcs(entry["body"]))
    header = reference.header_of(entry)
    return entry | {"hash": reference.sha256(header), "signature": key.sign(header)}


def signed_again(lines, key=SIGNING_KEY):
    """The export with every `seq`, hash and signature made good, whatever was done to it."""
    first, *unsigned = copy.deepcopy(lines)
    entries, previous = [], "0" * 64
    for seq, entry in enumerate(unsigned, 1):
        entries.append(signed(entry | {"seq": seq, "prev": previous}, key))
        previous = entries[-1]["hash"]
    head = {"seq": len(entries), "hash": previous}
    return [first | {"head": head, "jwks": {"keys": [key.public.jwk]}}, *entries]


def leaves(value, path=()):
    """The path to every number, text and flag in `value`."""
    if isinstance(value, dict | list):
        for step, inner in value.items() if isinstance(value, dict) else enumerate(value):
            yield from leaves(inner, (*path, step))
    else:
        yield path


def changed(lines, seq, path, change):
    """`change` is the new value, or a function of the old. A path is as in `body.dice.0.faces`."""
    if isinstance(path, str):
        path = [int(step) if step.isdigit() else step for step in path.split(".")]
    *steps, last = path
    holder = entry = copy.deepcopy(lines[seq])
    for step in steps:
        holder = holder[step]
    holder[last] = change(holder[last]) if callable(change) else change
    return [*lines[:seq], entry, *lines[seq + 1 :]]


def nudged(value):
    """The least change that keeps the type."""
    if isinstance(value, bool):
        return not value
    if isinstance(value, int):
        return value + 1
    return ("1" if value[0] == "0" else "0") + value[1:]


def assert_caught(lines, seq, words, **options):
    failure = audited(signed_again(lines), **options).failure
    assert failure, "it got away with it"
    assert (failure.seq, words in failure.reason) == (seq, True), failure.reason
