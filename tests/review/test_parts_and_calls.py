from tests.review.table import answer, batch, dice, listed, reviewed, roll
from tests.support.cast import BRYN, DRAGON, FROLON, KARL, exchange, fight, part

SWING = part("attacker", KARL)


def test_a_part_has_ten_minutes_to_be_used(table):
    swing = roll(table.ana, SWING)
    help = roll(table.ana, part("helper", BRYN))
    table.wait(minutes=10)
    assert table.findings() == []
    table.wait(seconds=1)
    assert table.findings("unused_part") == [("Ana", [swing]), ("Ana", [help])]
    roll(table.gm, exchange({"rolled": swing}, DRAGON))
    assert table.findings("unused_part") == [("Ana", [help])]


def test_a_part_is_listed_at_once_if_she_has_rolled_in_its_place(table):
    first, _ = roll(table.ana, SWING), roll(table.ana, SWING)
    assert table.findings("unused_part") == [("Ana", [first])]


def test_the_rest_of_a_batch_is_listed_at_once(table):
    best, *rest = batch(table.ana, [SWING | {"visibility": "private"}] * 25)
    roll(table.gm, exchange({"rolled": best}, DRAGON))
    assert table.findings("unused_part") == [("Ana", rest)]
    assert table.texts("unused_part") == [
        'Rolled 24 hidden attacker parts for "Karl" that no roll has used.'
    ]


def test_void_parts_and_the_gms_and_secret_sides_are_not_listed(table):
    table.give_sheets()
    table.void(roll(table.ana, SWING))
    roll(table.gm, part("defender", DRAGON, visibility="blind"))
    table.void(roll(table.ben, fight("bryn", "dragon")))
    table.wait(minutes=60)
    assert table.findings() == []


def test_a_players_export_does_not_list_a_part_that_a_sealed_roll_may_have_used(table):
    used = roll(table.ana, SWING)
    roll(table.gm, exchange({"rolled": used}, DRAGON, visibility="blind"))
    table.wait(minutes=20)
    unused, best = batch(table.ana, [SWING] * 2)
    guard = roll(table.gm, part("defender", DRAGON, visibility="blind"))
    roll(table.gm, exchange({"rolled": best}, {"rolled": guard}))

    assert listed(reviewed(table.ben.export()).findings(), "unused_part") == [("Ana", [unused])]


def test_a_call_has_ten_minutes_to_be_answered(table):
    calls = [table.gm.call(FROLON, seat) for seat in (table.ana, table.ana, table.ben, table.cai)]
    table.gm.call(FROLON, table.gm)
    table.wait(minutes=10)
    assert table.findings() == []
    table.wait(seconds=1)
    table.void(answer(table.ben, calls[2])["seq"])
    table.gm.post(f"entries/{calls[3]}/cancel", {"reason": "Too late"}).expect(201)
    assert table.findings() == [("Ana", "unanswered_call", calls[:2])]
    assert table.texts("unanswered_call") == ["Has not answered 2 calls for a roll."]


def test_a_call_is_listed_at_once_if_she_rolls_something_of_her_own_instead(table):
    first, second = (table.gm.call(FROLON | {"visibility": "blind"}, table.ana) for _ in range(2))
    answer(table.ana, second)
    assert table.findings() == []
    roll(table.ana, dice("1d6"))
    assert table.findings() == [("Ana", "unanswered_call", [first])]
