"""When a campaign was restored, so that clients can say why its log lost entries."""

from typing_extensions import TypedDict

from rollbook.service import layout
from rollbook.service.state import StoredState

MAX_RESTORES = 10


class Restore(TypedDict):
    """The service's word, and not signed."""

    seq: int
    """The last entry that came from the backup."""
    at: str


def restores_of(state: StoredState) -> list[Restore]:
    """The latest few, oldest first."""
    return list((state.transaction.read(layout.head(state.id)) or {}).get("restores", []))


def note_restore(state: StoredState, restore: Restore) -> None:
    restores = [*restores_of(state), restore][-MAX_RESTORES:]
    state.transaction.update(layout.head(state.id), restores=restores)
    state.transaction.commit()
