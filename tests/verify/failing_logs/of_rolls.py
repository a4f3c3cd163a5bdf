"""Forgeries of rolls. Unless one reveals the seed, the dice cannot give it away."""

from tests.support.cast import (
    DEFENDED,
    DRAGON,
    DRAGONS_SHEET,
    FROLON,
    KARL,
    KARLS_SHEET,
    counter,
    exchange,
    fight,
    part,
    trait_roll,
)
from tests.support.party import change, settle
from tests.verify.failing_logs.table import Forged, forgery, written_by
from tests.verify.forgery import nudged, signed_again

D20 = {"system": "notation", "expression": "1d20"}


def batch_of_three(table):
    """Returns the `seq` of its first roll."""
    rolled = table.ana.post("rolls/batch", {"rolls": [D20] * 3}, key="batch").expect(201)
    return rolled["items"][0]["seq"]


def seat_karl(table):
    table.gm.keep("karl", KARLS_SHEET, player=table.ana.id)


def fight_the_dragon(table):
    """Returns the `seq` of the exchange. The dragon's secret part is just before it."""
    seat_karl(table)
    table.gm.keep("dragon", DRAGONS_SHEET, secret=True)
    return table.ana.roll(fight("karl", "dragon"), key="fight")["seq"]


def answer_a_call(table, request=FROLON):
    return table.ana.answer(table.gm.call(request, table.ana)).expect(201)["seq"]


@forgery("commitment", "commitment that was current")
def stale_commitment(table):
    """It follows from the public seed that had been revealed before it."""
    table.ana.roll(D20)
    table.rotate()
    *lines, roll, public, hidden = table.export()
    return Forged(signed_again([*lines, public, hidden, roll]), hidden["seq"])


@forgery("commitment", "commitment that was current")
def open_roll_under_the_hidden_seed(table):
    """It is not sealed, and names the hidden commitment."""
    hidden = table.export()[1]["body"]["commitments"]["hidden"]
    return table.lie(table.ana.roll(D20)["seq"], "body.draw.commitment", hidden)


@forgery("commitment", "commitment that was current")
def sealed_roll_under_the_public_seed(table):
    """It is sealed, and names the public commitment."""
    public = table.export()[1]["body"]["commitments"]["public"]
    seq = table.ana.roll(D20 | {"visibility": "blind"})["seq"]
    return table.lie(seq, "body.draw.commitment", public)


@forgery("nonce", "used its nonce before")
def nonce_used_again(table):
    """An earlier roll has the same author, nonce_by and nonce."""
    table.ana.roll(D20, key="once")
    return table.twice("body.draw.nonce", "once")


@forgery("nonce", "batch that is not there")
def chosen_position(table):
    """It is at position 1, and no roll is at position 0."""
    return table.lie(table.ana.roll(D20)["seq"], "body.draw.position", 1)


@forgery("nonce", "batch that is not there")
def hole_in_a_batch(table):
    """It is at position 2, and follows position 0."""
    return table.without(batch_of_three(table) + 1)


@forgery("nonce", "batch that is not there")
def interrupted_batch(table):
    """Another entry stands between it and the rest of its batch."""
    batch_of_three(table)
    table.gm.invite("Ben")
    return table.too_late()


@forgery("nonce", "neither the client's nor the service's")
def unknown_nonce_by(table):
    """Its nonce_by is neither client nor service."""
    return table.lie(table.ana.roll(D20)["seq"], "body.draw.nonce_by", "table")


@forgery("dice", "chosen, not drawn")
def chosen_dice(table):
    """Its face is not the one that the revealed seed gives, though its result follows from it."""
    roll = table.ana.roll(D20, key="lucky")
    table.rotate()
    face = roll["body"]["dice"][0]["faces"][0] % 20 + 1
    result = {"exact": str(face), "total": face}
    return table.lie(
        roll["seq"], "body.dice.0.faces", [face], "body.result", roll["body"]["result"] | result
    )


