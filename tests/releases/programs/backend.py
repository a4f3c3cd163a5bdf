"""A program written against the first release's Python client, which calls all of it."""

import os
from datetime import date

from rollbook.client import Conflict, Forbidden, Invalid, NotFound, Rollbook, Unauthenticated

URL = os.environ["ROLLBOOK_URL"]
CLIMB = {"system": "three-rule", "actor": "Frolon", "gimmick": 4, "tags": ["wall"]}
DAMAGE = {"system": "notation", "expression": "2d6+3"}
ATTACK = {
    "system": "pip-combat",
    "attacker": {"name": "Karl", "pips": 3, "hit_dice": 1},
    "defender": {"name": "Dragon", "pips": 4, "hit_dice": 8},
}


def refusal(kind, call, *arguments):
    try:
        call(*arguments)
    except kind as error:
        return error
    raise AssertionError(f"{call.__name__} raised no {kind.__name__}")


admin = Rollbook(URL, os.environ["ROLLBOOK_ADMIN_TOKEN"], timeout=15, retries=0)
assert admin.health()["status"] == "ok"
assert {"three-rule", "pip-combat", "notation"} <= {system["id"] for system in admin.systems()}
opened = admin.open_campaign("Hen Ogledd", house_rules={"pip-combat": {"ties": "defender"}})
campaign = opened["campaign"]["id"]
assert campaign in [each["id"] for each in admin.campaigns()]

with Rollbook(URL, opened["key"]["token"]) as gm:
    assert gm.change_settings(name="Rheged", players_enter_faces=True)["name"] == "Rheged"
    assert gm.campaign()["house_rules"]["pip-combat"]["ties"] == "defender"
    key = gm.issue_key("Ana", "player")
    ana = Rollbook(URL, gm.replace_token(key["id"])["token"])
    assert refusal(Unauthenticated, Rollbook(URL, key["token"]).campaign).status == 401

    feed = gm.follow()
    climb = ana.roll(CLIMB | {"faces": {"pool": [6, 6, 3, 3]}}, idempotency_key="climb")
    assert climb["body"]["result"]["outcome"] == "critical_success"
    assert "Frolon" in climb["explanation"]["summary"]
    assert climb == ana.roll(climb["body"]["request"], idempotency_key="climb")
    assert climb == next(feed) == gm.entry(climb["seq"])
    assert list(gm.rolls(actor="frolon", tag="wall", since=date(2020, 1, 1))) == [climb]

    as_ana = admin.in_campaign(campaign).acting_as(key["id"])
    blind, attack = as_ana.roll_batch([DAMAGE | {"visibility": "blind"}, ATTACK])
    assert (blind["body"], attack["body"]["by"]["via"]) == (None, "admin")
    assert 5 <= gm.unseal(blind["seq"])["body"]["body"]["result"]["total"] <= 15
    assert gm.void(climb["seq"], "Too soon")["seq"] == gm.entry(climb["seq"])["voided_by"]
    assert ana.odds(CLIMB)["outcomes"]["failure"]["fraction"] == "13/81"
    assert ana.stats(author=key["id"])["dice"][0]["sides"] == 6
    assert [entry["sealed"] for entry in gm.rotate_seeds()] == [False, True]

    assert refusal(Invalid, ana.roll, CLIMB | {"gimmick": -1}).errors[0]["pointer"] == "/gimmick"
    assert refusal(Forbidden, ana.void, attack["seq"], "No").code == "forbidden"
    assert refusal(NotFound, ana.entry, 9999).code == "no_such_entry"
    assert refusal(Conflict, gm.void, climb["seq"], "Again").code == "already_voided"
    assert gm.revoke_key(key["id"])["revoked_at"]
    assert len(list(gm.keys())) == 2

if hasattr(Rollbook, "put_character"):  # The first release's client has no characters or calls.
    opened = admin.open_campaign("Gododdin", players_roll="own_characters")
    gm = Rollbook(URL, opened["key"]["token"])
    key = gm.issue_key("Ana", "player")
    ana = Rollbook(URL, key["token"])
    gm.put_character("frolon", {"name": "Frolon", "player": key["id"], "values": {"Climbing": 3}})
    frolon = gm.change_character("frolon", {"values": {"Climbing": 4}})
    assert [frolon] == [ana.character("frolon")] == list(ana.characters())

    wanted = {"request": {"system": "three-rule", "character": "frolon", "tags": ["wall"]}}
    first_call, second_call = gm.call([wanted, wanted])
    gm.cancel(second_call["seq"], "Once is enough")
    assert list(ana.calls()) == [first_call]
    answer = ana.answer(first_call["seq"], trait="Climbing")
    assert len(answer["body"]["dice"][0]["faces"]) == 4
    assert list(gm.rolls(character="frolon")) == [answer]
    assert gm.stats(character="frolon", tag="wall")["rolls"] == 1
    assert gm.review(author=key["id"])["next"] is None
    assert gm.retire_character("frolon")["retired_at"]

newest = admin.in_campaign(os.environ["ROLLBOOK_CAMPAIGN"])
first, *entries = newest.export()
assert (first["jwks"], first["head"]["seq"]) == (admin.jwks(), len(entries))
assert list(newest.entries(after=1)) == entries[1:]
admin.close()
