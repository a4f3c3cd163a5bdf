"""The invites after each commit, by what was asked. From the contract: no Rollbook code."""

from typing import NamedTuple

from tests.simulation.model import State
from tests.simulation.table import Commit, kind_of

HOUR = 3600
_TICK = 0.001
"""The service's times are in whole milliseconds."""


class Invite(NamedTuple):
    role: str
    name: str | None
    key: str | None
    uses: int
    made_by: str
    maker_token_from: int | None
    key_token_from: int | None
    expires: tuple[float, float]
    """At the earliest and at the latest, since it was made at some time during a request."""
    used: int = 0
    withdrawn: bool = False

    def lapses(self, state):
        """Each reason, but for its age, why it seats nobody."""
        withdrawn = (
            self.withdrawn
            or not state.revoked.isdisjoint((self.made_by, self.key))
            or state.token_from.get(self.made_by) != self.maker_token_from
            or state.token_from.get(self.key) != self.key_token_from
        )
        reasons = {"invite_spent": self.used >= self.uses, "invite_withdrawn": withdrawn}
        return {reason for reason, holds in reasons.items() if holds}

    def had_expired(self, exchange):
        """When it was asked, by the clock of the process that answered."""
        return exchange.asked_at + exchange.skew > self.expires[1] + _TICK

    def may_have_expired(self, exchange):
        """By the time that it was answered."""
        return exchange.answered_at + exchange.skew > self.expires[0] - _TICK


class Moment(NamedTuple):
    """Just after a commit."""

    commit: Commit
    state: State
    invites: dict


def moments_of(history):
    senders = {id(commit): each for each in history.writes for commit in each.landed}
    ours = {id(commit) for commit in history.commits}
    moments, state, invites = [], history.states[0], {}
    for commit in history.world.table.landed:
        if exchange := senders.get(id(commit)):
            invites = invites | _changed(invites, state, exchange, commit)
            if id(commit) in ours:
                state = history.states[state.seq + len(commit.entries)]
            moments.append(Moment(commit, state, invites))
    return moments


def invite_id(code):
    return code.split(".")[3]


def id_made_by(commit):
    """Its answer may have been lost, so this much is taken from what was stored."""
    [address] = [put.address for put in commit.puts if kind_of(put.address) == "invite"]
    return address.sort.removeprefix("invite#")


def losses(state, entry):
    """Each reason why the token that came with this entry no longer works."""
    key_id = entry["body"]["id"]
    reasons = {
        "key_revoked": key_id in state.revoked,
        "token_replaced": state.token_from.get(key_id, 0) > entry["seq"],
    }
    return {reason for reason, holds in reasons.items() if holds}


def _changed(invites, state, exchange, commit):
    match exchange.ask.method, *exchange.ask.path.split("/"):
        case "POST", "invites":
            return {id_made_by(commit): _made(state, exchange)}
        case "DELETE", "invites", withdrawn:
            return {withdrawn: invites[withdrawn]._replace(withdrawn=True)}
        case "POST", "join":
            used = invite_id(exchange.ask.body["code"])
            return {used: invites[used]._replace(used=invites[used].used + 1)}
    return {}


def _made(state, exchange):
    asked, maker = exchange.ask.body, exchange.ask.seat.id
    seat = state.body(state.token_from[asked["key"]]) if "key" in asked else asked
    ahead = exchange.skew + asked.get("hours", 72) * HOUR
    return Invite(
        role=seat["role"],
        name=seat.get("name"),
        key=asked.get("key"),
        uses=asked.get("uses", 1),
        made_by=maker,
        maker_token_from=state.token_from.get(maker),
        key_token_from=state.token_from.get(asked.get("key")),
        expires=(exchange.asked_at + ahead, exchange.answered_at + ahead),
    )
