"""Karl and Bryn, their players, and a secret dragon."""

from types import SimpleNamespace

from tests.support.cast import BRYNS_SHEET, DRAGONS_SHEET, KARLS_SHEET, fight

ALL_MISS = {"attacker": [4, 4, 5, 5, 6, 6, 4]}
"""Karl's seven dice, with no success among them."""


def seat_the_party(admin, **settings):
    gm = admin.open_campaign(**settings)
    ana, ben = gm.invite("Ana"), gm.invite("Ben")
    gm.keep("karl", KARLS_SHEET, player=ana.id)
    gm.keep("bryn", BRYNS_SHEET, player=ben.id)
    gm.keep("dragon", DRAGONS_SHEET, secret=True)
    gm.keep("ogre", DRAGONS_SHEET, name="Ogre")
    return SimpleNamespace(gm=gm, ana=ana, ben=ben)


def change(seat, character, **fields):
    return seat.send("PATCH", f"characters/{character}", fields)


def settle(gm, **settings):
    return gm.send("PATCH", "", settings).expect(200)


def defended(seat, defender="dragon", **more):
    """The `seq` of an attack by Karl that earns a counterattack. It needs typed faces."""
    attack = seat.roll(fight("karl", defender, faces=ALL_MISS, **more))
    assert attack["body"]["result"]["may_counter"]
    return attack["seq"]


def mistake(answer):
    """The pointer and the detail of a 422."""
    first = answer.expect(422)["errors"][0]
    return first["pointer"], first["detail"]
