"""What a kind of entry must provide for Rollbook to write, explain, verify and restore it."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, ClassVar, Generic, NamedTuple, NotRequired, TypeVar

from typing_extensions import TypedDict

from rollbook.ledger.access import Author, Who
from rollbook.ledger.state import Collection, Key, State
from rollbook.proof.chain import Header
from rollbook.rules.game import Explanation
from rollbook.rules.request import Citation, Link

BodyT = TypeVar("BodyT", bound=Mapping[str, Any])


class EveryBody(TypedDict):
    """What a body is given when it is signed, whatever its kind."""

    salt: str
    by: Author


class EntryExplanation(Explanation):
    actor: NotRequired[str]
    """Who made a roll: the request's `actor`, or its default."""
    warnings: NotRequired[list[str]]
    """What a reader might otherwise miss."""


class FalseEntry(Exception):
    """No honest service could have written it. The text says why, as "it ..." or "its ..."."""


class EntryKind(ABC, Generic[BodyT]):
    """Each kind also has a `draft` method, with arguments of its own.

    That checks a request against the state, and returns a `Draft` or refuses.
    """

    name: ClassVar[str]
    body_type: type[BodyT]
    """A TypedDict of the fields besides those of `EveryBody`."""
    writers: ClassVar[Who]
    may_be_sealed: ClassVar[bool] = False
    links: ClassVar[Sequence[Link]] = ()
    """Those that its `citations` make."""
    collections: ClassVar[Sequence[Collection[Any]]] = ()
    """Those that its `apply` writes to. A restore builds them again from the log."""

    def understands(self, body: BodyT) -> bool:
        """False if a later version wrote it, and this one cannot tell what it cites or changes."""
        return True

    def citations(self, body: BodyT) -> Sequence[Citation]:
        """The earlier entries that it uses up. Each is given a link to it."""
        return ()

    def apply(self, state: State, header: Header, body: BodyT) -> None:
        """Whatever else it changes."""
        return

    @abstractmethod
    def redraft(self, state: State, header: Header, body: BodyT, key: Key) -> "Draft[BodyT]":
        """For the verifier: `draft` it again, from the request that `body` shows."""

    def optional_fields(self, body: BodyT) -> Iterable[str]:
        """For the verifier: adding one of these is a lie. Any other may be a later version's."""
        return ()

    @abstractmethod
    def explain(self, author: str, body: BodyT) -> EntryExplanation:
        """In plain words. It is not signed, so its wording is free to improve."""


AnyKind = EntryKind[Any]


class Draft(NamedTuple, Generic[BodyT]):
    """An entry that has been checked against the state, and is still to be signed."""

    kind: EntryKind[BodyT]
    body: BodyT
    citations: Sequence[Citation] | None = None
    """If they are at hand, and would be slow to read back from the body."""
    explain: Callable[[str, BodyT], EntryExplanation] | None = None
    """Likewise: its kind's `explain`, for this body alone, without reading the request again."""

    @property
    def sealed(self) -> bool:
        return "visibility" in self.body


def one_line(summary: str) -> EntryExplanation:
    return {"summary": summary.removesuffix(".") + ".", "steps": [], "marks": {}}
