"""What every forgery starts from, and the ways in which it is made."""

from collections.abc import Callable
from typing import NamedTuple

from tests.support.api import admin_of, make_app
from tests.support.stores import MemoryStore
from tests.verify.forgery import changed, signed_again


class Forged(NamedTuple):
    log: list
    seq: int
    """The first bad entry, known from what was done to the log."""
    receipts: tuple = ()


class Forgery(NamedTuple):
    """`forge` plays honestly at a table, and then makes one thing false in its export."""

    forge: Callable
    check: str
    words: str
    """Some of what Rollbook's verifier says when it fails the log for that reason."""
    needs_rules: bool


def forgery(check, words, *, needs_rules=False):
    """The function's name and docstring are the vector's `name` and `reason`."""
    return lambda forge: Forgery(forge, check, words, needs_rules)


class Table:
    """Entries 1 to 3 open a campaign, and give keys to its GM and to Ana. Time stands still."""

    def __init__(self):
        self.gm = admin_of(make_app(MemoryStore())).open_campaign()
        self.ana = self.gm.invite("Ana")

    def rotate(self):
        """Returns the `seq` of the first of the two entries."""
        return self.gm.post("seeds/rotate").expect(201)["items"][0]["seq"]

    def correct(self, seq, how, **body):
        """Voids, unseals or cancels. Returns the `seq` of the entry that does so."""
        reason = {} if how == "unseal" else {"reason": "A slip"}
        return self.gm.post(f"entries/{seq}/{how}", body | reason).expect(201)["seq"]

    def export(self):
        """Without explanations and links, which may be absent, so that no lie leaves them stale."""
        first, *entries = self.gm.export()
        signed = [{k: it for k, it in each.items() if not _is_unsigned(k)} for each in entries]
        return [first, *signed]

    def lie(self, seq, *changes):
        """Signs the log again with these changes to one entry: a path, its value, and so on."""
        lines = self.export()
        for path, change in zip(changes[::2], changes[1::2], strict=True):
            lines = changed(lines, seq, path, change)
        return Forged(signed_again(lines), seq)

    def too_late(self):
        """The last entry but one is moved past the last, which should have prevented it."""
        *lines, moved, preventing = self.export()
        return Forged(signed_again([*lines, preventing, moved]), preventing["seq"])

    def twice(self, *changes):
        """The last entry is written again. A roll gets a nonce of its own, as it would need."""
        lines = self.export()
        seq = len(lines)
        lines.append(lines[-1])
        if lines[seq]["kind"] == "roll":
            lines = changed(lines, seq, "body.draw.nonce", "again")
        for path, change in zip(changes[::2], changes[1::2], strict=True):
            lines = changed(lines, seq, path, change)
        return Forged(signed_again(lines), seq)

    def without(self, seq):
        """Signs the log again without that entry. What takes its place is the bad one."""
        lines = self.export()
        return Forged(signed_again(lines[:seq] + lines[seq + 1 :]), seq)


def _is_unsigned(field):
    return field == "explanation" or field.endswith("_by")


def written_by(seat, name, role):
    """The changes that put an entry in another key's name."""
    return "author", seat.id, "body.by", {"name": name, "role": role}
