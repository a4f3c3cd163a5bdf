"""Rolls from sheets. Each pool is worked out by hand, from the sheets in `tests.support.cast`."""

import pytest

from tests.support.cast import BRYN, DRAGON, KARL, exchange, fight, part, trait_roll
from tests.support.party import ALL_MISS, change, defended, mistake


def notation(expression, character="bryn", **more):
    return {"system": "notation", "character": character, "expression": expression} | more


def void(gm, seq):
    return gm.post(f"entries/{seq}/void", {"reason": "Out of turn"}).expect(201)


def test_a_trait_is_the_gimmick(gm, ben):
    roll = ben.roll(trait_roll("BRYN", "spot_hidden", modifiers=[-1]))
    assert roll["body"]["request"] == {
        "system": "three-rule",
        "character": "bryn",
        "actor": "Bryn",
        "trait": "Spot Hidden",
        "gimmick": 4,
        "modifiers": [{"dice": -1}],
        "sheets": {"bryn": gm.read("characters/bryn")["sheet"]},
    }
    assert roll["body"]["result"]["pool"] == 3
    assert "4 (Spot Hidden) - 1" in roll["explanation"]["steps"][0]
    sheet = change(gm, "bryn", values={"Spot Hidden": 6}).expect(200)["sheet"]
    later = ben.roll(trait_roll("bryn", "Spot Hidden"))["body"]
    assert (later["result"]["pool"], later["request"]["sheets"]) == (6, {"bryn": sheet})


def test_each_role_reads_its_own_values(gm, ana):
    result = ana.roll(fight("karl", "bryn", "ogre"))["body"]["result"]
    assert result["attacker"]["pool"] == 3 + 1 + 3
    assert result["defender"]["pool"] == 3 + 2 + 2 - 1
    assert result["attacker"]["helpers"][0]["pool"] == 8
    result = gm.roll(fight("bryn", "karl"))["body"]["result"]
    assert (result["attacker"]["pool"], result["defender"]["pool"]) == (3 + 2, 3 + 1)


def test_sheets_give_the_result_and_the_odds_of_the_same_numbers_typed(gm):
    faces = {"attacker": [1, 2, 3, 3, 3, 5, 6], "attacker.helper.0": [2, 3], "defender": [5] * 9}
    typed = exchange(KARL | {"modifiers": [], "helpers": [BRYN]}, DRAGON | {"name": "Ogre"})
    from_sheets = fight("karl", "ogre", "bryn")
    assert gm.post("odds", from_sheets).expect(200) == gm.post("odds", typed).expect(200)
    result = gm.roll(from_sheets | {"faces": faces})["body"]["result"]
    assert (result["attacker"]["successes"], result["damage"]["dice"]) == (5 + 1, 1 + 3)


@pytest.mark.parametrize(
    ("expression", "faces", "total", "values"),
    [
        ("1d20 + @prowess + @{spot hidden}", [10], 16, {"Prowess": 2, "Spot Hidden": 4}),
        ("@{Prowess}d6 - @Spot_Hidden", [3, 4], 3, {"Prowess": 2, "Spot Hidden": 4}),
        ("1d@{Spot Hidden}", [4], 4, {"Spot Hidden": 4}),
        ("1d(@Prowess - 1) - @Doom", [1], 4, {"Prowess": 2, "Doom": -3}),
        ("1d6[@home] / @armor # ask @gm", [5], 5, {"armor": 1}),
        (
            "1d6 + \N{FULLWIDTH COMMERCIAL AT}\N{GREEK CAPITAL LETTER SIGMA}",
            [5],
            14,
            {"\N{GREEK SMALL LETTER SIGMA}": 9},
        ),
        ("1d6", [5], 5, None),
    ],
)
def test_notation_takes_values_by_name(gm, ben, expression, faces, total, values):
    change(gm, "bryn", values={"Doom": -3, "\N{GREEK SMALL LETTER SIGMA}": 9}).expect(200)
    body = ben.roll(notation(expression, faces={"0": faces}))["body"]
    assert (body["result"]["total"], body["request"].get("values")) == (total, values)
    assert (body["request"]["expression"], body["request"]["actor"]) == (expression, "Bryn")


def test_notation_shows_its_values_and_has_odds(ben):
    roll = ben.roll(notation("1d20 + @Prowess", faces={"0": [7]}))
    assert {"Prowess is 2.", "7 + 2 = 9."} <= set(roll["explanation"]["steps"])
    odds = ben.post("odds", notation("1d20 + @Prowess", target=13)).expect(200)
    assert odds["outcomes"]["success"]["fraction"] == "1/2"


