"""What a review finds, gathered by player."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from enum import StrEnum
from typing import NamedTuple

from typing_extensions import TypedDict

from rollbook.inputs.fields import fold

MAX_OF_A_KIND = 50
"""For one player. Earlier ones become one finding, so nobody can make a review too big to send."""


class Kind(StrEnum):
    REPEATED_ROLL = "repeated_roll"
    UNUSED_PART = "unused_part"
    SHEET_CHANGED = "sheet_changed"
    OTHER_NUMBERS = "other_numbers"
    COUNTER_FOR_ANOTHER = "counter_for_another"
    TYPED_FACES = "typed_faces"
    NO_DICE = "no_dice"
    LOOKALIKE_ACTOR = "lookalike_actor"
    UNANSWERED_CALL = "unanswered_call"


class Finding(TypedDict):
    kind: str
    """`repeated_roll`, `unused_part`, `sheet_changed`, `other_numbers`, `counter_for_another`,
    `typed_faces`, `no_dice`, `lookalike_actor` or `unanswered_call`. More may be added."""
    seqs: list[int]
    """The entries, in order."""
    text: str
    """One factual sentence. Its wording may change."""


class PlayerFindings(TypedDict):
    key: str
    """The key's id."""
    name: str
    findings: list[Finding]
    """In the order of their first entries."""


class Found(NamedTuple):
    player: str
    kind: Kind
    seqs: list[int]
    text: str


def by_player(found: Iterable[Found], name_of: Callable[[str], str]) -> list[PlayerFindings]:
    """In order of name, which implies nothing about anyone."""
    alike: dict[tuple[str, Kind], list[Finding]] = defaultdict(list)
    for player, kind, seqs, text in found:
        alike[player, kind].append(Finding(kind=kind.value, seqs=sorted(set(seqs)), text=text))
    players: dict[str, list[Finding]] = defaultdict(list)
    for (player, _), findings in alike.items():
        players[player] += _within_limit(_in_order(findings))
    listed = [
        PlayerFindings(key=player, name=name_of(player), findings=_in_order(findings))
        for player, findings in players.items()
    ]
    return sorted(listed, key=lambda each: (fold(each["name"]), each["key"]))


def _in_order(findings: list[Finding]) -> list[Finding]:
    return sorted(findings, key=lambda each: (each["seqs"][0], each["kind"]))


def _within_limit(findings: list[Finding]) -> list[Finding]:
    if len(findings) <= MAX_OF_A_KIND:
        return findings
    earlier, latest = findings[: 1 - MAX_OF_A_KIND], findings[1 - MAX_OF_A_KIND :]
    seqs = sorted({seq for each in earlier for seq in each["seqs"]})
    kind = earlier[0]["kind"]
    text = f"Has {len(earlier):,} earlier findings of the kind {kind}, too many to list singly."
    return [Finding(kind=kind, seqs=seqs, text=text), *latest]
