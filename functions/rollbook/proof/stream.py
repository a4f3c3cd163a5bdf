"""The dice stream: the service's seed and the caller's nonce, together, fix every face."""

import hmac
import struct
from functools import partial
from itertools import chain, count, islice
from typing import Literal, NamedTuple

from rollbook.proof.canonical import canonical, sha256_hex

SEED_BYTES = 32

_WORD_RANGE = 2**32
_BLOCK = struct.Struct(">8I")


class Nonce(NamedTuple):
    by: Literal["client", "service"]
    value: str


def commitment_to(seed: bytes) -> str:
    return sha256_hex(seed)


class DiceStream:
    """Block `i` is HMAC-SHA256(seed, JCS([label, campaign, author, by, nonce, position, i]))."""

    def __init__(self, seed: bytes, campaign: str, author: str, nonce: Nonce, position: int):
        context = canonical(["rollbook/1/dice", campaign, author, *nonce, position])
        self._words = chain.from_iterable(map(partial(_block, seed, context[:-1]), count()))

    def draw(self, sides: int) -> int:
        return self.draw_many(sides, 1)[0]

    def draw_many(self, sides: int, number: int) -> list[int]:
        # Words past the last whole multiple of `sides` would favour the low faces.
        fair_below = _WORD_RANGE - _WORD_RANGE % sides
        faces: list[int] = []
        while wanted := number - len(faces):
            faces += [word % sides + 1 for word in islice(self._words, wanted) if word < fair_below]
        return faces


def _block(seed: bytes, unclosed_context: bytes, index: int) -> tuple[int, ...]:
    return _BLOCK.unpack(hmac.digest(seed, b"%b,%d]" % (unclosed_context, index), "sha256"))