@pytest.mark.parametrize(
    ("request_", "pointer", "words"),
    [
        (trait_roll("karl"), "/trait", "is required"),
        (trait_roll("karl", "Prowes"), "/trait", "did you mean 'Prowess'"),
        (trait_roll("karl", "hit_dice"), "/trait", "unknown trait"),
        (trait_roll("odd", "Low"), "/trait", "Odd's Low is -1"),
        (trait_roll(None, "Prowess", gimmick=2), "/trait", "needs `character`"),
        (trait_roll(None), "/gimmick", "is required"),
        (trait_roll("a b", "Prowess"), "/character", "ASCII"),
        (trait_roll("karl", "Prowess", sheets={"karl": 1}), "/sheets", "unknown field"),
        (trait_roll("karl", "Prowess", call=1), "/call", "unknown field"),
        (notation("1d6 + @Luck"), "/expression", "unknown value 'Luck' on Bryn's sheet"),
        (notation("1d6 + @Luck", None), "/expression", "give the `character`"),
        (notation("@Luck + @Doom", values={"Luck": 1}), "/expression", "add it to `values`"),
        (notation("1d6 + @Spot Hidden"), "/expression", "write @{Spot Hidden}"),
        (notation("1d6 + @\u0936\u0915\u094d\u0924\u093f"), "/expression", "\u0924\u093f'"),
        (
            fight("karl", "ogre", helper={"character": "dragon", "trait": "Prowess"}),
            "/helper",
            "not belong",
        ),
        (notation("1d6", None, values={"Luck": 1}), "/values", "needs `character`"),
        (notation("1d6 +* @Prowess"), "/expression", "at character 6"),
        (notation("1d@Low", "odd"), "/expression", "number of sides"),
        (fight("odd", "karl"), "/attacker/trait", "Odd's Prowess is 7, and pips run from 1 to 6"),
        (fight("karl", "odd"), "/defender/character", "no defends_with"),
        (fight("karl", "ogre", "dragon"), "/attacker/helpers/0/character", "in the open"),
        (exchange({"character": "karl"}, DRAGON), "/attacker/trait", "is required"),
    ],
)
def test_a_bad_request_is_refused_with_its_cause(gm, request_, pointer, words):
    gm.keep("odd", {"name": "Odd", "values": {"Low": -1, "Prowess": 7}})
    at, detail = mistake(gm.post("rolls", request_))
    assert (at, words in detail) == (pointer, True), detail


def test_an_override_is_recorded_as_one(gm, ana):
    request = exchange(
        {"character": "karl", "trait": "Rage", "pips": 6, "combat_dice": 0},
        {"character": "bryn", "trait": "spot hidden", "armor": 0},
    )
    body = gm.roll(request)["body"]
    assert body["request"]["overrides"] == [
        "/attacker/combat_dice",
        "/attacker/pips",
        "/defender/armor",
        "/defender/trait",
    ]
    assert (body["result"]["attacker"]["pool"], body["result"]["defender"]["pool"]) == (4, 7)
    assert body["request"]["defender"]["pips"] == 4
    roll = ana.roll(trait_roll("karl", gimmick=9))
    assert "Given in place of the sheet: /gimmick." in roll["explanation"]["steps"]


def test_an_attack_on_a_secret_monster_is_one_request(gm, ana):
    request = fight("karl", "dragon", "bryn", label="Lunge", tags=["cave"])
    answer = ana.roll(request, key="k")
    seq, body = answer["seq"], answer["body"]
    assert ana.post("rolls", request, key="k").expect(200) == answer
    assert body["request"]["defender"] == {"rolled": seq - 1}
    shown = {"name", "character", "rolled", "successes", "fumble", "crits"}
    assert body["result"]["defender"].keys() == shown
    assert ana.read(f"entries/{seq - 1}")["body"] is None

    hidden = gm.read(f"entries/{seq - 1}")
    assert (hidden["author"], hidden["cited_by"]) == (ana.id, seq)
    assert hidden["body"]["result"]["defender"]["pool"] == 3 + 8 - 2
    assert [(it["draw"]["nonce"], it["draw"]["position"]) for it in (hidden["body"], body)] == [
        ("k", 0),
        ("k", 1),
    ]
    assert [it["seq"] for it in gm.read_all("rolls?tag=cave")] == [seq, seq - 1]


def test_two_secret_sides_and_their_open_helpers(gm, ana):
    gm.keep("wyrm", {"name": "Wyrm", "secret": True, "values": {"Prowess": 1}})
    seq = gm.roll(fight("wyrm", "dragon", "bryn"))["seq"]
    body = ana.read(f"entries/{seq}")["body"]
    assert body["request"]["secret_sides"] == {"/attacker": "wyrm", "/defender": "dragon"}
    assert body["dice"][0]["group"] == "attacker.helper.0"
    assert body["request"]["sheets"].keys() == {"bryn"}


def test_a_secret_counterattack_is_seen_to_be_spent_and_a_void_frees_it(gm, ana):
    attack = defended(ana)
    reply = gm.roll(fight("dragon", "karl", counter_to=attack))
    assert ana.read(f"entries/{attack}")["countered_by"] == reply["seq"]
    result = ana.read(f"entries/{reply['seq']}")["body"]["result"]
    assert (result["counters"], "counter_to" in result) == (attack, False)
    assert "counterattacks Karl" in reply["explanation"]["summary"]
    assert gm.read(f"entries/{reply['seq'] - 1}")["body"]["result"]["attacker"]["pool"] == 3 + 8 + 1
    gm.post("rolls", fight("dragon", "karl", counter_to=attack)).expect(409, "already_countered")
    void(gm, reply["seq"] - 1)
    assert ana.read(f"entries/{attack}")["countered_by"] == reply["seq"]
    void(gm, reply["seq"])
    gm.roll(fight("dragon", "karl", counter_to=attack))


