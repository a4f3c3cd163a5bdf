"""Reading a store that may be damaged anywhere, from end to end."""

import re
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import Annotated, Any, NotRequired

from pydantic import Field, TypeAdapter, ValidationError
from typing_extensions import TypedDict

from rollbook.inputs.model import Json
from rollbook.ledger.registry import COLLECTIONS, LINKS
from rollbook.ledger.state import Commitments
from rollbook.operations.deployment import documents_in
from rollbook.proof.chain import Head
from rollbook.proof.keyring import SeedRecipe
from rollbook.service import layout
from rollbook.service.restores import Restore
from rollbook.service.state import item_in
from rollbook.store.base import UNREADABLE, Address, Document, Store


def listed_in(store: Store, partition: str) -> Iterator[str]:
    return (listed.address.sort for listed in documents_in(store, partition))


def all_but_the_head(store: Store, campaign: str) -> Iterator[Document]:
    head = layout.head(campaign)
    return (each for each in documents_in(store, head.partition) if each.address != head)


def entries_in(store: Store, campaign: str) -> Iterator[Json]:
    """From the first, until one is missing."""
    seq = 1
    for address, _, data in documents_in(store, layout.partition(campaign), "entry#"):
        if address == layout.entry(campaign, seq):
            yield data
            seq += 1


def data_at(store: Store, address: Address) -> Json | None:
    found = store.get([address]).get(address)
    return found.data if found else None


def in_chunks(documents: Iterable[Document], size: int) -> Iterator[list[Document]]:
    remaining = iter(documents)
    while some := list(islice(remaining, size)):
        yield some


def is_of_an_invite(document: Document) -> bool:
    """The request that made one goes with it, so that a retry makes a new one."""
    kind = layout.type_of(document.address)
    return kind == "invite" or (kind == "request" and "invite" in document.data)


class _Ending(TypedDict):
    head: Head


class _Seeds(TypedDict):
    public: SeedRecipe
    hidden: SeedRecipe


class _Head(TypedDict):
    campaign: _Ending
    seeds: _Seeds
    indexed_from: NotRequired[int]
    restores: NotRequired[list[Restore]]
    deleted: NotRequired[None]


class _Settings(TypedDict):
    name: str
    house_rules: dict[str, dict[str, str]]
    players_enter_faces: bool
    players_roll: NotRequired[str]


class _Campaign(_Ending):
    id: str
    opened_at: str
    settings: _Settings
    commitments: Commitments
    latest_at: str


class _BesideItem(TypedDict, total=False):
    token_hash: Annotated[str, Field(pattern="^([0-9a-f]{64})?$")]
    former_tokens: list[str]
    recent_rolls: list[Annotated[list[int], Field(min_length=2, max_length=2)]]


class _Pointer(TypedDict):
    seqs: list[int]


class _Request(TypedDict):
    call: str
    fingerprint: str
    seqs: list[Annotated[int, Field(ge=1)]]


_SHAPES: dict[str | None, TypeAdapter[Any]] = {
    "head": TypeAdapter(_Head),
    "item": TypeAdapter(_BesideItem),
    "index": TypeAdapter(_Pointer),
    "request": TypeAdapter(_Request),
}
_CAMPAIGN = TypeAdapter(_Campaign)
_DIGEST = re.compile("[0-9a-f]{64}")


def is_well_formed(address: Address, data: Json) -> bool:
    """Whatever else it holds is taken to be a later version's."""
    kind, (name, *rest) = layout.type_of(address), address.sort.split("#")
    if UNREADABLE in data:
        return False
    if kind == "links":
        return all(type(data[link]) is int for link in data.keys() & LINKS.keys())
    if kind not in _SHAPES or (kind == "request" and not _DIGEST.fullmatch(rest[-1])):
        return True
    try:
        if kind == "item":
            item_in(data, COLLECTIONS[name])
    except (AttributeError, KeyError, TypeError):
        return False
    return _fits(_SHAPES[kind], data)


def is_whole_campaign(campaign: Json) -> bool:
    """The part of a head that a restore can work out again from the log."""
    return _fits(_CAMPAIGN, campaign)


def _fits(shape: TypeAdapter[Any], data: Json) -> bool:
    try:
        shape.validate_python(data, strict=True)
    except ValidationError:
        return False
    return True


def well_formed_at(store: Store, address: Address) -> Json | None:
    data = data_at(store, address)
    return data if data is not None and is_well_formed(address, data) else None
