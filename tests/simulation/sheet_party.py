"""Callers who also keep sheets, roll from them, and call for rolls."""

from tests.simulation.party import Party
from tests.simulation.world import Ask
from tests.support.cast import BRYNS_SHEET, DRAGONS_SHEET, KARLS_SHEET, fight, part, trait_roll

# Every sheet keeps its Prowess. Climbing comes and goes.
_SHEETS = {
    "karl": KARLS_SHEET,
    "bryn": BRYNS_SHEET,
    "dragon": DRAGONS_SHEET | {"secret": True},
    "wyrm": DRAGONS_SHEET | {"name": "Wyrm", "secret": True},
}
_TRAITS = ("Prowess", "Prowess", "Climbing")
_KARL_PICKS = {"system": "three-rule", "character": "karl"}


class SheetParty(Party):
    heroes = ("karl", "karl", "karl", "bryn")
    cast = (*heroes, "dragon", "dragon")
    lists = (
        "entries?after=8&",
        "characters?",
        "calls?",
        "calls?",
        "rolls?character=karl&",
        "rolls?character=dragon&order=asc&",
    )

    def __init__(self, world):
        super().__init__(world)
        self._played_by = {}
        self._calls, self._defended = [], []

    def lay_the_table(self, send):
        self._played_by = dict(zip(("karl", "bryn"), self._players, strict=True))
        for character in _SHEETS:
            send("PUT", f"characters/{character}", self._first_sheet(character))
        super().lay_the_table(send)
        while not self._defended:
            send("POST", "rolls", fight("karl", "dragon", faces={"attacker": [1] * 7}))
        calls = [{"request": _KARL_PICKS}, {"request": fight("dragon", "karl")}]
        send("POST", "calls", {"calls": calls})

    def leave(self):
        process = super().leave()
        for path in ("calls?", "characters?"):
            self._read(process, self._world.admin, path, limit=50)
        return process

    def roll_from_sheet(self):
        return self._rolling_as(self._some_sheet_roll())

    def roll_as_actor(self):
        character = self._chance.choice(self.heroes)
        request = {"system": "notation", "expression": "1d20", "actor": _SHEETS[character]["name"]}
        return Ask(self._player_of(character), "POST", "rolls", request)

    def batch_from_sheets(self):
        requests = (self._some_sheet_roll, self._some_sheet_roll, self._some_attack)
        rolls = [self._chance.choice(requests)() for _ in range(self._chance.randint(1, 3))]
        return Ask(self._player_of("karl"), "POST", "rolls/batch", {"rolls": rolls})

    def roll_part_from_sheet(self):
        role, character = self._chance.choice((("attacker", "karl"), ("defender", "dragon")))
        request = part(role, {"character": character, "trait": "Prowess"})
        return Ask(self._player_of(character), "POST", "rolls", request)

    def attack(self):
        return self._rolling_as(self._some_attack())

    def counter_from_sheets(self):
        return self._rolling_as(self._some_counter())

    def change_sheet(self):
        character, number = self._chance.choice(self.cast), self._chance.randint(1, 6)
        name, value = self._chance.choice(
            (("Prowess", number), ("hit_dice", number), ("Climbing", number), ("Climbing", None))
        )
        seat = self._chance.choice((self._gm(), self._player_of(character)))
        return Ask(seat, "PATCH", f"characters/{character}", {"values": {name: value}})

    def hand_over(self):
        change = {"player": self._chance.choice((*self._players[-2:], None))}
        return Ask(self._gm(), "PATCH", f"characters/{self._chance.choice(self.heroes)}", change)

    def hide_or_show(self):
        character = self._chance.choice(self.cast)
        change = {"secret": self._chance.random() < 0.5, "player": None}
        return Ask(self._gm(), "PATCH", f"characters/{character}", change)

    def retire_or_bring_back(self):
        character = self._chance.choice(self.cast)
        if self._chance.random() < 0.5:
            return Ask(self._gm(), "DELETE", f"characters/{character}")
        return Ask(self._gm(), "PUT", f"characters/{character}", self._first_sheet(character))

    def change_players_roll(self):
        rule = self._chance.choice(("anything", "own_characters", "own_characters", "when_called"))
        return Ask(self._gm(), "PATCH", "", {"players_roll": rule})

    def call(self):
        calls = [self._some_call() for _ in range(self._chance.randint(1, 2))]
        return Ask(self._gm(), "POST", "calls", {"calls": calls})

    def answer(self):
        call = self._recent(self._calls, 3)
        player, request = call["body"]["player"], call["body"]["request"]
        seat = self._seat(player) if self._chance.random() < 0.9 else self._roller()
        must_pick = "character" in request and not request.keys() & {"trait", "expression"}
        picks = self._chance.random() < (0.9 if must_pick else 0.15)
        body = {"trait": self._chance.choice(_TRAITS)} if picks else {}
        return Ask(seat, "POST", f"entries/{call['seq']}/answer", body)

    def cancel(self):
        path = f"entries/{self._recent(self._calls, 3)['seq']}/cancel"
        return Ask(self._gm(), "POST", path, {"reason": "too late"})

    def _learn(self, item, request):
        if "sheet" in item:
            self._played_by[item["id"]] = item["player"]
            return
        super()._learn(item, request)
        if item.get("kind") == "roll_called":
            self._calls.append(item)
        result = (item.get("body") or {}).get("result", {})
        if result.get("may_counter") and "sheets" in item["body"]["request"]:
            sides = [result[side].get("character") for side in ("defender", "attacker")]
            self._defended.append((item["seq"], sides))

    def _first_sheet(self, character):
        sheet, player = _SHEETS[character], self._played_by.get(character)
        sheet = sheet | {"values": sheet["values"] | {"Climbing": 2}}
        return sheet if "secret" in sheet else sheet | {"player": player}

    def _some_sheet_roll(self):
        character, trait = self._chance.choice(self.cast), self._chance.choice(_TRAITS)
        request = self._chance.choice(
            (
                trait_roll(character, trait),
                trait_roll(character, trait),
                trait_roll(character, trait, gimmick=6),
                {"system": "notation", "character": character, "expression": f"1d20 + @{trait}"},
            )
        )
        return self._maybe_hidden(request)

    def _some_attack(self):
        sides = self._chance.choice(
            (
                ("karl", "dragon"),
                ("karl", "dragon", "bryn"),
                ("karl", "bryn"),
                ("karl", "bryn", "karl"),
                ("dragon", "karl"),
                ("dragon", "wyrm"),
            )
        )
        return self._maybe_hidden(fight(*sides))

    def _some_counter(self):
        attack, sides = self._recent(self._defended)
        return fight(*sides, counter_to=attack)

    def _some_call(self):
        requests = (self._some_roll, self._some_sheet_roll, self._some_attack, self._some_counter)
        request = self._chance.choice(
            (self._chance.choice(requests)(), self._maybe_hidden(_KARL_PICKS))
        )
        named = {"player": self._anyone()} if self._chance.random() < 0.4 else {}
        return {"request": request, **named}

    def _maybe_hidden(self, request):
        visibility = self._chance.choice((None, None, None, "private", "blind"))
        return request | {"visibility": visibility} if visibility else request

    def _rolling_as(self, request):
        character = request.get("attacker", request)["character"]
        return Ask(self._player_of(character), "POST", "rolls", request)

    def _player_of(self, character):
        """As far as the callers have heard; and now and then somebody else."""
        if self._chance.random() < 0.15:
            return self._roller()
        player = self._played_by.get(character)
        return self._seat(player) if player else self._gm()


# Some things race only with certain others, so an evening takes its actions in such groups.
THEMES = (
    (SheetParty.roll_from_sheet, SheetParty.change_sheet),
    (SheetParty.attack, SheetParty.change_sheet, SheetParty.hide_or_show),
    (SheetParty.attack, SheetParty.counter_from_sheets, SheetParty.void),
    (SheetParty.batch_from_sheets, SheetParty.retire_or_bring_back),
    (SheetParty.roll_from_sheet, SheetParty.roll_as_actor, SheetParty.hand_over),
    (SheetParty.roll, SheetParty.roll_as_actor, SheetParty.change_players_roll),
    (SheetParty.roll_part_from_sheet, SheetParty.join_parts),
    (SheetParty.call, SheetParty.answer, SheetParty.answer),
    (SheetParty.answer, SheetParty.cancel),
    (SheetParty.answer, SheetParty.retire_or_bring_back, SheetParty.hand_over),
)