@forgery("dice", "chosen, not drawn")
def chosen_nonce(table):
    """It records another nonce than the one that its dice follow from."""
    seq = table.ana.roll(FROLON | {"visibility": "blind"}, key="lucky")["seq"]
    table.rotate()
    return table.lie(seq, "body.draw.nonce", "hers")


@forgery("dice", "does not have")
def impossible_face(table):
    """It shows 21 on a d20 whose seed is still secret."""
    roll = table.ana.roll(D20)
    result = roll["body"]["result"] | {"exact": "21", "total": 21}
    return table.lie(roll["seq"], "body.dice.0.faces", [21], "body.result", result)


@forgery("dice", "source")
def unknown_source(table):
    """The source of its dice is neither service nor physical."""
    return table.lie(table.ana.roll(D20)["seq"], "body.dice.0.source", "oracle")


@forgery("result", "house_rules.doubles", needs_rules=True)
def old_house_rules(table):
    """Its house rules are not those that the campaign then had."""
    table.gm.roll(FROLON | {"faces": {"pool": [1, 3, 4, 6]}})
    settle(table.gm, house_rules={"three-rule": {"doubles": "once_per_face"}})
    return table.too_late()


@forgery("result", "result.successes", needs_rules=True)
def wrong_result(table):
    """The rules give another number of successes from its dice."""
    return table.lie(table.ana.roll(FROLON)["seq"], "body.result.successes", nudged)


@forgery("result", "fewer dice", needs_rules=True)
def too_few_dice(table):
    """It has fewer dice than its request calls for."""
    return table.lie(table.ana.roll(FROLON)["seq"], "body.request.gimmick", nudged)


@forgery("faces", "enter faces", needs_rules=True)
def faces_from_a_player(table):
    """A player entered faces, and players_enter_faces is off."""
    seq = table.gm.roll(FROLON | {"faces": {"pool": [3, 3, 3, 3]}})["seq"]
    return table.lie(seq, *written_by(table.ana, "Ana", "player"))


@forgery("faces", "allow_counter", needs_rules=True)
def allow_counter_from_a_player(table):
    """A player set allow_counter."""
    seq = table.gm.roll(exchange(KARL, DRAGON, allow_counter=False))["seq"]
    return table.lie(seq, *written_by(table.ana, "Ana", "player"))


@forgery("citations", "may not cite", needs_rules=True)
def cites_what_she_may_not_read(table):
    """A player cites a blind part."""
    defence = table.gm.roll(part("defender", DRAGON, visibility="blind"))
    seq = table.gm.roll(exchange(KARL, defence))["seq"]
    return table.lie(seq, *written_by(table.ana, "Ana", "player"))


@forgery("citations", "has been voided", needs_rules=True)
def cites_a_voided_part(table):
    """It cites a part that had been voided."""
    attack = table.ana.roll(part("attacker", KARL))
    table.ana.roll(exchange(attack, DRAGON))
    table.correct(attack["seq"], "void")
    return table.too_late()


@forgery("citations", "cited already", needs_rules=True)
def part_used_twice(table):
    """It cites a part that had been used."""
    table.ana.roll(exchange(table.ana.roll(part("attacker", KARL)), DRAGON))
    return table.twice()


@forgery("citations", "countered already", needs_rules=True)
def countered_twice(table):
    """It counters an attack that had been countered."""
    table.gm.roll(counter(table.gm.roll(DEFENDED)["seq"]))
    return table.twice()


@forgery("sheets", "request.sheets", needs_rules=True)
def replaced_sheet(table):
    """It uses a sheet that had been replaced."""
    seat_karl(table)
    table.ana.roll(trait_roll("karl", "Prowess"))
    change(table.gm, "karl", values={"hit_dice": 0}).expect(200)
    return table.too_late()


@forgery("sheets", "request.gimmick", needs_rules=True)
def override_kept_quiet(table):
    """Its gimmick is not the sheet's, and it has no overrides."""
    seat_karl(table)
    seq = table.ana.roll(trait_roll("karl", "Prowess", gimmick=6))["seq"]
    return table.lie(seq, "body.request", lambda it: {k: it[k] for k in it if k != "overrides"})


