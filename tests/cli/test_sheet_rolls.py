import json

import pytest

from tests.cli.party import CLIMB, STRIKE, parried, put
from tests.cli.shell import IN_MEMORY

pytestmark = IN_MEMORY

SPOT = {"system": "notation", "character": "frolon", "expression": "1d20+@{spot hidden}"}
DUEL = STRIKE | {"defender": {"character": "frolon"}}


@pytest.mark.parametrize(
    ("flags", "meant"),
    [
        ("-c frolon:Climbing -m -1", CLIMB | {"modifiers": [-1]}),
        ("-c 'Frolon the Bold' --trait climbing", CLIMB),
        ("-c FROLON:Climbing --faces 1,2,3,4", CLIMB | {"faces": {"pool": [1, 2, 3, 4]}}),
        ("-c frolon -g 2", {"system": "three-rule", "character": "frolon", "gimmick": 2}),
        ("-c frolon '1d20+@{spot hidden}'", SPOT),
        (
            "-c frolon '1d20+@{spot hidden}' --value 'spot hidden=1'",
            SPOT | {"values": {"spot hidden": 1}},
        ),
        ("--attacker karl:Prowess --defender frolon", DUEL),
        ("-c karl:Prowess --defender 'frolon the bold'", DUEL),
        ("--attacker Karl -t Prowess --defender frolon", DUEL),
        ("--attacker 'karl, trait=Prowess' --defender character=frolon", DUEL),
        (
            "--attacker karl:Prowess --defender 'character=frolon name=Twin hit-dice=0'",
            DUEL | {"defender": {"character": "frolon", "name": "Twin", "hit_dice": 0}},
        ),
        (
            "--part -c karl:Prowess",
            {"system": "pip-combat", "part": "attacker", "attacker": STRIKE["attacker"]},
        ),
    ],
)
def test_flags_make_the_request_that_they_stand_for(shell, gm, ben, flags, meant):
    assert shell.one(f"roll {flags}")["body"]["request"] == gm.roll(meant)["body"]["request"]


def test_an_attack_on_a_secret_monster_is_one_command(shell, gm, ana, ben):
    shell.run("settings --players-roll own-characters")
    flags = "--attacker 'karl:Prowess modifier=+1' --attacker-helper frolon:Prowess"
    body = shell.one(f"roll {flags} --defender dragon", ROLLBOOK_TOKEN=ana.token)["body"]
    assert [len(group["faces"]) for group in body["dice"][:2]] == [3 + 1 + 3 + 1, 2]
    assert body["request"]["secret_sides"] == {"/defender": "dragon"}
    shell.error("odds -t Prowess --defender dragon", exits=4, ROLLBOOK_TOKEN=ana.token)
    assert "Dragon: pool 9" in shell.text("odds -c karl:Prowess --defender dragon")


def test_a_trait_alone_is_the_callers_only_characters(shell, gm, ben):
    as_ben = {"ROLLBOOK_TOKEN": ben.token}
    for flags in ("-t Climbing", "1d20+@Climbing", "-t Prowess --defender karl"):
        assert shell.one(f"roll {flags}", **as_ben)["explanation"]["actor"] == "Frolon the Bold"
    assert shell.one("roll '1d20 # @dawn'", **as_ben)["explanation"]["actor"] == "Ben"
    assert "plays none" in shell.error("roll -t Climbing")
    put(gm, "mule", {"name": "Mule", "player": ben.id})
    assert "Yours are frolon, mule" in shell.error("roll -t Climbing", **as_ben)


def test_a_character_goes_over_a_files(shell, ben):
    entry = shell.one("roll -f - -c frolon", stdin=json.dumps(STRIKE))
    assert entry["body"]["result"]["attacker"]["character"] == "frolon"


def test_a_counterattack_borrows_characters_and_takes_its_own_trait(shell, gm, ben):
    attack = parried(gm)["seq"]
    assert "trait" in shell.error(f"roll --counter-to {attack}")
    entry = shell.one(f"roll --counter-to {attack} --trait Prowess")
    result = entry["body"]["result"]
    assert (result["counters"], result["defender"]["character"]) == (attack, "karl")
    secret = gm.read(f"entries/{entry['seq'] - 1}")["body"]
    assert (secret["request"]["attacker"]["pips"], secret["visibility"]) == (5, "blind")
    assert len(secret["dice"][0]["faces"]) == 3 + 8 + 1


@pytest.mark.parametrize("sides", ["-t Prowess", "--attacker 'Dragon pips=5 hit-dice=8'"])
def test_a_private_attacks_player_can_read_the_answer_and_nobody_is_warned(shell, ana, ben, sides):
    shell.run("settings --players-enter-faces")
    attack = parried(ana, STRIKE | {"visibility": "private"})["seq"]
    result = shell.run(f"roll --counter-to {attack} {sides} --json")
    entry = f"entries/{json.loads(result.stdout)['seq']}"
    assert (bool(ana.read(entry)["body"]), ben.read(entry)["body"]) == (True, None)
    assert result.stderr == ""


def test_the_gms_overrides_carry_over_and_a_player_needs_none(shell, gm, ben):
    second = {"name": "Second dragon", "id": "2", "hit_dice": 20}
    attack = parried(gm, STRIKE | {"defender": {"character": "dragon"} | second})["seq"]
    entry = shell.one(f"roll --counter-to {attack} -t Prowess")
    secret = gm.read(f"entries/{entry['seq'] - 1}")["body"]
    assert secret["request"]["attacker"].items() >= second.items()

    twin = {"character": "karl", "trait": "Prowess", "name": "Twin"}
    faces = {"attacker": [4, 4, 5, 5, 6, 6, 4], "defender": [1, 2, 2, 3, 3]}
    attack = gm.roll(DUEL | {"attacker": twin, "faces": faces})["seq"]
    entry = shell.one(f"roll --counter-to {attack} -t Prowess", ROLLBOOK_TOKEN=ben.token)
    assert entry["body"]["result"]["counters"] == attack


@pytest.mark.parametrize(
    ("flags", "code", "told"),
    [
        ("-c frodo:Climbing", 5, "No character in play has the id or name frodo"),
        ("-c frolon:Climbng", 2, "did you mean 'Climbing'"),
        ("-c frolon:Climbing -t Prowess", 2, "trait twice"),
        ("-c frolon:Climbing 1d20", 2, "1d20+@Strength"),
        ("-c frolon --attacker karl:Prowess --defender dragon", 2, "attacker is given twice"),
        ("--attacker 'karl:Prowess pips=6' --defender dragon", 2, "character=karl"),
        ("--attacker 'Karl pips=6' --defender dragon", 2, "hit_dice: is required"),
        ("--attacker Bryn --defender dragon", 5, "To type --attacker by hand"),
        ("--defender dragon", 2, "Give --attacker"),
    ],
)
def test_a_mistake_is_one_line_and_rolls_nothing(shell, gm, ben, flags, code, told):
    assert told in shell.error(f"roll {flags}", exits=code)
    assert gm.read()["head"]["seq"] == 8
