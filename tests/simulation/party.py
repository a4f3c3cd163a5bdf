"""What the callers do. They share what they learn, so that they reach for the same things."""

import itertools
from dataclasses import replace
from typing import NamedTuple

from tests.simulation.world import CAMPAIGN, Ask, Process
from tests.support.cast import DEFENDED, DRAGON, FROLON, KARL, counter, exchange, part

_VISIBILITIES = ("public", "public", "private", "blind")
_ACTORS = ("Frolon", "Bryn")


class Reading(NamedTuple):
    """A list, followed from page to page."""

    path: str
    pages: list


class Party:
    lists = (
        "entries?",
        "entries?after=4&",
        "rolls?",
        "rolls?order=asc&",
        "rolls?actor=Frolon&",
        "rolls?actor=Frolon&order=asc&",
        "keys?",
    )

    def __init__(self, world):
        self.readings = []
        self._world, self._chance = world, world.chance
        self._names = (f"try-{number}" for number in itertools.count())
        self._seats = {}
        self._players, self._gms = [], []
        self._rolls, self._sealed, self._attacks = [], [], []
        self._parts = {"attacker": [], "defender": []}

    def sit_down(self):
        process = Process(self._world)

        def send(method, path, body):
            done = self._send(process, Ask(self._world.admin, method, path, body))
            assert done.answer.status < 300, done

        opening = {"id": CAMPAIGN, "name": "Hen Ogledd", "players_enter_faces": True}
        send("POST", "/v1/campaigns", opening)
        for _ in range(2):
            send("POST", "keys", {"name": "Ana", "role": "player"})
        self.lay_the_table(send)

    def lay_the_table(self, send):
        """With things to compete for."""
        for request in (DEFENDED, part("attacker", KARL), part("defender", DRAGON)):
            send("POST", "rolls", request)
        send("POST", "rolls", FROLON | {"visibility": "blind"})

    def leave(self):
        process = Process(self._world)
        # Revealing the seeds lets every die be checked.
        process.send(Ask(self._world.admin, "POST", "seeds/rotate"))
        return process

    def meanwhile(self, evening):
        """Tasks that run beside the callers and the readers."""
        return []

    def play(self, actions, turns, pace):
        """One caller's evening."""
        process = Process(self._world)
        for _ in range(turns):
            self._world.timeline.sleep(pace * self._chance.random())
            self._insist(process, self._keyed(self._chance.choice(actions)(self)), pace)

    def watch(self, turns, pace):
        """One reader's."""
        process = Process(self._world)
        for _ in range(turns):
            self._world.timeline.sleep(pace * self._chance.random())
            limit = self._chance.choice((1, 3, 5, 50))
            self._read(process, self._reader(), self._chance.choice(self.lists), limit)

    def roll(self):
        return self._rolling(self._some_roll())

    def enter_faces(self):
        return self._rolling(DEFENDED)

    def batch(self):
        size = 25 if self._chance.random() < 0.03 else self._chance.randint(1, 3)
        rolls = [self._some_roll() for _ in range(size)]
        return Ask(self._roller(), "POST", "rolls/batch", {"rolls": rolls})

    def roll_part(self):
        role, sheet = self._chance.choice((("attacker", KARL), ("defender", DRAGON)))
        return self._rolling(part(role, sheet, visibility=self._chance.choice(_VISIBILITIES)))

    def join_parts(self):
        attacker, defender = ({"seq": self._recent(seqs)} for seqs in self._parts.values())
        return self._rolling(exchange(attacker, self._chance.choice((defender, DRAGON))))

    def counterattack(self):
        visibility = self._chance.choice(_VISIBILITIES)
        return self._rolling(counter(self._recent(self._attacks), visibility=visibility))

    def void(self):
        path = f"entries/{self._recent(self._rolls, 4)}/void"
        return Ask(self._gm(), "POST", path, {"reason": "cocked die"})

    def unseal(self):
        path = f"entries/{self._recent(self._sealed)}/unseal"
        return Ask(self._gm(), "POST", path, {"confirm": True})

    def rotate(self):
        return Ask(self._gm(), "POST", "seeds/rotate")

    def reveal(self):
        return Ask(self._roller(), "POST", "seeds/reveal")

    def change_settings(self):
        doubles = self._chance.choice(("pairs", "once_per_face"))
        change = {
            "house_rules": {"three-rule": {"doubles": doubles}},
            "players_enter_faces": self._chance.random() < 0.5,
        }
        return Ask(self._gm(), "PATCH", "", change)

    def issue_key(self):
        role = self._chance.choice(("player", "player", "gm"))
        return Ask(self._gm(), "POST", "keys", {"name": "Bo", "role": role})

    def revoke_key(self):
        return Ask(self._gm(), "DELETE", f"keys/{self._anyone()}")

    def replace_token(self):
        return Ask(self._gm(), "POST", f"keys/{self._anyone()}/token")

    def open_campaign(self):
        return Ask(self._world.admin, "POST", "/v1/campaigns", {"id": "rheged", "name": "Rheged"})

    def _read(self, process, seat, path, limit):
        reading = Reading(path, [])
        self.readings.append(reading)
        first = following = f"{path}limit={limit}"
        while following:
            page = self._send(process, Ask(seat, "GET", following))
            if page.answer.status == 200:
                reading.pages.append(page)
                cursor = page.answer.json["next"]
                following = cursor and f"{first}&cursor={cursor}"
            elif page.answer.status != 503:
                return

    def _insist(self, process, ask, pace):
        """As clients do: send it twice when impatient, and again after a 503 or for no reason."""
        if ask.key and self._chance.random() < 0.35:
            # Now and then the key is used for something else, by mistake.
            mistaken = self._chance.random() < 0.1
            other = self._something_else(ask)
            duplicate = other if mistaken else ask
            delay = self._chance.choice((0, 0.2, 1)) * pace * self._chance.random()
            self._world.timeline.start(
                lambda: self._send(Process(self._world), duplicate), after=delay
            )
        status = self._send(process, ask).answer.status
        if ask.key and (status == 503 or self._chance.random() < 0.1):
            self._send(process, ask)

    def _something_else(self, ask):
        return replace(ask, method="POST", path="rolls", body=self._some_roll())

    def _send(self, process, ask):
        done = process.send(ask)
        if done.answer.status == 201 or (done.answer.status == 200 and _is_to_a_sheet(ask)):
            answer = done.answer.json
            if ask.path != "/v1/campaigns":
                for item in answer.get("items", [answer]):
                    self._learn(item, ask.body)
            elif ask.body["id"] == CAMPAIGN:
                self._learn(answer["key"], ask.body)
        return done

    def _learn(self, item, request):
        if "token" in item:
            if item["id"] not in self._seats:
                (self._gms if item["role"] == "gm" else self._players).append(item["id"])
            self._seats[item["id"]] = replace(self._world.admin, token=item["token"], id=item["id"])
            return
        if item["sealed"]:
            self._sealed.append(item["seq"])
        if item["kind"] == "roll":
            self._rolls.append(item["seq"])
            if request == DEFENDED:
                self._attacks.append(item["seq"])
            if "part" in request:
                self._parts[request["part"]].append(item["seq"])

    def _keyed(self, ask):
        takes_key = _is_to_a_sheet(ask) or (ask.method == "POST" and not ask.path.startswith("/"))
        likelihood = 0.95 if ask.path.endswith("/answer") else 0.7
        keyed = takes_key and self._chance.random() < likelihood
        return replace(ask, key=next(self._names)) if keyed else ask

    def _some_roll(self):
        choose = self._chance.choice
        label = next(self._names)
        return FROLON | {
            "actor": choose(_ACTORS),
            "visibility": choose(_VISIBILITIES),
            "label": label,
        }

    def _rolling(self, request):
        return Ask(self._roller(), "POST", "rolls", request)

    def _recent(self, seqs, among=2):
        return self._chance.choice(seqs[-among:])

    def _anyone(self):
        return self._chance.choice(self._players[-2:] + self._gms[-1:])

    def _roller(self):
        return self._seat(self._anyone())

    def _reader(self):
        return self._roller()

    def _gm(self):
        return self._chance.choice((self._world.admin, self._seat(self._gms[-1])))

    def _seat(self, key_id):
        if self._chance.random() < 0.2:
            return replace(self._world.admin, id=key_id, acting_as=key_id)
        return self._seats[key_id]


def _is_to_a_sheet(ask):
    return ask.path.startswith("characters/")


ACTIONS = (
    Party.roll,
    Party.enter_faces,
    Party.batch,
    Party.roll_part,
    Party.join_parts,
    Party.counterattack,
    Party.void,
    Party.unseal,
    Party.rotate,
    Party.reveal,
    Party.change_settings,
    Party.issue_key,
    Party.revoke_key,
    Party.replace_token,
    Party.open_campaign,
)
