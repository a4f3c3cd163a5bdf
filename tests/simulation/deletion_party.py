"""Callers who go on playing while the admin deletes their campaign, and erasers who remove it."""

from functools import partial

from tests.simulation.erasers import finish_erasing, keep_erasing
from tests.simulation.invite_party import InviteParty
from tests.simulation.world import CAMPAIGN, Ask, Process
from tests.support.cast import FROLON, KARLS_SHEET

NEIGHBOUR = f"{CAMPAIGN}-2"
"""Its documents lie next to the deleted campaign's."""
_NEXT_DOOR = f"/v1/campaigns/{NEIGHBOUR}"
_DELETE = f"?confirm={CAMPAIGN}"


class DeletionParty(InviteParty):
    lists = ("entries?", "rolls?", "rolls?actor=Frolon&", "keys?", "invites?", "characters?")

    def lay_the_table(self, send):
        """With a document of each sort, so that each can be missed."""
        process, admin = Process(self._world), self._world.admin
        send("POST", "/v1/campaigns", {"id": NEIGHBOUR, "name": "Rheged"})
        send("POST", "rolls", FROLON)
        send("POST", f"entries/{self._rolls[0]}/void", {"reason": "cocked die"})
        process.send(Ask(admin, "PUT", "characters/karl", KARLS_SHEET)).answer.expect(201)
        send("POST", "invites", self._for_new_keys())
        if self._chance.random() < 0.1:  # A search needs its index only for what lies further back.
            send(
                "POST", "rolls/batch", {"rolls": [{"system": "notation", "expression": "d6"}] * 25}
            )

    def meanwhile(self, evening):
        chance, pace = self._chance, evening.pace
        when = evening.turns * pace * chance.random()
        erase = partial(keep_erasing, self._world, after=when, mortality=chance.choice((0, 0.1)))
        return [
            *[partial(self._delete, when, pace)] * chance.choice((1, 1, 2)),
            *[erase] * chance.randint(1, 2),
            *[partial(self._watch_it_go, when, pace)] * 2,
        ]

    def leave(self):
        process, admin = Process(self._world), self._world.admin
        process.send(Ask(admin, "DELETE", _DELETE))
        finish_erasing(self._world)
        for ask in (
            self.read_campaign(),
            self._chance.choice(self._world.exchanges).ask,
            Ask(admin, "POST", "/v1/campaigns", {"id": CAMPAIGN, "name": "Again"}),
            self.list_campaigns(),
        ):
            process.send(ask)
        return process

    def read_campaign(self):
        return Ask(self._roller(), "GET", "")

    def read_stats(self):
        """It draws on a budget, which is kept beside the campaign."""
        return Ask(self._roller(), "GET", "stats")

    def read_stats_next_door(self):
        return Ask(self._world.admin, "GET", f"{_NEXT_DOOR}/stats")

    def list_campaigns(self):
        return Ask(self._world.admin, "GET", "/v1/campaigns")

    def roll_next_door(self):
        return Ask(self._world.admin, "POST", f"{_NEXT_DOOR}/rolls", FROLON)

    def _delete(self, when, pace):
        """Half the time as one who has just exported it."""
        process, admin = Process(self._world), self._world.admin
        self._world.timeline.sleep(when + pace * self._chance.random() / 2)
        for _ in range(3):
            path = _DELETE
            if self._chance.random() < 0.5:
                answer = process.send(Ask(admin, "GET", "")).answer
                path += f"&last={answer.json['head']['seq']}" if answer.status == 200 else ""
            if process.send(Ask(admin, "DELETE", path)).answer.status in (202, 410):
                return

    def _watch_it_go(self, when, pace):
        self._world.timeline.sleep(when)
        self.watch(1, pace)

    def _send(self, process, ask):
        if ask.path.startswith(_NEXT_DOOR):
            return process.send(ask)
        return super()._send(process, ask)


DELETION_ACTIONS = (
    DeletionParty.roll,
    DeletionParty.batch,
    DeletionParty.void,
    DeletionParty.join,
    DeletionParty.invite,
    DeletionParty.withdraw,
    DeletionParty.retry,
    DeletionParty.replace_token,
    DeletionParty.read_stats,
    DeletionParty.list_campaigns,
    DeletionParty.roll_next_door,
    DeletionParty.read_stats_next_door,
)
