"""Lists, a page at a time."""

from itertools import islice
from typing import Annotated, Generic, TypeVar

from pydantic import Field
from typing_extensions import TypedDict

from rollbook.inputs.fields import AS_WHOLE, Name, is_id
from rollbook.inputs.model import Input
from rollbook.proof.canonical import from_base64url, to_base64url
from rollbook.refusals import Invalid
from rollbook.store.base import Document, Store

T = TypeVar("T")

DEFAULT_LIMIT = 50
MAX_LIMIT = 500


class Page(TypedDict, Generic[T]):
    items: list[T]
    next: str | None


class Paging(Input):
    limit: Annotated[int, Field(ge=1, le=MAX_LIMIT), AS_WHOLE] = DEFAULT_LIMIT
    cursor: Name | None = Field(None, description="The `next` of the page before.")


def cursor_at(listing: str, place: str | int) -> str:
    """Where the next page starts. It names its list, so that no other mistakes it for its own."""
    return to_base64url(f"{listing}:{place}".encode())


def read_cursor(cursor: str, listing: str) -> str:
    try:
        named, place = from_base64url(cursor).decode().split(":")
    except ValueError:
        raise bad_cursor() from None
    if named != listing or not is_id(place):
        raise bad_cursor()
    return place


def read_seq_cursor(cursor: str, listing: str) -> int:
    place = read_cursor(cursor, listing)
    if not place.isdigit() or len(place) > 12:
        raise bad_cursor()
    return int(place)


def bad_cursor() -> Invalid:
    return Invalid.at("/cursor", "is not one that this list gave, in this order")


def page_by_id(
    store: Store, partition: str, prefix: str, listing: str, paging: Paging, start: str = "0"
) -> Page[Document]:
    """Of the documents whose sort key is `prefix` and an id, from the id `start` on."""
    start = read_cursor(paging.cursor, listing) if paging.cursor else start
    documents = store.range(partition, prefix + start, prefix + "~", page_size=paging.limit + 1)
    found = (each for each in documents if is_id(each.address.sort.removeprefix(prefix)))
    items = list(islice(found, paging.limit))
    following = next(found, None)
    cursor = following and cursor_at(listing, following.address.sort.removeprefix(prefix))
    return {"items": items, "next": cursor}
