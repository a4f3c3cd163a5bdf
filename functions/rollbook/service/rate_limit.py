"""How fast a player's key may roll. The count rides in the key's document, in the same commit."""

from collections import Counter

from rollbook.ledger.state import Role
from rollbook.refusals import RateLimited
from rollbook.service import layout
from rollbook.service.writer import Writer

ROLLS_A_MINUTE = 300


def count_rolls(writer: Writer, rolls: int) -> None:
    if writer.caller.key.role != Role.PLAYER:
        return
    transaction = writer.state.transaction
    address = layout.key(writer.state.id, writer.caller.key.id)
    now = int(writer.now.timestamp())
    stored = (transaction.read(address) or {}).get("recent_rolls", [])
    # Seconds far ahead go too, or a clock that was once wrong would shut the player out for long.
    by_second = Counter({second: count for second, count in stored if abs(now - second) < 60})

    excess = by_second.total() + rolls - ROLLS_A_MINUTE
    if excess > 0:
        in_the_way = sorted(by_second.elements())[:excess]
        detail = f"A player's key may make {ROLLS_A_MINUTE} rolls a minute."
        raise RateLimited(detail, retry_after=max(in_the_way, default=now) + 60 - now)
    by_second[now] += rolls
    transaction.update(address, recent_rolls=sorted(by_second.items()))
