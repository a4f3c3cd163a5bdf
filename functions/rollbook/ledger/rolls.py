"""From a roll request to the body of its entry."""

from collections.abc import Callable
from functools import lru_cache

from rollbook.inputs.model import Input
from rollbook.ledger.access import may_read, secrecy, visibility_of
from rollbook.ledger.state import Draft, Key, Kind, Record, Role, SeedName, State, find_record
from rollbook.proof.stream import Nonce
from rollbook.refusals import Conflict, Forbidden
from rollbook.rules.dice import Draw, Tray
from rollbook.rules.game import AnyGame, Cited, CitedRoll
from rollbook.rules.request import Citation, RollRequest, Visibility


def draft_roll(
    state: State,
    key: Key,
    game: AnyGame,
    request: RollRequest,
    nonce: Nonce,
    position: int,
    draw_under: Callable[[SeedName], Draw],
) -> Draft:
    _check_privileges(state, key, request)
    records = citable_records(state, key, request)
    _check_unspent(state, request.citations())
    cited = as_cited(records)

    hidden = secrecy(_visibility(state, request), reader=key.id)
    seed: SeedName = "hidden" if hidden else "public"
    house_rules = house_rules_for(state, game)
    tray = Tray(draw_under(seed), request.faces)
    result = dict(game.resolve(request, house_rules, tray, cited))
    if consequence := request.stakes.get(result["outcome"]):
        result["consequence"] = consequence
    body = {
        "request": request.normalised(),
        "rules": {"version": game.version, "house_rules": house_rules.model_dump(mode="json")},
        "draw": {
            "commitment": state.campaign.commitments[seed],
            "nonce": nonce.value,
            "nonce_by": nonce.by,
            "position": position,
        },
        "dice": tray.close(),
        "result": result,
    }
    return Draft(Kind.ROLL, hidden | body)


def house_rules_for(state: State, game: AnyGame) -> Input:
    chosen = state.campaign.settings["house_rules"].get(game.system, {})
    return _read_house_rules(game, tuple(chosen.items()))


@lru_cache(maxsize=256)
def _read_house_rules(game: AnyGame, chosen: tuple[tuple[str, str], ...]) -> Input:
    house_rules: Input = game.house_rules_model.read(dict(chosen))
    return house_rules


def citable_records(state: State, key: Key, request: RollRequest) -> dict[int, Record]:
    records = {each.seq: find_record(state, each.seq) for each in request.citations()}
    # First and for all of them, so that no other refusal can tell what a sealed body holds.
    if not all(may_read(key, record) for record in records.values()):
        raise Forbidden("This key may not cite an entry that it may not read.", code="sealed")
    return records


def as_cited(records: dict[int, Record]) -> Cited:
    return {seq: _as_roll(record) for seq, record in records.items()}


def _as_roll(record: Record) -> CitedRoll:
    if record.entry["kind"] != Kind.ROLL:
        raise not_a_roll(record)
    return CitedRoll(record.body["request"], record.body["result"])


def not_a_roll(record: Record) -> Conflict:
    seq, kind = record.entry["seq"], record.entry["kind"]
    return Conflict(f"Entry {seq} is not a roll: its kind is {kind}.", code="not_a_roll")


def _check_privileges(state: State, key: Key, request: RollRequest) -> None:
    if key.role == Role.GM:
        return
    if fields := request.referee_fields():
        raise Forbidden(f"Only a gm may set {', '.join(fields)}.")
    if request.faces and not state.campaign.settings["players_enter_faces"]:
        raise Forbidden("Only a gm may enter faces, unless players_enter_faces is turned on.")


def _check_unspent(state: State, citations: list[Citation]) -> None:
    for place, citation in enumerate(citations):
        seq, links = citation.seq, state.record(citation.seq).links
        if "voided_by" in links:
            raise Conflict(f"Entry {seq} has been voided.", code="voided")
        # Says nothing of the entry that used it, which may be sealed.
        if citation.link in links or any(each.seq == seq for each in citations[:place]):
            used = citation.link.removesuffix("_by")
            raise Conflict(f"Entry {seq} has been {used} already.", code=f"already_{used}")


def _visibility(state: State, request: RollRequest) -> str:
    if request.visibility:
        return request.visibility
    answered = request.answers()
    return Visibility.PUBLIC if answered is None else visibility_of(state.record(answered))