def test_a_counterattack_swaps_the_characters_whatever_they_are_called(gm, ana):
    attack = defended(ana)
    change(gm, "ogre", name="Dragon").expect(200)
    assert (
        "character dragon" in mistake(gm.post("rolls", fight("ogre", "karl", counter_to=attack)))[1]
    )
    assert mistake(gm.post("rolls", fight("dragon", "bryn", counter_to=attack)))[0] == "/defender"
    change(gm, "karl", name="Karl the Singed").expect(200)
    gm.roll(fight("dragon", "karl", counter_to=attack))


def test_a_typed_roll_that_cites_one_from_sheets_says_so(gm, ana):
    attack = defended(ana)
    claim = gm.roll(part("attacker", DRAGON, counter_to=attack))
    assert claim["body"]["request"]["follows"] == [attack]
    reply = gm.roll(exchange(claim, KARL))
    assert reply["body"]["result"]["counters"] == attack
    void(gm, reply["seq"])
    assert gm.read(f"entries/{attack}")["countered_by"] == claim["seq"]
    void(gm, claim["seq"])
    assert gm.read(f"entries/{attack}")["countered_by"] is None


@pytest.mark.parametrize("monster", ["dragon", "ogre"])
def test_the_player_attacked_reads_the_counterattack_to_her_private_attack(gm, ana, ben, monster):
    reply = gm.roll(fight(monster, "karl", counter_to=defended(ana, monster, visibility="private")))
    voided = void(gm, reply["seq"])
    for entry in (reply, voided):
        assert ana.read(f"entries/{entry['seq']}")["body"] == entry["body"]
        assert ben.read(f"entries/{entry['seq']}")["body"] is None
    gm.post("rolls/batch", {"rolls": [trait_roll("bryn", "Prowess")] * 25}).expect(201)
    assert ana.read(f"rolls?character={monster}")["items"][0]["seq"] == reply["seq"]


@pytest.mark.parametrize(
    "request_",
    [
        trait_roll("dragon", "Prowess"),
        notation("1d20 + @Prowess", "dragon"),
        part("defender", {"character": "dragon"}),
        part("helper", {"character": "dragon", "trait": "Prowess"}),
    ],
)
def test_every_other_roll_from_a_secret_sheet_is_blind(gm, ana, request_):
    assert gm.roll(request_)["body"]["visibility"] == "blind"
    assert gm.post("rolls/batch", {"rolls": [request_]}).expect(201)["items"][0]["sealed"]
    for visibility in ("public", "private"):
        assert mistake(gm.post("rolls", request_ | {"visibility": visibility}))[0] == "/visibility"
    ana.post("rolls", request_).expect(403)
    ana.post("odds", request_).expect(403)


def test_a_secret_sides_counterattack_part_is_blind(gm, ana):
    side = {"character": "dragon", "trait": "Prowess"}
    assert gm.roll(part("attacker", side, counter_to=defended(ana)))["sealed"]


def test_odds_against_a_secret_sheet_are_for_those_who_may_read_it(gm, ana):
    ana.post("odds", fight("karl", "dragon")).expect(403, "forbidden")
    theirs = gm.invite("Aud", "auditor").post("odds", fight("karl", "dragon")).expect(200)
    assert theirs["outcomes"] == ana.post("odds", fight("karl", "ogre")).expect(200)["outcomes"]


@pytest.mark.parametrize("group", ["defender", "damage", "attacker.helper.0", "nonsense"])
def test_beside_a_secret_side_only_the_open_sides_own_faces_are_taken(gm, ana, group):
    for seat in (ana, gm):
        request = fight("karl", "dragon", "bryn", faces=ALL_MISS | {group: [1]})
        assert mistake(seat.post("rolls", request))[0] == f"/faces/{group}"


def test_a_batch_has_ten_characters_and_no_secret_side(gm):
    refused = gm.post("rolls/batch", {"rolls": [fight("karl", "ogre"), fight("karl", "dragon")]})
    assert mistake(refused)[0] == "/rolls/1/defender/character"
    rats = [f"rat-{number}" for number in range(11)]
    for rat in rats:
        gm.keep(rat, {"name": rat, "values": {"Prowess": 1}, "defends_with": "Prowess"})
    rolls = [trait_roll(rat, "Prowess") for rat in rats]
    assert "limit for a batch is 10" in mistake(gm.post("rolls/batch", {"rolls": rolls}))[1]
    crowd = fight(*rats[:10], visibility="private")
    assert len(gm.post("rolls/batch", {"rolls": [crowd] * 25}).expect(201)["items"]) == 25
