"""From a roll request to the body of its entry."""

from collections.abc import Callable, Iterable
from contextlib import suppress
from itertools import chain
from typing import NoReturn, cast

from rollbook.ledger.access import PLAYER_OR_GM, secrecy, visibility_of
from rollbook.ledger.citations import check_usable, read_cited
from rollbook.ledger.kind import Draft, EntryExplanation, EntryKind, FalseEntry
from rollbook.ledger.recorded import (
    RecordedRequest,
    RecordedRoll,
    RollBody,
    as_drawn,
    citations_of,
    drawn_groups,
    game_of,
    nonce_of,
    request_of,
)
from rollbook.ledger.settings import house_rules_for
from rollbook.ledger.state import Key, Record, Role, SeedName, State
from rollbook.proof.chain import Header
from rollbook.proof.stream import Nonce
from rollbook.refusals import Forbidden, Invalid, NeedsLaterVersion, NotARoll
from rollbook.rules.dice import Draw, Tray
from rollbook.rules.game import AnyGame, Cited, CitedRoll, Explanation, Rolled
from rollbook.rules.registry import LINKS
from rollbook.rules.request import Citation, RollRequest, Visibility


class Roll(EntryKind[RollBody]):
    name = "roll"
    body_type = RollBody
    writers = PLAYER_OR_GM
    may_be_sealed = True
    links = tuple(LINKS.values())

    def draft(
        self,
        state: State,
        key: Key,
        game: AnyGame,
        request: RollRequest,
        nonce: Nonce,
        position: int,
        draw_under: Callable[[SeedName], Draw],
    ) -> Draft[RollBody]:
        _check_privileges(state, key, request)
        citations = request.citations()
        records = read_cited(state, key, citations)
        check_usable(state, citations, LINKS)
        cited = as_cited(records)

        hidden = secrecy(_visibility(state, request), reader=key.id)
        seed: SeedName = "hidden" if hidden else "public"
        house_rules = house_rules_for(state.campaign.settings, game)
        tray = Tray(draw_under(seed), request.faces)
        result = dict(game.resolve(request, house_rules, tray, cited))
        if consequence := request.stakes.get(result["outcome"]):
            result["consequence"] = consequence
        body: RollBody = {
            **hidden,
            "request": cast("RecordedRequest", request.normalised()),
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
        return Draft(self, body, citations)

    def understands(self, body: RollBody) -> bool:
        return request_of(body) is not None

    def citations(self, body: RollBody) -> list[Citation]:
        return citations_of(body)

    def redraft(self, state: State, header: Header, body: RollBody, key: Key) -> Draft[RollBody]:
        """From the recorded dice, so that a roll can be resolved while its seed is secret."""
        if not (game := game_of(body)):
            raise NeedsLaterVersion("Its rules are unknown.")
        request = game.request_model.read(body["request"])
        nonce, position = nonce_of(body), body["draw"]["position"]
        return self.draft(state, key, game, request, nonce, position, lambda _: _deal_again(body))

    def optional_fields(self, body: RollBody) -> Iterable[str]:
        game = game_of(body)
        return game.result_shape.__annotations__ if game else ()

    def explain(self, author: str, body: RollBody) -> EntryExplanation:
        roll = RecordedRoll(body, author)
        actor = roll.actor
        told = _by_its_game(actor, body) or _in_outline(roll)
        if entered := [group["group"] for group in body["dice"] if group["source"] == "physical"]:
            told["steps"].append(f"Entered from physical dice: {', '.join(entered)}.")
        if consequence := body["result"].get("consequence"):
            told["steps"].append(f"The stake: {consequence}")
        return {**told, "actor": actor}


ROLL = Roll()


def check_is_roll(record: Record) -> None:
    seq, kind = record.entry["seq"], record.entry["kind"]
    if kind != ROLL.name:
        raise NotARoll(f"Entry {seq} is not a roll: its kind is {kind}.")


def as_cited(records: dict[int, Record]) -> Cited:
    for record in records.values():
        check_is_roll(record)
    return {seq: CitedRoll(it.body["request"], it.body["result"]) for seq, it in records.items()}


def _check_privileges(state: State, key: Key, request: RollRequest) -> None:
    if key.role == Role.GM:
        return
    if fields := request.referee_fields():
        raise Forbidden(f"Only a gm may set {', '.join(fields)}.")
    if request.faces and not state.campaign.settings["players_enter_faces"]:
        raise Forbidden("Only a gm may enter faces, unless players_enter_faces is turned on.")


def _visibility(state: State, request: RollRequest) -> str:
    if request.visibility:
        return request.visibility
    answered = request.answers()
    return Visibility.PUBLIC if answered is None else visibility_of(state.record(answered))


def _deal_again(body: RollBody) -> Draw:
    faces = chain.from_iterable(map(as_drawn, drawn_groups(body)))
    return lambda sides: next(faces, None) or _run_out()


def _run_out() -> NoReturn:
    raise FalseEntry("it records fewer dice than its request calls for")


def _by_its_game(actor: str, body: RollBody) -> Explanation | None:
    if (game := game_of(body)) and (request := request_of(body)):
        with suppress(Invalid):  # A later version's house rule.
            house_rules = game.house_rules_model.read(body["rules"]["house_rules"])
            faces = {group["group"]: group["faces"] for group in body["dice"]}
            return game.explain(Rolled(actor, request, house_rules, faces, body["result"]))
    return None


def _in_outline(roll: RecordedRoll) -> Explanation:
    return {
        "summary": f"{roll.actor} rolls {roll.system}: {roll.outcome.replace('_', ' ')}.",
        "steps": ["Only a later version of Rollbook can show the working."],
        "marks": {group["group"]: [[] for _ in group["faces"]] for group in roll.body["dice"]},
    }
