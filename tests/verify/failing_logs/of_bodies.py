"""Forgeries of bodies other than a roll's, and of what every body has."""

from tests.support.cast import DRAGONS_SHEET, FROLON, KARLS_SHEET
from tests.verify.failing_logs.table import Forged, forgery, written_by
from tests.verify.forgery import changed, nudged, signed_again

BLIND = FROLON | {"visibility": "blind"}


@forgery("body", "salt")
def short_salt(table):
    """Its salt is not 16 bytes."""
    return table.lie(table.ana.roll(FROLON)["seq"], "body.salt", "00")


@forgery("body", "disagree on whether it is sealed")
def sealed_without_visibility(table):
    """It is sealed, and its body has no visibility."""
    seq = table.ana.roll(BLIND)["seq"]
    return table.lie(seq, "body", lambda body: {k: body[k] for k in body if k != "visibility"})


@forgery("body", "reader")
def private_for_another(table):
    """It is a private roll, and its reader is not its author."""
    seq = table.ana.roll(FROLON | {"visibility": "private"})["seq"]
    return table.lie(seq, "body.reader", table.gm.id)


@forgery("body", "for all to see")
def sealed_key(table):
    """It is a key_issued, and is sealed."""
    return table.lie(3, "sealed", True, "body.visibility", "blind")


@forgery("body", "first entry")
def opened_twice(table):
    """It is a campaign_opened, and is not the first entry."""
    lines = table.export()
    again = changed(lines, 1, "body.commitments", lambda old: {k: nudged(old[k]) for k in old})[1]
    return Forged(signed_again([*lines, again]), len(lines))


@forgery("body", "is taken")
def key_issued_twice(table):
    """It issues a key whose id is in use."""
    return table.twice("body.role", "gm")


@forgery("body", "has been revoked")
def new_token_for_a_revoked_key(table):
    """It replaces the token of a key that is not live."""
    table.gm.post(f"keys/{table.ana.id}/token").expect(201)
    table.gm.send("DELETE", f"keys/{table.ana.id}").expect(200)
    return table.too_late()


@forgery("body", "not a roll")
def void_of_a_key(table):
    """It voids an entry that is not a roll."""
    return table.lie(table.correct(table.ana.roll(FROLON)["seq"], "void"), "body.seq", 3)


@forgery("body", "voided already")
def voided_twice(table):
    """It voids a roll that has been voided."""
    table.correct(table.ana.roll(FROLON)["seq"], "void")
    return table.twice()


@forgery("body", "visibility")
def open_void_of_a_sealed_roll(table):
    """It voids a sealed roll, and is not sealed."""
    seq = table.correct(table.ana.roll(BLIND)["seq"], "void")
    opened = ("body", lambda body: {k: body[k] for k in body if k != "visibility"})
    return table.lie(seq, "sealed", False, *opened)


@forgery("body", "open to all already")
def unsealed_twice(table):
    """It unseals an entry that has been unsealed."""
    table.correct(table.ana.roll(BLIND)["seq"], "unseal")
    return table.twice()


@forgery("body", "the body that it shows")
def another_body_unsealed(table):
    """The body that it shows does not hash to the sealed entry's body_hash."""
    seq = table.correct(table.ana.roll(BLIND)["seq"], "unseal")
    return table.lie(seq, "body.body.request.actor", "Bryn")


@forgery("body", "previous", needs_rules=True)
def wrong_previous_sheet(table):
    """Its previous is not the sheet that was in force."""
    table.gm.keep("karl", KARLS_SHEET)
    return table.lie(table.gm.keep("karl", KARLS_SHEET, name="Carl")["sheet"], "body.previous", 3)


@forgery("body", "only a gm makes one", needs_rules=True)
def character_made_by_a_player(table):
    """A player makes a character."""
    seq = table.gm.keep("karl", KARLS_SHEET, player=table.ana.id)["sheet"]
    return table.lie(seq, *written_by(table.ana, "Ana", "player"))


@forgery("body", "cannot roll", needs_rules=True)
def call_on_a_revoked_key(table):
    """It calls on a key that is not live."""
    table.gm.call(FROLON, table.ana)
    table.gm.send("DELETE", f"keys/{table.ana.id}").expect(200)
    return table.too_late()


@forgery("body", "cancelled already", needs_rules=True)
def cancelled_twice(table):
    """It cancels a call that is not open."""
    table.correct(table.gm.call(FROLON, table.ana), "cancel")
    return table.twice()


@forgery("seeds", "other than the one")
def another_public_seed(table):
    """Its seed does not hash to the public commitment in use."""
    return table.lie(table.rotate(), "body.seed", nudged)


@forgery("seeds", "other than the one")
def another_hidden_seed(table):
    """Its seed does not hash to the hidden commitment that was in use."""
    return table.lie(table.rotate() + 1, "body.seed", nudged)


@forgery("seeds", "used before")
def commitment_used_again(table):
    """It commits to the seed that it reveals."""
    revealed = table.export()[1]["body"]["commitments"]["public"]
    return table.lie(table.rotate(), "body.commitments.public", revealed)


@forgery("seeds", "a rotation")
def hidden_seed_kept_back(table):
    """It follows the first entry of a rotation, and is not the second."""
    hidden = table.rotate() + 1
    table.ana.roll(FROLON)
    return table.without(hidden)


@forgery("seeds", "a rotation")
def hidden_seed_alone(table):
    """It is the second entry of a rotation, and does not follow a first."""
    return table.without(table.rotate())


@forgery("halves", "open half", needs_rules=True)
def secret_sheet_alone(table):
    """It follows a secret sheet, and is not that sheet's character_set."""
    sheet = table.gm.keep("dragon", DRAGONS_SHEET, secret=True)["sheet"]
    table.ana.roll(FROLON)
    return table.without(sheet + 1)


@forgery("halves", "ends there", needs_rules=True)
def ends_in_a_secret_sheet(table):
    """It is a secret sheet, and the log ends without its character_set."""
    sheet = table.gm.keep("dragon", DRAGONS_SHEET, secret=True)["sheet"]
    return table.without(sheet + 1)._replace(seq=sheet)
