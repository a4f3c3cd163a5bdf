"""Two campaigns that also differ in a secret sheet, and in hidden calls.

An exchange is meant to show a secret side's successes, crits and fumble, and the damage. So each
one here is sent with an idempotency key under which both worlds' sheets give the same of those.
"""

import itertools
import random
from collections import Counter

from rollbook.service import layout
from tests.service.worlds import World, any_roll
from tests.support import reference
from tests.support.cast import (
    BRYNS_SHEET,
    DRAGON,
    KARL,
    KARLS_SHEET,
    exchange,
    fight,
    part,
    trait_roll,
)

TRAITS = ("Scales", "Wings", "Guile")
"""In each world the dragon has one of these, and defends with it."""
FUMBLED = {"faces": {"attacker": [1] * 7}}
BLIND = {"visibility": "blind"}


def dragons_sheet(chance, trait):
    values = {f"Spell {number}": chance.randint(-9, 999) for number in range(chance.randint(0, 90))}
    values |= {name: chance.randint(2, 5) for name in (trait, "Prowess", "hit_dice")}
    for name in chance.sample(("armor", "attacking_dice", "blocking_dice"), 2):
        values[name] = chance.randint(0, 2)
    return {"name": "Dragon", "secret": True, "values": values, "defends_with": trait}


