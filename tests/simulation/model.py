"""The campaign after each entry. From the contract: no Rollbook code."""

import copy
from dataclasses import dataclass, field
from typing import NamedTuple

SIDES = ("attacker", "defender")


class Character(NamedTuple):
    """As a GM is shown it."""

    id: str
    name: str
    player: str | None
    secret: bool
    can_defend: bool
    sheet: int
    values: dict
    defends_with: str | None
    retired_at: str | None = None


@dataclass
class State:
    log: list
    """All of it, of which this state has seen as far as `seq`."""
    seq: int = 0
    settings: dict = field(default_factory=dict)
    commitments: dict = field(default_factory=dict)
    roles: dict = field(default_factory=lambda: {"admin": "gm"})
    revoked: set = field(default_factory=set)
    token_from: dict = field(default_factory=dict)
    """By key, the `seq` that gave it the token that it has now."""
    links: dict = field(default_factory=dict)
    """From `(seq, name of the link)` to the `seq` that made it."""
    characters: dict = field(default_factory=dict)
    """Retired ones too."""
    open_calls: set = field(default_factory=set)
    deleted: bool = False

    def after(self, entry):
        state = State(self.log, *(copy.copy(value) for value in list(vars(self).values())[1:]))
        state.seq = entry["seq"]
        state._keep_records(entry, entry["body"])
        state._link(entry["kind"], entry["body"])
        return state

    @property
    def players_roll(self):
        return self.settings.get("players_roll", "anything")

    @property
    def in_play(self):
        return {name: each for name, each in self.characters.items() if not each.retired_at}

    def is_gm(self, key_id):
        return self.roles.get(key_id) == "gm"

    def body(self, seq):
        return self.log[seq - 1]["body"]

    def may_read(self, key_id, seq):
        return (
            not self.log[seq - 1]["sealed"]
            or (seq, "unsealed_by") in self.links
            or self.is_gm(key_id)
            or key_id in (self.body(seq).get("reader"), self.body(seq).get("shared_with"))
        )

    def shown(self, character_id, key_id):
        """A character as that key is shown it; `None` if there never was one."""
        character = self.characters.get(character_id)
        if character and character.secret and not self.is_gm(key_id):
            character = character._replace(values=None, defends_with=None)
        return character and character._asdict()

    def _keep_records(self, entry, body):
        self.commitments = body.get("commitments", self.commitments)
        match entry["kind"]:
            case "campaign_opened" | "settings_changed":
                self.settings = body
            case "key_issued" | "token_replaced":
                self.roles[body["id"]] = body["role"]
                self.token_from[body["id"]] = self.seq
            case "key_revoked":
                self.revoked.add(body["id"])
            case "character_set":
                self.characters[body["id"]] = self._character(body)
            case "character_retired":
                retired = self.characters[body["id"]]._replace(retired_at=entry["at"])
                self.characters[body["id"]] = retired
            case "roll_called":
                self.open_calls.add(self.seq)
            case "campaign_deleted":
                self.deleted = True

    def _link(self, kind, body):
        match kind:
            case "roll" if "exchange" not in body["request"]:  # A secret side claims nothing.
                self.links |= dict.fromkeys(claims(body["request"]), self.seq)
                if call := body["request"].get("call"):
                    self._close(call, "answered_by")
            case "call_cancelled":
                self._close(body["seq"], "cancelled_by")
            case "entry_unsealed":
                self.links[body["seq"], "unsealed_by"] = self.seq
            case "roll_voided":
                self.links[body["seq"], "voided_by"] = self.seq
                countered = self.body(body["seq"])["request"].get("counter_to"), "countered_by"
                if self.links.get(countered) == body["seq"]:
                    del self.links[countered]

    def _close(self, call, link):
        self.links[call, link] = self.seq
        self.open_calls.discard(call)

    def _character(self, body):
        secret = body.get("secret", False)
        seq = self.seq - 1 if secret else self.seq
        values, defence = self.body(seq)["values"], self.body(seq).get("defends_with")
        player = body.get("player")
        return Character(
            body["id"], body["name"], player, secret, bool(defence), seq, values, defence
        )


def states_of(log):
    """By `seq`, from 0."""
    states = [State(log)]
    for entry in log:
        states.append(states[-1].after(entry))
    return states


def claims(request):
    if "counter_to" in request:
        yield request["counter_to"], "countered_by"
    for side in SIDES:
        if "rolled" in request.get(side, {}):
            yield request[side]["rolled"], "cited_by"
