"""Trying a roll without recording it, so that a call which cannot be answered is refused."""

from rollbook.ledger.calls import Answering, as_answered, trait_left_to
from rollbook.ledger.characters import find_character
from rollbook.ledger.filling import filled
from rollbook.ledger.kinds.rolls import as_cited
from rollbook.ledger.plan import plan, visibility_for
from rollbook.ledger.settings import house_rules_for
from rollbook.ledger.state import ADMIN, Key, State
from rollbook.refusals import Invalid
from rollbook.rules.dice import Tray
from rollbook.rules.registry import GAMES
from rollbook.rules.request import RollRequest


def rehearse(state: State, request: RollRequest) -> str:
    """With a GM's rights. Returns the roll's visibility."""
    game = GAMES[request.system]
    *_, last = plan(state, ADMIN, game, request, first_seq=state.campaign.head["seq"] + 1)
    cited = as_cited({each.seq: state.record(each.seq) for each in request.citations()})
    tray = Tray(lambda sides: (sides + 1) // 2, {})  # Any will do: no refusal depends on a die.
    game.resolve(
        filled(state, request), house_rules_for(state.campaign.settings, game), tray, cited
    )
    return visibility_for(state, last.request)


def rehearse_call(state: State, player: Key, request: RollRequest) -> str:
    """If the trait is hers to choose, it is enough that one of them can be rolled."""
    if request.faces:
        raise Invalid.at("/faces", "goes in the answer, not in the call")
    hers = trait_left_to(state, player.id, request)
    traits = find_character(state, hers.character).as_sheet().traits() if hers else []
    refusals = []
    for trait in (None, *traits):
        try:
            return rehearse(state, as_answered(state, player.id, request, Answering(trait=trait)))
        except Invalid as refusal:
            refusals.append(refusal)
    raise refusals[-1]
