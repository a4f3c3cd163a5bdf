"""What each kind of finding must provide."""

from abc import ABC, abstractmethod
from collections.abc import Iterable
from typing import NamedTuple

from rollbook.ledger.characters import Character
from rollbook.review.findings import Found
from rollbook.review.shapes import CallBody, Header, Roll
from rollbook.review.table import Table

MINUTE = 60
PATIENCE = 10 * MINUTE
"""How long a part may wait for its exchange, or a call for its answer."""


class SheetChange(NamedTuple):
    header: Header
    by_gm: bool
    before: Character | None
    """`None` if the character is new, or its last sheet is out of reach."""
    after: Character
    wanted: bool


class Check(ABC):
    """Is told of entries in order, and keeps only what it may yet need. Void rolls are left out."""

    def __init__(self, table: Table) -> None:
        self.table = table

    def roll(self, roll: Roll) -> None:
        return

    def unread_roll(self, header: Header) -> None:
        """Its body is withheld, or makes no sense to this version."""
        return

    def sheet(self, change: SheetChange) -> None:
        return

    def call(self, header: Header, call: CallBody, *, wanted: bool) -> None:
        return

    @abstractmethod
    def found(self, now: float) -> Iterable[Found]: ...
