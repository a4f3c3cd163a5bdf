"""A finished run, laid out for checking."""

from functools import cached_property
from itertools import takewhile

from tests.simulation.invite_model import moments_of
from tests.simulation.model import states_of
from tests.simulation.objections import objections
from tests.simulation.world import CAMPAIGN


class History:
    def __init__(self, world, readings, rolls_a_minute, export):
        self.world = world
        self.readings = readings
        self.rolls_a_minute = rolls_a_minute
        self.exchanges = list(world.exchanges)
        self.export = export
        """Takes a key's, which a broken log may not allow."""
        self.commits = [each for each in world.table.landed if _is_ours(each)]
        self.log = [entry for commit in self.commits for entry in commit.entries]
        """As the store was sent it."""
        self.states = states_of(self.log)
        self.writes = [each for each in self.exchanges if each.ask.method != "GET"]
        self._token_from = {
            token: commit.entries[-1]["seq"]
            for each in self.writes
            if (token := _token_in(each))
            for commit in (self.first_use(each.ask) or each).written[:1]
        }

    @cached_property
    def moments(self):
        """The campaign with its invites, which also change between one entry and the next."""
        return moments_of(self)

    @property
    def tokens(self):
        return list(self._token_from)

    def objections(self, ask, state):
        return objections(state, ask, self._token_from.get(ask.seat.token))

    def state_before(self, commit):
        if commit.entries:
            return self.states[commit.entries[0]["seq"] - 1]
        earlier = takewhile(lambda each: each is not commit, self.world.table.landed)
        return self.states[sum(len(each.entries) for each in earlier if _is_ours(each))]

    def states_during(self, exchange):
        """Those that it may have seen: from the last in full sight, to the last to land."""
        first = last = len(self.log)
        for commit in reversed(self.commits):
            before = commit.entries[0]["seq"] - 1
            first = before if commit.visible_at >= exchange.asked_at else first
            last = before if commit.landed_at > exchange.answered_at else last
        return self.states[first : last + 1]

    def moment_before(self, commit):
        return list(takewhile(lambda each: each.commit is not commit, self.moments))[-1]

    def moments_during(self, exchange):
        """As `states_during`."""
        landed = [it for it in self.moments if it.commit.landed_at <= exchange.answered_at]
        in_sight = list(takewhile(lambda it: it.commit.visible_at < exchange.asked_at, landed))
        return landed[max(len(in_sight) - 1, 0) :]

    def first_use(self, ask):
        """The exchange that spent this one's Idempotency-Key, if any did."""
        return next(iter(self.uses(ask)), None)

    def uses(self, ask):
        return [
            each
            for each in self.writes
            if ask.key and each.spent and (each.ask.seat.id, each.ask.key) == (ask.seat.id, ask.key)
        ]


def in_campaign(exchanges):
    return [each for each in exchanges if not each.ask.path.startswith("/")]


def _token_in(exchange):
    if exchange.answer.status >= 300:
        return None
    answer = exchange.answer.json
    return (answer["key"] if exchange.ask.path == "/v1/campaigns" else answer).get("token")


def _is_ours(commit):
    return commit.entries and commit.entries[0]["campaign"] == CAMPAIGN