@forgery("sheets", "request.visibility", needs_rules=True)
def secret_sheet_in_the_open(table):
    """It rolls from a secret sheet, and is not blind."""
    table.gm.keep("dragon", DRAGONS_SHEET, secret=True)
    roll = table.gm.roll(trait_roll("dragon", "Prowess"))
    public = table.export()[1]["body"]["commitments"]["public"]
    del roll["body"]["visibility"], roll["body"]["request"]["visibility"]
    roll["body"]["draw"]["commitment"] = public
    return table.lie(roll["seq"], "sealed", False, "body", roll["body"])


@forgery("rights", "her own characters", needs_rules=True)
def as_anothers_character(table):
    """A player acts as a character that is not hers."""
    table.gm.keep("karl", KARLS_SHEET)
    seq = table.gm.roll(trait_roll("karl", "Prowess"))["seq"]
    return table.lie(seq, *written_by(table.ana, "Ana", "player"))


@forgery("rights", "own_characters", needs_rules=True)
def off_the_sheet(table):
    """A player typed her Gimmick, and players_roll is own_characters."""
    table.ana.roll(FROLON | {"actor": "Ana"})
    settle(table.gm, players_roll="own_characters")
    return table.too_late()


@forgery("rights", "when_called", needs_rules=True)
def uncalled_for(table):
    """A player rolled without a call, and players_roll is when_called."""
    table.ana.roll(D20)
    settle(table.gm, players_roll="when_called")
    return table.too_late()


@forgery("rights", "enter faces", needs_rules=True)
def faces_in_an_answer(table):
    """A player entered faces in an answer, and players_enter_faces is off."""
    settle(table.gm, players_enter_faces=True)
    call = table.gm.call(FROLON, table.ana)
    table.ana.answer(call, faces={"pool": [3, 3, 3, 3]}).expect(201)
    settle(table.gm, players_enter_faces=False)
    return table.too_late()


@forgery("call", "Only the key that it names", needs_rules=True)
def answered_by_another(table):
    """Its author is not the key that its call names."""
    ben = table.gm.invite("Ben")
    return table.lie(answer_a_call(table), *written_by(ben, "Ben", "player"))


@forgery("call", "answered already", needs_rules=True)
def answered_twice(table):
    """Its call had been answered."""
    answer_a_call(table)
    return table.twice()


@forgery("call", "cancelled already", needs_rules=True)
def answer_to_a_cancelled_call(table):
    """Its call had been cancelled."""
    cancelled = table.gm.call(FROLON, table.ana)
    table.correct(cancelled, "cancel")
    return table.lie(answer_a_call(table), "body.request.call", cancelled)


@forgery("call", "its call", needs_rules=True)
def answer_to_another_question(table):
    """Its request is not its call's."""
    other = table.gm.call(FROLON | {"gimmick": 1}, table.ana)
    return table.lie(answer_a_call(table), "body.request.call", other)


@forgery("call", "not the answerer's", needs_rules=True)
def answer_with_the_services_nonce(table):
    """It answers a call, and its nonce_by is service."""
    return table.lie(answer_a_call(table), "body.draw.nonce_by", "service")


@forgery("call", "position should be 0", needs_rules=True)
def answer_inside_a_batch(table):
    """It answers a call from position 1, and has no secret side."""
    call = table.gm.call(FROLON, table.ana)
    table.ana.roll(D20, key="first")
    seq = table.ana.answer(call).expect(201)["seq"]
    return table.lie(seq, "body.draw.nonce", "first", "body.draw.position", 1)


@forgery("halves", "open half", needs_rules=True)
def secret_side_alone(table):
    """It follows a secret side, and is not that side's exchange."""
    seq = fight_the_dragon(table)
    table.ana.roll(D20)
    return table.without(seq)


@forgery("halves", "ends there", needs_rules=True)
def ends_in_a_secret_side(table):
    """It is a secret side, and the log ends without its exchange."""
    seq = fight_the_dragon(table)
    return table.without(seq)._replace(seq=seq - 1)
