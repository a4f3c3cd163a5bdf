"""That the service had no say in the dice: its seed and the nonce fixed them, and only once."""

import hashlib
from collections import deque
from contextlib import suppress

from rollbook.inputs.model import Json
from rollbook.ledger.recorded import RollBody, as_drawn, drawn_groups, nonce_of
from rollbook.proof.stream import DiceStream, Nonce
from rollbook.rules.dice import DiceGroup
from rollbook.verify.report import FAULTS, Failure, Gap, Report
from rollbook.verify.state import AuditedState

_LONGEST_BATCH = 100
"""No commit can hold more, whatever the limit on a batch comes to be."""


class DiceChecker:
    """All that can be told of a roll without knowing its game."""

    def __init__(self, state: AuditedState, report: Report) -> None:
        self._state = state
        self._report = report
        self._nonces = _Nonces()
        self._drawn_again: set[int] = set()

    def draw_again(self, rolls: dict[int, Json]) -> None:
        """Ahead of `check`, which is left to say what is wrong with any of them."""
        self._drawn_again.clear()
        for seq, entry in rolls.items():
            with suppress(*FAULTS):
                _check_against_seed(entry, self._state.seeds[entry["body"]["draw"]["commitment"]])
                self._drawn_again.add(seq)

    def check(self, entry: Json) -> None:
        self._nonces.check(entry)
        body, report = entry["body"], self._report
        if body is None:
            report.awaits_a_rotation = True
            return
        current = self._state.campaign.commitments["hidden" if entry["sealed"] else "public"]
        if body["draw"]["commitment"] != current:
            raise Failure("it was not drawn under the commitment that was current")
        sources = {group["source"] for group in body["dice"]}
        if not sources <= {"service", "physical"}:
            raise Failure("the source of its dice is neither the service nor physical")
        if "physical" in sources:
            report.rolls["physical"] += 1
        if "service" in sources:
            self._check_drawn(entry, self._state.seeds.get(current))
        if not entry["sealed"]:
            system, outcome = str(body["request"]["system"]), str(body["result"]["outcome"])
            report.tally.add_dice(body["dice"])
            report.tally.add_outcome(system, outcome, body["dice"])

    def _check_drawn(self, entry: Json, seed: bytes | None) -> None:
        if entry["body"]["draw"]["nonce_by"] == "service":
            self._report.rolls["service_nonce"] += 1
        if seed:
            if entry["seq"] not in self._drawn_again:
                _check_against_seed(entry, seed)
            self._report.rolls["redrawn"] += 1
        else:
            _check_possible(entry["body"])
            self._report.awaits_a_rotation = True
            self._report.could_not_check(Gap.UNREVEALED_SEED, entry["seq"])


class _Nonces:
    """A nonce is used once: by one roll, or by a batch whose positions run from 0 without a gap.

    A free choice of position would let the service pick among several sets of dice.
    """

    def __init__(self) -> None:
        self._used: set[bytes] = set()
        self._run_author = ""
        self._run_end = 0
        self._run: deque[tuple[Nonce, int] | None] = deque(maxlen=_LONGEST_BATCH)
        """The latest unbroken run of one author's rolls. `None` is one that is sealed."""

    def check(self, entry: Json) -> None:
        if (entry["author"], entry["seq"] - 1) != (self._run_author, self._run_end):
            self._run.clear()
        self._run_author, self._run_end = entry["author"], entry["seq"]
        if entry["body"] is None:
            self._run.append(None)
            return
        nonce, position = nonce_of(entry["body"]), entry["body"]["draw"]["position"]
        if position == 0 or not any(self._batch_so_far(nonce, position)):
            self._use(entry["author"], nonce)
        self._run.append((nonce, position))

    def _batch_so_far(self, nonce: Nonce, position: int) -> list[tuple[Nonce, int] | None]:
        batch = list(self._run)[-position:]
        if len(batch) != position or any(
            found not in (None, (nonce, at)) for at, found in enumerate(batch)
        ):
            raise Failure(f"it claims position {position} in a batch that is not there")
        return batch

    def _use(self, author: str, nonce: Nonce) -> None:
        used = hashlib.blake2b(
            f"{author} {nonce.by} {nonce.value}".encode(), digest_size=16
        ).digest()
        if used in self._used:
            raise Failure("its author has used its nonce before")
        self._used.add(used)


def _check_against_seed(entry: Json, seed: bytes) -> None:
    body = entry["body"]
    nonce, position = nonce_of(body), body["draw"]["position"]
    stream = DiceStream(seed, entry["campaign"], entry["author"], nonce, position)
    for group in drawn_groups(body):
        faces = stream.draw_many(_sides(group), len(group["faces"]))
        if faces != as_drawn(group):
            raise Failure(
                f"its dice were chosen, not drawn: group {group['group']} shows "
                f"{as_drawn(group)[:20]}, and the seed gives {faces[:20]}"
            )


def _check_possible(body: RollBody) -> None:
    """All that can be said of dice whose seed is still secret."""
    for group in drawn_groups(body):
        sides = _sides(group)
        if not all(type(face) is int and 1 <= face <= sides for face in as_drawn(group)):
            raise Failure(f"it records a face that a die of {sides} sides does not have")


def _sides(group: DiceGroup) -> int:
    if type(group["sides"]) is not int or not 1 <= group["sides"] <= 2**32:
        raise Failure(f"it has a die of {group['sides']} sides")
    return group["sides"]
