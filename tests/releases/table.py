"""A campaign on a real server, with a seat for each role."""

from dataclasses import dataclass, field, replace
from typing import NamedTuple

from tests.support.api import Seat, admin_of


class Write(NamedTuple):
    seat: Seat
    path: str
    body: dict | None
    key: str
    answer: dict


@dataclass
class Table:
    admin: Seat
    gm: Seat
    ana: Seat
    ben: Seat
    auditor: Seat
    viewer: Seat
    former: list[Seat] = field(default_factory=list)
    """Seats whose tokens have been revoked or replaced."""
    writes: list[Write] = field(default_factory=list)

    @classmethod
    def open(cls, server, campaign="hen-ogledd", **settings):
        admin, house_rules = admin_of(server, campaign), {"pip-combat": {"ties": "defender"}}
        gm = admin.open_campaign(campaign, house_rules=house_rules, **settings)
        players = gm.invite("Ana"), gm.invite("Ben")
        return cls(admin, gm, *players, gm.invite("Aled", "auditor"), gm.invite("Vi", "viewer"))

    @property
    def seats(self):
        return {name: seat for name, seat in vars(self).items() if isinstance(seat, Seat)}

    def at(self, server):
        """The same people and tokens, at another server."""
        return Table(
            **{name: replace(seat, app=server) for name, seat in self.seats.items()},
            former=[replace(seat, app=server) for seat in self.former],
            writes=[it._replace(seat=replace(it.seat, app=server)) for it in self.writes],
        )

    def write(self, seat, path, body=None):
        """Idempotency keys count up, so two servers with the same seeds roll the same dice."""
        key = f"write-{len(self.writes)}"
        answer = seat.post(path, body, key=key).expect(201)
        self.writes.append(Write(seat, path, body, key, answer))
        return answer

    def roll(self, seat, request):
        return self.write(seat, "rolls", request)

    def void(self, entry):
        return self.write(self.gm, f"entries/{entry['seq']}/void", {"reason": "Out of turn"})

    def unseal(self, seq):
        return self.write(self.gm, f"entries/{seq}/unseal")

    def call(self, request, player=None):
        """Returns the `seq` of the call."""
        call = {"player": player and player.id, "request": request}
        return self.write(self.gm, "calls", {"calls": [call]})["items"][0]["seq"]

    def answer(self, seat, call, **body):
        return self.write(seat, f"entries/{call}/answer", body)

    def cancel(self, call):
        return self.write(self.gm, f"entries/{call}/cancel", {"reason": "The moment has passed"})

    def change_settings(self, **settings):
        self.gm.send("PATCH", "", settings).expect(200)

    def reveal_seeds(self):
        """Hidden ones too, so that a verifier can draw every die again."""
        self.write(self.gm, "seeds/rotate")
        for entry in self.gm.read_all("entries"):
            if entry["kind"] == "seed_revealed" and entry["sealed"] and not entry["unsealed_by"]:
                self.write(self.gm, f"entries/{entry['seq']}/unseal", {"confirm": True})