def shown_of(sheet, stream, *, attacking, more_dice=0):
    """What an exchange shows of this side's dice, by the rules."""
    values = Counter(sheet["values"])
    pips = values["Prowess" if attacking else sheet["defends_with"]]
    combat = values["attacking_dice"] if attacking else values["blocking_dice"] - values["armor"]
    faces = reference.faces(stream, 3 + values["hit_dice"] + combat + more_dice, 6)
    triples = {face: faces.count(face) // 3 for face in range(1, 7)}
    crits = triples.pop(6) - triples.pop(1)
    successes = sum(face <= pips for face in faces) if crits >= 0 else 0
    bonus_damage = pips if attacking and (crits > 0 or any(triples.values())) else 0
    return successes, max(crits, -1), bonus_damage


class SheetWorld(World):
    def __init__(self, store, seed, secret_seed):
        super().__init__(store, seed, secret_seed)
        self._which, self._moves, self._keys = secret_seed, [], itertools.count()
        settings = {
            "players_enter_faces": True,
            "house_rules": {"pip-combat": {"ties": "defender"}},
        }
        self.gm.send("PATCH", "", settings).expect(200)
        self.gm.keep("karl", KARLS_SHEET, player=self.ana.id)
        self.gm.keep("bryn", BRYNS_SHEET, player=self.ben.id)
        self.rewrite_the_dragon()

    def next_move(self):
        """Each in turn, in any order."""
        self._moves = self._moves or self.shared.sample(self.MOVES, len(self.MOVES))
        return getattr(self, self._moves.pop())

    def hidden_roll(self):
        """One that Ben may make too. A batch of these can have more names than its index holds."""
        helpers = self.secret.choices(("karl", "bryn"), k=self.secret.randint(0, 10))
        request = self.secret.choice(
            [
                any_roll(self.secret),
                trait_roll("bryn", self.secret.choice(("Prowess", "Spot Hidden"))),
                fight("bryn", "karl", *helpers),
                {"system": "notation", "character": "bryn", "expression": "@{Spot Hidden}d6"},
            ]
        )
        return request | {"visibility": self.secret.choice(["private", "blind"])}

    def rewrite_the_dragon(self, turn=None):
        traits = self.shared.sample(TRAITS, 2)
        self._dragons = [dragons_sheet(random.Random(self.shared.random()), it) for it in traits]
        self.gm.keep("dragon", self._dragons[self._which])

    def attack_the_dragon(self, turn):
        for visibility in ("public", "private", "blind"):
            request = fight("karl", "dragon", "bryn", visibility=visibility)
            key = self._key(self.ana, attacking=False)
            for _ in range(2):  # The second is a replay.
                attack = self.ask("POST", "rolls", request, key=key).json
            self.hidden.append(attack["seq"] - 1)

    def be_countered(self, turn):
        for visibility in ("public", "private"):
            request = fight("karl", "dragon", visibility=visibility) | FUMBLED
            key = self._key(self.ana, attacking=False)
            attack = self.ask("POST", "rolls", request, key=key).expect(201)["seq"]
            answer = fight("dragon", "karl", counter_to=attack)
            hasty = self.gm.roll(answer, key=self._key(self.gm, attacking=True, more_dice=1))["seq"]
            self.gm.post(f"entries/{hasty}/void", {"reason": "Too soon"}).expect(201)
            key = self._key(self.ana, attacking=True, more_dice=1)
            self._answer_badly_and_then_well(self.gm.call(answer), key)

    def be_called_to_attack(self, turn):
        request = fight("karl", "dragon", visibility=self.shared.choice(("public", "private")))
        del request["attacker"]["trait"]
        key = self._key(self.ana, attacking=False)
        self._answer_badly_and_then_well(self.gm.call(request), key, trait="Prowess")

    def be_called_to_roll_for_the_dragon(self, turn):
        notation = {"system": "notation", "character": "dragon", "expression": "@{hit_dice}d6"}
        defence = part("defender", {"character": "dragon"})
        for request in (trait_roll("dragon", "Prowess"), notation, defence):
            self._answer_badly_and_then_well(self.gm.call(request, self.ana), f"{next(self._keys)}")

    def be_called_in_vain(self, turn):
        """The sheet then rules the roll out, for another reason in each world."""
        call = self.gm.call(fight("dragon", "karl"))
        change = {"values": {"Prowess": (None, 7)[self._which]}}
        self.gm.send("PATCH", "characters/dragon", change).expect(200)
        self.ask("POST", f"entries/{call}/answer", key=f"vain-{turn}").expect(409, "cannot_answer")
        self.rewrite_the_dragon()

    def call_on_ben(self, turn):
        """One is answered, one is cancelled and two stay open, but not the same in each world."""
        self.gm.call(trait_roll("bryn"))
        requests = [self.hidden_roll(), self.hidden_roll(), self.hidden_roll()]
        requests.insert(self.secret.randrange(4), trait_roll("dragon", "Prowess"))
        calls = [self.gm.call(request, self.ben) for request in requests]
        self.gm.call(trait_roll("karl") | BLIND)
        answered, cancelled = self.secret.sample(calls, 2)
        self.ben.answer(answered).expect(201)
        self.gm.post(f"entries/{cancelled}/cancel", {"reason": f"No {cancelled}"}).expect(201)
        self.gm.call(trait_roll("dragon", "Prowess"), self.ben)

    def fight_unseen(self, turn):
        """Two sealed rolls by the GM: a secret side and its exchange, or two of any other kind."""
        if self._which:
            self.gm.roll(fight(*self.secret.sample(("dragon", "karl"), 2), **BLIND))
        else:
            rolls = [trait_roll("dragon", self._dragons[0]["defends_with"]), self.hidden_roll()]
            self.gm.post("rolls/batch", {"rolls": rolls}).expect(201)

    def cite_a_doubtful_part(self, turn):
        """In one world it has typed faces and is voided. Nobody is to be warned of either."""
        typed = part("defender", DRAGON, faces={"defender": [5] * 7 + [6] * 2})
        without_dice = part("defender", DRAGON | {"armor": 20})
        defence = self.gm.roll((typed, without_dice)[self._which] | BLIND)
        other = self.gm.roll(self.hidden_roll())
        self.gm.roll(exchange(KARL, defence))
        seq = (defence, other)[self._which]["seq"]
        self.gm.post(f"entries/{seq}/void", {"reason": "Cocked"}).expect(201)

    def void_an_attack(self, turn):
        """In one world a blind roll has countered it, which the void is not to warn of."""
        attack = self.gm.roll(fight("karl", "bryn") | FUMBLED)["seq"]
        answering = {"counter_to": attack} if self._which else {}
        self.gm.roll(fight("bryn", "karl", **answering, **BLIND))
        self.gm.post(f"entries/{attack}/void", {"reason": "Out of turn"}).expect(201)

    MOVES = (
        *("in_the_open", "by_ana", "in_secret", "in_secret", "follow_up", "rewrite_the_dragon"),
        *("attack_the_dragon", "be_countered", "be_called_to_attack", "be_called_in_vain"),
        *("be_called_to_roll_for_the_dragon", "call_on_ben", "fight_unseen"),
        *("cite_a_doubtful_part", "void_an_attack"),
    )

    def pry(self, every=1):
        super().pry(every)
        for rule in ("when_called", "own_characters", "anything"):
            self.gm.send("PATCH", "", {"players_roll": rule}).expect(200)
            self._pry_at_the_sheet()
            for request in self._attempts():
                assert self.ask("POST", "rolls", request).status >= 400
                self.ask("POST", "rolls/batch", {"rolls": [request]})
                self.ask("POST", "odds", request)
            self.ask("POST", "odds", fight("karl", "dragon"))
            self.ask("POST", "rolls/batch", {"rolls": [fight("karl", "dragon")]})
        self.gm.send("DELETE", "characters/dragon").expect(200)
        self._pry_at_the_sheet()
        self.ask("POST", "odds", fight("karl", "dragon"))
        return self.heard

    def queries(self):
        scopes = [f"character={each}" for each in ("dragon", "karl", "bryn")]
        scopes += ["actor=Dragon", "actor=Bryn", "tag=cave", "character=dragon&actor=Karl"]
        orders = itertools.product(scopes, ("asc", "desc"))
        return [
            "entries?limit=500",
            "characters?limit=1",
            "calls?limit=1",
            "calls?limit=500",
            *(f"rolls?{each}&order={order}&limit=4" for each, order in orders),
            *(f"stats?{each}" for each in scopes),
        ]

    def _pry_at_the_sheet(self):
        self.ask("GET", "characters/dragon")
        self.ask("DELETE", "characters/dragon")
        self.ask("PUT", "characters/dragon", self._dragons[0])  # In one world it changes nothing.
        changes = [
            {},
            {"secret": False},
            # Would that take the sheet over its limit?
            *({"values": dict.fromkeys(map(str, range(more)), 1)} for more in range(10, 100, 10)),
            *({"defends_with": trait} for trait in TRAITS),
            *({"values": {trait: None}} for trait in TRAITS),
        ]
        for change in changes:
            self.ask("PATCH", "characters/dragon", change)

    def _attempts(self):
        attack = fight("karl", "dragon")
        for trait in TRAITS:
            side = {"character": "dragon", "trait": trait}
            yield trait_roll("dragon", trait) | BLIND
            yield {"system": "notation", "character": "dragon", "expression": f"1d@{trait}"}
            yield part("defender", side)
            yield attack | {"defender": side}
            yield attack | {"attacker": attack["attacker"] | {"helpers": [side]}}
            yield attack | {"attacker": attack["attacker"] | {"trait": trait}}
        for dice in range(90, 98):  # Would that take its pool over the limit?
            yield attack | {"defender": {"character": "dragon", "modifiers": [dice]}}
        for faces in self._wrong_faces("defender", "damage"):
            yield attack | faces

    def _answer_badly_and_then_well(self, call, key, **answer):
        """Faces are refused if there are too many or too few, so they might measure a pool."""
        path = f"entries/{call}/answer"
        for faces in self._wrong_faces("attacker", "defender", "pool", "0", "damage"):
            self.ask("POST", path, answer | faces, key=key).expect(422)
        for trait in TRAITS:
            self.ask("POST", path, {"trait": trait}, key=key).expect(422)
        self.ask("POST", path, answer, key=key).expect(201)

    def _wrong_faces(self, *groups):
        return [{"faces": {group: [2] * count}} for group in groups for count in (1, 30)]

    def _key(self, seat, **side):
        """One under which the dragon shows the same in both worlds."""
        service, campaign = seat.app.service, seat.campaign
        [head] = service.store.get([layout.head(campaign)]).values()
        seed = service.vault.seed(campaign, "hidden", head.data["seeds"]["hidden"]).hex()
        while True:
            key = f"key-{next(self._keys)}"
            one, other = (
                shown_of(sheet, reference.words(seed, campaign, seat.id, "client", key, 0), **side)
                for sheet in self._dragons
            )
            if one == other:
                return key
