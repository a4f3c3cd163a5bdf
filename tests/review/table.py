"""A GM and four players at the real API, with a clock that moves only when told to."""

from rollbook.review.filters import Filters
from rollbook.review.reviewer import Reviewer
from rollbook.service.timestamps import timestamp
from tests.support.api import FakeClock, admin_of, make_app
from tests.support.cast import DRAGONS_SHEET
from tests.support.stores import MemoryStore

PARTY = {"ana": "Karl", "ben": "Bryn", "cai": "Frolon", "dee": "Mab"}
VALUES = {"Prowess": 3, "Coordination": 2, "Climbing": 4, "hit_dice": 2, "attacking_dice": 3}


class Table:
    def __init__(self, store=None, seed=0, **settings):
        self.clock = FakeClock()
        self.admin = admin_of(make_app(store or MemoryStore(), clock=self.clock, seed=seed))
        self.gm = self.admin.open_campaign(**settings)
        self.players = [self.gm.invite(name.title()) for name in PARTY]
        self.ana, self.ben, self.cai, self.dee = self.players

    def wait(self, minutes=0, seconds=0):
        self.clock.sleep(60 * minutes + seconds)

    def head(self):
        return self.gm.read()["head"]["seq"]

    def allow_faces(self):
        self.gm.send("PATCH", "", {"players_enter_faces": True}).expect(200)

    def give_sheets(self):
        """The party's, and a secret dragon's."""
        for seat, name in zip(self.players, PARTY.values(), strict=True):
            self.put(name, VALUES, player=seat.id)
        self.gm.keep("dragon", DRAGONS_SHEET, secret=True)

    def put(self, name, values, id=None, **more):
        sheet = {"name": name, "values": values, "defends_with": "Coordination", **more}
        return self.gm.keep(id or name.lower(), sheet)["sheet"]

    def change(self, seat, character, **change):
        return seat.send("PATCH", f"characters/{character}", change).expect(200)["sheet"]

    def void(self, seq):
        self.gm.post(f"entries/{seq}/void", {"reason": "By mistake"}).expect(201)

    def review(self, query=""):
        return self.gm.read(f"review?{query}")

    def findings(self, kind=None):
        """As (name, kind, seqs), or (name, seqs) of one kind. An export must give the same."""
        players = self.review()["players"]
        assert reviewed(self.gm.export()).findings(timestamp(self.clock.now())) == players
        return listed(players, kind)

    def texts(self, kind):
        found = (each for player in self.review()["players"] for each in player["findings"])
        return [each["text"] for each in found if each["kind"] == kind]


def reviewed(export, **filters):
    reviewer = Reviewer(Filters(**filters))
    for entry in export[1:]:
        reviewer.read(entry)
    return reviewer


def listed(players, kind=None):
    found = [(it["name"], each["kind"], each["seqs"]) for it in players for each in it["findings"]]
    return [(name, seqs) for name, its, seqs in found if its == kind] if kind else found


def roll(seat, request, **more):
    return seat.roll(request | more)["seq"]


def answer(seat, call, **body):
    return seat.answer(call, **body).expect(201)


def batch(seat, requests):
    answer = seat.post("rolls/batch", {"rolls": requests}).expect(201)
    return [entry["seq"] for entry in answer["items"]]


def dice(expression, **more):
    return {"system": "notation", "expression": expression, **more}
