"""A finished run, laid out for checking."""

from itertools import takewhile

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
            answer["token"]: each.written[0].entries[-1]["seq"]
            for each in self.writes
            if each.answer.status == 201 and each.written
            for answer in [each.answer.json.get("key", each.answer.json)]
            if "token" in answer
        }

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

    def first_use(self, ask):
        """The exchange that spent this one's Idempotency-Key, if any did."""
        return next(iter(self.uses(ask)), None)

    def uses(self, ask):
        return [
            each
            for each in self.writes
            if ask.key and each.spent and (each.ask.seat.id, each.ask.key) == (ask.seat.id, ask.key)
        ]


def _is_ours(commit):
    return commit.entries and commit.entries[0]["campaign"] == CAMPAIGN
