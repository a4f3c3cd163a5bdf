"""Every kind of entry that Rollbook knows, and what becomes of one that it does not."""

from collections.abc import Sequence

from rollbook.inputs.model import Json
from rollbook.ledger.citations import use
from rollbook.ledger.kind import AnyKind, EntryExplanation, one_line
from rollbook.ledger.kinds import calls, campaign, characters, corrections, keys, rolls, seeds
from rollbook.ledger.state import State
from rollbook.proof.chain import Entry
from rollbook.rules.request import Citation

_ALL: list[AnyKind] = [
    campaign.CAMPAIGN_OPENED,
    campaign.SETTINGS_CHANGED,
    campaign.CAMPAIGN_DELETED,
    keys.KEY_ISSUED,
    keys.KEY_REVOKED,
    keys.TOKEN_REPLACED,
    rolls.ROLL,
    corrections.ROLL_VOIDED,
    corrections.ENTRY_UNSEALED,
    seeds.SEED_REVEALED,
    characters.CHARACTER_SET,
    characters.SECRET_SHEET_SET,
    characters.CHARACTER_RETIRED,
    calls.ROLL_CALLED,
    calls.CALL_CANCELLED,
]

KINDS = {kind.name: kind for kind in _ALL}
LINKS = {link.name: link for kind in _ALL for link in kind.links}
COLLECTIONS = {collection.name: collection for kind in _ALL for collection in kind.collections}


def apply(state: State, entry: Entry, citations: Sequence[Citation] | None = None) -> None:
    """Bring `state` up to `entry`. One that is withheld, or unknown, only moves the head."""
    seq, body, kind = entry["seq"], entry["body"], KINDS.get(entry["kind"])
    state.campaign = state.campaign._replace(
        head={"seq": seq, "hash": entry["hash"]}, latest_at=entry["at"]
    )
    if kind and body is not None:
        use(state, kind.citations(body) if citations is None else citations, by=seq)
        kind.apply(state, entry, body)


def understands(kind: str, body: Json) -> bool:
    return kind in KINDS and KINDS[kind].understands(body)


def explain(kind: str, body: Json) -> EntryExplanation:
    author = body["by"]["name"]
    if kind in KINDS:
        return KINDS[kind].explain(author, body)
    return one_line(f"{author} writes an entry that only a later Rollbook can explain: {kind}")
