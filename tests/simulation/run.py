"""One seed's run: a calm start, a stormy evening, a calm end, and then the checks."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from itertools import chain
from typing import NamedTuple
from unittest.mock import patch

from rollbook.service import rate_limit
from tests.simulation.deletion_invariants import DELETION_INVARIANTS
from tests.simulation.deletion_party import DELETION_ACTIONS, DeletionParty
from tests.simulation.history import History
from tests.simulation.invariants import (
    INVARIANTS,
    a_players_export_verifies,
    the_export_is_the_log_and_verifies,
)
from tests.simulation.invite_invariants import INVITE_INVARIANTS
from tests.simulation.invite_party import INVITE_THEMES, InviteParty
from tests.simulation.party import ACTIONS, Party
from tests.simulation.sheet_invariants import SHEET_INVARIANTS
from tests.simulation.sheet_party import THEMES, SheetParty
from tests.simulation.table import Weather
from tests.simulation.world import World


class Broken(AssertionError):
    def __init__(self, seed, story, invariant):
        super().__init__(f"seed {seed} of {story.name} breaks {invariant.__name__}")
        self.invariant = invariant


class Evening(NamedTuple):
    party: type[Party]
    actions: list
    weather: Weather
    players: int
    readers: int
    turns: int
    pace: float
    """The longest that a caller waits between turns."""
    rolls_a_minute: int


class Story(NamedTuple):
    """One sort of evening."""

    name: str
    cast: Callable
    """Picks a party and its actions, by the chance that it is given."""
    invariants: tuple


def _players(chance):
    if chance.random() < 0.5:
        return Party, [Party.roll, *chance.sample(ACTIONS, chance.randint(1, 4))]
    themes = chance.sample(THEMES, chance.randint(1, 2))
    return SheetParty, [*chain(*themes), chance.choice(ACTIONS)]


def _guests(chance):
    return InviteParty, [*chain(*chance.sample(INVITE_THEMES, chance.randint(1, 2)))]


def _last_players(chance):
    return DeletionParty, chance.sample(DELETION_ACTIONS, chance.randint(2, 4))


_ALWAYS = INVARIANTS + SHEET_INVARIANTS + INVITE_INVARIANTS
PLAY = Story(
    "play", _players, (*_ALWAYS, the_export_is_the_log_and_verifies, a_players_export_verifies)
)
INVITES = Story("invites", _guests, (*_ALWAYS, a_players_export_verifies))
DELETION = Story("deletion", _last_players, DELETION_INVARIANTS + _ALWAYS)


def simulate(seed, story=PLAY, *, weaken=list, invariants=None, **fixed):
    """Returns the `History`, or raises `Broken`. The seed picks the `Evening`, unless `fixed`."""
    world = World(seed, weaken)
    evening = _some_evening(world.chance, story)._replace(**fixed)
    party = evening.party(world)
    world.timeline.run(party.sit_down)

    world.table.weather = evening.weather
    play = partial(party.play, evening.actions, evening.turns, evening.pace)
    watch = partial(party.watch, 2, 2 * evening.pace)
    with patch.object(rate_limit, "ROLLS_A_MINUTE", evening.rolls_a_minute):
        callers = [play] * evening.players + [watch] * evening.readers
        world.timeline.run(*callers, *party.meanwhile(evening))

    world.table.weather = Weather()
    # Nobody waited for a commit whose answer was lost, so some of it may still be out of sight.
    world.timeline.run(partial(world.timeline.sleep, evening.weather.lag))
    [closing] = world.timeline.run(party.leave)

    def export(key_id=None):
        return world.timeline.run(replace(world.admin, app=closing.app, acting_as=key_id).export)[0]

    history = History(world, party.readings, evening.rolls_a_minute, export)
    for invariant in invariants or story.invariants:
        try:
            invariant(history)
        except AssertionError as error:
            raise Broken(seed, story, invariant) from error
    return history


def _some_evening(chance, story):
    """A few actions and a few faults, which finds more than all of them at once."""

    def maybe(most):
        return chance.choice((0, most * chance.random()))

    party, actions = story.cast(chance)
    return Evening(
        party=party,
        actions=actions,
        weather=Weather(
            throttled=maybe(0.2),
            stalled=maybe(0.5),
            hung=maybe(0.1) * chance.random(),
            aborted=maybe(0.3),
            answer_lost=maybe(0.5),
            lands_late=maybe(0.5),
            read_in_pieces=maybe(1),
            latency=chance.choice((0.005, 0.02, 0.1)),
            lag=chance.choice((0, 0.01, 0.05, 0.2)),
        ),
        players=chance.randint(2, 4),
        readers=chance.randint(0, 1),
        turns=chance.randint(2, 4),
        pace=chance.choice((0.02, 0.1, 0.5)),
        rolls_a_minute=chance.choice((3, 300, 300)),  # A short run can reach the low one.
    )
