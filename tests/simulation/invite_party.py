"""Callers who also make invites, and more guests than there are seats."""

from dataclasses import replace

from tests.simulation.invite_model import HOUR, invite_id
from tests.simulation.party import Party
from tests.simulation.world import CAMPAIGN, Ask, Process
from tests.support.api import Seat

_GUEST = Seat(None, None, CAMPAIGN)


class InviteParty(Party):
    lists = ("invites?", "invites?", "keys?")
    seats = (1, 2, 3)
    chance_of_expiry = 0.25
    """That the first invites run out during the evening."""

    def __init__(self, world):
        super().__init__(world)
        self._codes, self._codes_back = [], []
        self._retriable = []
        self._tokens = {}
        """The seat of every token that was ever given."""

    def lay_the_table(self, send):
        process, expiring = Process(self._world), self._chance.random() < self.chance_of_expiry
        for asked in (self._for_a_key(), self._for_new_keys()):
            asked |= {"hours": 1} if expiring else {}
            self._send(process, Ask(self._gm(), "POST", "invites", asked)).answer.expect(201)
        if expiring:
            self._world.timeline.sleep(HOUR - 2 * self._chance.random())

    def leave(self):
        """Everyone tries the token that they hold, and whoever heard nothing asks again."""
        process = Process(self._world)
        heard = [each.ask for each in self._world.exchanges if each.answer.status != 503]
        for ask in self._retriable:
            if ask not in heard:
                self._send(process, ask)
        for seat in self._tokens.values():
            process.send(Ask(seat, "GET", ""))
        self._read(process, self._world.admin, "invites?", limit=50)
        return process

    def invite(self):
        return Ask(self._gm(), "POST", "invites", self._for_new_keys())

    def invite_back(self):
        return Ask(self._gm(), "POST", "invites", self._for_a_key())

    def withdraw(self):
        return Ask(self._gm(), "DELETE", f"invites/{invite_id(self._recent(self._codes))}")

    def join(self):
        name = {"name": next(self._names)} if self._chance.random() < 0.95 else {}
        return Ask(_GUEST, "POST", "join", {"code": self._recent(self._codes), **name})

    def come_back(self):
        return Ask(_GUEST, "POST", "join", {"code": self._recent(self._codes_back)})

    def retry(self):
        """Long after the first try, which may well have been answered."""
        return self._recent(self._retriable, 3) if self._retriable else self.join()

    def revoke_the_gm(self):
        return Ask(self._world.admin, "DELETE", f"keys/{self._gms[-1]}")

    def replace_the_gms_token(self):
        return Ask(self._gm(), "POST", f"keys/{self._gms[-1]}/token")

    def _for_new_keys(self):
        role = self._chance.choice(("player", "player", "player", "gm"))
        name = {"name": "Cai"} if self._chance.random() < 0.3 else {}
        return {"role": role, "uses": self._chance.choice(self.seats), **name}

    def _for_a_key(self):
        return {"key": self._chance.choice((self._gms[-1], self._players[-1]))}

    def _reader(self):
        return self._gm() if self._chance.random() < 0.8 else self._roller()

    def _keyed(self, ask):
        if ask.key:
            return ask
        ask = super()._keyed(ask)
        if ask.key and ask.path in ("invites", "join"):
            ask = replace(ask, key=self._chance.randbytes(16).hex())  # A join's is a secret.
            self._retriable.append(ask)
        return ask

    def _insist(self, process, ask, pace):
        if ask.key or ask.path != "join":
            super()._insist(process, ask, pace)
        elif self._send(process, ask).answer.status == 503:
            self._send(process, ask)  # With no key, this may cost a second seat.

    def _something_else(self, ask):
        if ask.path != "join":
            return super()._something_else(ask)
        return replace(ask, body=ask.body | {"name": "Somebody else"})

    def _send(self, process, ask):
        if ask.path not in ("invites", "join"):
            return super()._send(process, ask)
        done = process.send(ask)
        if done.answer.status < 300:  # A replay gives the code or the token too.
            self._learn(done.answer.json, ask.body)
        return done

    def _learn(self, item, request):
        if "code" in item:
            codes = self._codes_back if item["key"] else self._codes
            if item["code"] not in codes:
                codes.append(item["code"])
            return
        super()._learn(item, request)
        if "token" in item:
            self._tokens[item["token"]] = self._seats[item["id"]]


INVITE_THEMES = (
    (InviteParty.join, InviteParty.join, InviteParty.roll),
    (InviteParty.join, InviteParty.invite, InviteParty.retry),
    (InviteParty.join, InviteParty.join, InviteParty.withdraw),
    (InviteParty.join, InviteParty.invite, InviteParty.revoke_the_gm),
    (InviteParty.join, InviteParty.invite, InviteParty.replace_the_gms_token),
    (InviteParty.join, InviteParty.retry, InviteParty.revoke_key, InviteParty.replace_token),
    (InviteParty.come_back, InviteParty.invite_back, InviteParty.retry),
    (InviteParty.come_back, InviteParty.join, InviteParty.retry, InviteParty.revoke_key),
)
