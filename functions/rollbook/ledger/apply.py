"""What an entry changes."""

from collections.abc import Sequence

from rollbook.inputs.model import Json
from rollbook.ledger.keys import find_key
from rollbook.ledger.recorded import RecordedRoll
from rollbook.ledger.state import Key, Kind, Link, Settings, State
from rollbook.proof.chain import Entry
from rollbook.rules.request import Citation


def apply(state: State, entry: Entry, citations: Sequence[Citation] = ()) -> None:
    """Bring `state` up to `entry`, which has been checked against it. A roll brings `citations`."""
    seq, at, body = entry["seq"], entry["at"], entry["body"]
    state.campaign = state.campaign._replace(head={"seq": seq, "hash": entry["hash"]}, latest_at=at)
    for citation in citations:
        _link(state, citation.seq, citation.link, seq)
    if body is None:
        return
    match entry["kind"]:
        case Kind.CAMPAIGN_OPENED:
            state.campaign = state.campaign._replace(
                opened_at=at, settings=_settings(body), commitments=body["commitments"]
            )
        case Kind.SETTINGS_CHANGED:
            state.campaign = state.campaign._replace(settings=_settings(body))
        case Kind.SEED_REVEALED if not entry["sealed"]:
            state.campaign = state.campaign._replace(commitments=body["commitments"])
        case Kind.KEY_ISSUED:
            state.put_key(Key(body["id"], body["name"], body["role"], issued_at=at))
        case Kind.KEY_REVOKED:
            state.put_key(find_key(state, body["id"])._replace(revoked_at=at))
        case Kind.ENTRY_UNSEALED:
            _link(state, body["seq"], "unsealed_by", seq)
        case Kind.ROLL_VOIDED:
            _link(state, body["seq"], "voided_by", seq)
            _free_attack(state, body["seq"], openly=not entry["sealed"])


def _settings(body: Json) -> Settings:
    return Settings(
        name=body["name"],
        house_rules=body["house_rules"],
        players_enter_faces=body["players_enter_faces"],
    )


def _link(state: State, seq: int, link: Link, by: int) -> None:
    state.put_links(seq, {**state.record(seq).links, link: by})


def _free_attack(state: State, voided: int, *, openly: bool) -> None:
    """Voiding a counterattack lets the attack be answered again."""
    body = state.record(voided).entry["body"]
    if body is None or "counter_to" not in body["result"]:
        return
    # In parts, the attacker part holds the claim. A sealed exchange cannot give it up on the part's
    # behalf, since those who see only the part could not tell why the attack was free again.
    parts = RecordedRoll(body).request().citations() if openly else []
    attack = body["result"]["counter_to"]
    links = state.record(attack).links.copy()
    if links.pop("countered_by", None) in (voided, *(part.seq for part in parts)):
        state.put_links(attack, links)
