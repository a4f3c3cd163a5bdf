"""Citing an earlier entry: reading it, using it up once, and freeing it again.

What may be cited, and how, is declared by each game and each kind of entry, as its `links`.
"""

from collections.abc import Container, Iterable, Mapping, Sequence

from rollbook.ledger.access import may_read
from rollbook.ledger.state import Key, Record, State
from rollbook.refusals import AlreadyVoided, Sealed, Voided
from rollbook.rules.request import Citation, Link

VOIDED_BY = Link("voided_by", "the entry that voided this roll", AlreadyVoided)


def read_cited(state: State, key: Key, citations: Iterable[Citation]) -> dict[int, Record]:
    records = {each.seq: state.find_record(each.seq) for each in citations}
    # First and for all of them, so that no other refusal can tell what a sealed body holds.
    if not all(may_read(key, record) for record in records.values()):
        raise Sealed("This key may not cite an entry that it may not read.")
    return records


def check_usable(state: State, citations: Sequence[Citation], links: Mapping[str, Link]) -> None:
    for place, citation in enumerate(citations):
        record, link = state.record(citation.seq), links[citation.link]
        if VOIDED_BY.name in record.links:
            raise Voided(f"Entry {citation.seq} has been voided.")
        if link.name in record.links or any(each.seq == citation.seq for each in citations[:place]):
            raise already_used(citation.seq, link)


def already_used(seq: int, link: Link) -> Exception:
    """It says nothing of the entry that used it, which may be sealed."""
    return link.already(f"Entry {seq} has been {link.name.removesuffix('_by')} already.")


def use(state: State, citations: Iterable[Citation], *, by: int) -> None:
    for citation in citations:
        state.put_links(citation.seq, {**state.record(citation.seq).links, citation.link: by})


def free(state: State, citation: Citation, *, if_used_by: Container[int]) -> None:
    links = state.record(citation.seq).links.copy()
    if links.pop(citation.link, None) in if_used_by:
        state.put_links(citation.seq, links)
