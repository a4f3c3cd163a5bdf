"""What one roller's dice come to. Dice of different rollers never form a triple."""

from collections.abc import Sequence
from typing import NamedTuple

SOFT_FACES = (2, 3, 4, 5)


class Hand(NamedTuple):
    successes: int
    """None are left after a fumble."""
    fumble: bool
    crits: int
    soft_crits: int


def read_hand(faces: Sequence[int], pips: int) -> Hand:
    # Triples of 6s and of 1s cancel one for one; the sign says which kind is left over.
    left_over = faces.count(6) // 3 - faces.count(1) // 3
    fumble = left_over < 0
    successes = 0 if fumble else count_successes(faces, pips)
    soft_crits = sum([faces.count(face) // 3 for face in SOFT_FACES])
    return Hand(successes, fumble, max(left_over, 0), soft_crits)


def count_successes(faces: Sequence[int], pips: int) -> int:
    """Before any fumble."""
    return len([face for face in faces if face <= pips])
