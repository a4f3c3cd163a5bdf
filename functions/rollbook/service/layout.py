"""Where each document lives. A campaign is one partition, whose sort keys are:

    head                          its state, the recipes of its seeds, `rotated_at`,
                                  `indexed_from` and `restores`
    <collection>#<id>             an item of one of the ledger's collections, under its name
    key#<id>                      such an item, and beside it the token's hash and recent rolls
    entry#<seq>                   an entry, never rewritten
    entry#<seq>#links             the later entries that point at it
    request#<author>#<digest>     what a nonce was used for, and the entries that it made
    index#<index>#<seq>           a pointer to entries, for searches and stats
    invite#<id>                   an invite, which no backup has

Of a deleted campaign only the head stays, and holds nothing but its last entry, as `deleted`.
The partitions `campaigns` and `deleted` list the two sorts by id.

This is a stored format: later versions must go on reading it.

No backup has the other partitions, which matter only for a while or can be made again:

    turns#<campaign>              the writers' schedule
    budget#<campaign>             each key's budgets
    sockets#<campaign>            each key's open sockets on AWS: see push/sockets.py
    erasing                       what is still to be removed of deleted campaigns
    signing-keys                  the JWKS on AWS: see published_keys.py
"""

from typing import Any, Literal

from rollbook.ledger.registry import COLLECTIONS
from rollbook.ledger.state import KEYS, Collection
from rollbook.proof.canonical import sha256_hex
from rollbook.proof.stream import Nonce
from rollbook.store.base import Address

DIRECTORY = "campaigns"
"""The partition that lists the campaigns, by id."""
DELETED = "deleted"
ERASING = "erasing"

Remains = Literal["contents", "traces"]
"""Of a deleted campaign: its own partition, or those of `side_partitions`."""


def partition(campaign: str) -> str:
    return f"campaign#{campaign}"


def listing(campaign: str) -> Address:
    return Address(DIRECTORY, campaign)


def deleted_listing(campaign: str) -> Address:
    return Address(DELETED, campaign)


def erasing(campaign: str, remains: Remains) -> Address:
    return Address(ERASING, f"{campaign}#{remains}")


def head(campaign: str) -> Address:
    return Address(partition(campaign), "head")


def item(campaign: str, collection: Collection[Any], item_id: str) -> Address:
    return Address(partition(campaign), f"{collection.name}#{item_id}")


def key(campaign: str, key_id: str) -> Address:
    return item(campaign, KEYS, key_id)


def invite(campaign: str, invite_id: str) -> Address:
    return Address(partition(campaign), f"invite#{invite_id}")


def entry(campaign: str, seq: int) -> Address:
    return Address(partition(campaign), f"entry#{seq:012}")


def links(campaign: str, seq: int) -> Address:
    return Address(partition(campaign), f"entry#{seq:012}#links")


def record(campaign: str, seq: int) -> tuple[Address, Address]:
    return entry(campaign, seq), links(campaign, seq)


def request(campaign: str, author: str, nonce: Nonce) -> Address:
    used = sha256_hex(f"{nonce.by}:{nonce.value}".encode())
    return Address(partition(campaign), f"request#{author}#{used}")


def pointer(campaign: str, index: str, seq: int) -> Address:
    return Address(partition(campaign), f"index#{index}#{seq:012}")


def turns(campaign: str) -> Address:
    return Address(f"turns#{campaign}", "writers")


def budget(campaign: str, key_id: str, name: str) -> Address:
    return Address(f"budget#{campaign}", f"{key_id}#{name}")


def sockets(campaign: str, key_id: str) -> Address:
    return Address(f"sockets#{campaign}", f"key#{key_id}")


def side_partitions(campaign: str) -> list[str]:
    beside = (turns(campaign), budget(campaign, "", ""), sockets(campaign, ""))
    return [address.partition for address in beside]


def actor_term(folded_name: str) -> str:
    return sha256_hex(folded_name.encode())[:32]


def character_term(character_id: str) -> str:
    return f"character:{character_id}"


CROWDED = "crowded"
"""The term for rolls that have more terms than their commit has room for."""


def term_index(term: str, *, sealed: bool) -> str:
    return f"{'sealed' if sealed else 'open'}#{term}"


def own_index(key_id: str) -> str:
    return f"own#{key_id}"


def type_of(address: Address) -> str | None:
    """One of those above, with `item` for any collection's. `None` is a later version's."""
    match address.sort.split("#"):
        case ["head" as name] | ["entry" | "invite" as name, _] | ["request" as name, _, _]:
            return name
        case ["entry", _, "links"]:
            return "links"
        case ["index", "open" | "sealed" | "own", _, _]:
            return "index"
        case [name, _] if name in COLLECTIONS:
            return "item"
    return None


def seq_of(address: Address) -> int:
    """Of an entry or its links."""
    return int(address.sort.split("#")[1])
