import json

import pytest

from tests.cli.party import DRAGON, KARL
from tests.cli.shell import IN_MEMORY
from tests.client.wire import answer_lost, delivered

pytestmark = IN_MEMORY


def head(gm):
    return gm.read()["head"]["seq"]


def sheets(gm):
    return {it["id"]: (it["name"], it["values"]) for it in gm.read_all("characters")}


@pytest.mark.parametrize(
    "values",
    [
        "Prowess=3 Coordination=2 hit-dice=1 attacking_dice=3",
        "Prowess=3, Coordination=2, 'Hit Dice=1' ATTACKING-DICE=+3",
        "'Prowess = 3; Coordination=2,hit dice=1 attacking dice=3'",
    ],
)
def test_a_character_is_set_from_flags(shell, gm, ana, values):
    made = shell.one(f"characters set Karl {values} --defends-with coordination --player ana")
    assert made == gm.read("characters/karl")
    assert made.items() >= (KARL | {"player": ana.id, "secret": False}).items()


def test_an_id_is_made_from_any_name(shell):
    assert shell.one("characters set", "Séan O'Neil, the Bold")["id"] == "sean-oneil-the-bold"
    names = ["竜", "Илья", "Sean ONeil the Bold!"]
    made = [shell.one("characters set", name) for name in names]
    assert [each["name"] for each in made] == names
    assert len(shell.objects("characters list")) == 4
    assert shell.one("characters set илья Luck=1")["id"] == made[1]["id"]


def test_setting_values_again_keeps_the_rest_and_above_all_the_secret(shell, gm, ana, ben):
    dragon = shell.one("characters set dragon Coordination=3")
    assert (dragon["name"], dragon["defends_with"]) == ("Dragon", "Coordination")
    assert dragon["values"] == {"Coordination": 3}
    shell.run("characters set -f -", stdin='{"id": "Dragon", "secret": null, "values": {"A": 1}}')
    assert ana.read("characters/dragon")["values"] is None
    renamed = shell.one("characters set karl --name Carl")
    assert (renamed["values"], renamed["player"]) == (KARL["values"], ana.id)
    assert "sheet: secret -> open" in shell.text("characters set dragon --open")


def test_a_change_says_what_changed(shell, gm, ben):
    shown = shell.text("characters change Dragon hit-dice-=2 ARMOR+=1 Luck=-1 --remove prowess")
    assert shown.splitlines() == [
        "Dragon (dragon), with the secret sheet in #9.",
        "  Prowess: 5 -> none",
        "  hit dice: 8 -> 6",
        "  armor: 2 -> 3",
        "  Luck: none -> -1",
    ]
    values = {"Coordination": 4, "hit_dice": 6, "armor": 3, "Luck": -1}
    assert gm.read("characters/dragon")["values"] == values
    assert shell.text("characters change dragon armor=3") == "Dragon (dragon) is as it was.\n"
    assert "player: Ana -> Ben" in shell.text("characters change karl --player ben")
    cleared = shell.one("characters change karl --no-player --no-defence")
    assert (cleared["player"], cleared["defends_with"]) == (None, None)


def test_an_absent_combat_value_is_zero_and_a_misspelt_one_is_pointed_out(shell, ben):
    assert shell.one("characters change karl armor+=1")["values"]["armor"] == 1
    assert "Pip combat reads armor" in shell.run("characters change karl armour=1").stderr
    assert shell.run("characters change karl Charm=1").stderr == ""
    assert "0 or more" in shell.error("characters change karl hit-dice-=2")


def test_a_change_that_got_no_answer_warns_against_repeating_it(shell, ben):
    shell.wire.fates = [delivered, *[answer_lost] * 5]
    error = shell.error("characters change dragon hit-dice-=2 --memory off", exits=7)
    assert "may have landed" in error
    assert shell.one("characters show dragon")["values"]["hit_dice"] == 6


def test_a_player_sees_who_plays_whom_and_no_secret(shell, ana, ben):
    as_ana = {"ROLLBOOK_TOKEN": ana.token}
    assert shell.text("characters list", **as_ana).splitlines() == [
        "Id      Player  Name             Sheet",
        "dragon  -       Dragon           Secret",
        "frolon  Ben     Frolon the Bold  Climbing 4, Prowess 2, Spot Hidden 5, hit dice 2",
        "karl    Ana     Karl             Coordination 2, Prowess 3, hit dice 1, attacking dice 3",
    ]
    assert shell.one("characters list --mine", **as_ana)["id"] == "karl"
    shown = shell.text("characters show dragon", **as_ana)
    assert shown == "Dragon (dragon), with the secret sheet in #7.\nCan defend.\n"
    assert "    8  hit dice\n" in shell.text("characters show dragon")


def test_a_player_keeps_her_own_sheet_while_the_gm_allows_it(shell, gm, ana, ben):
    as_ana = {"ROLLBOOK_TOKEN": ana.token}
    assert shell.one("characters set karl Luck=1 --player Ana", **as_ana)["values"] == {"Luck": 1}
    assert "Only a gm" in shell.error("characters change karl --player Ben", exits=4, **as_ana)
    assert "only their own characters" in shell.text("settings --players-roll Own-Characters")
    shell.error("characters change karl Luck=6", exits=4, **as_ana)


def test_a_retired_character_leaves_the_list(shell, gm, ben):
    shown = shell.text("characters retire 'frolon the bold'")
    assert shown == "Frolon the Bold (frolon) is retired.\n"
    assert list(sheets(gm)) == ["dragon", "karl"]


@pytest.mark.parametrize(
    ("line", "code", "told"),
    [
        ("set", 2, "Which character?"),
        ("set Frolon the Bold Luck=1", 2, "NAME=NUMBER"),
        ("set karl Luck=", 2, "NAME=NUMBER"),
        ("set karl Luck=high", 2, "Luck must be a whole number"),
        ("set karl 'Gold=1,000 Luck=2'", 2, "Gold must be a whole number"),
        ("set karl Luck=1 luck=2", 2, "given twice"),
        ("set karl hit-dice-=1", 5, "has no hit-dice"),
        ("set karl --player Zed", 5, "No live key has the id or name Zed"),
        ("set karl --player Ana --no-player", 2, "both given"),
        ("set karl --defends-with Luck", 2, "defends_with"),
        ("show carl", 5, "Did you mean Karl (karl)?"),
        ("show Bold", 5, "Did you mean Frolon the Bold (frolon)?"),
        ("change karl", 2, "Change what?"),
        ("change karl --remove Luck", 5, "has no Luck"),
        ("change carl Luck=1", 5, "No character in play has the id or name carl"),
    ],
)
def test_a_mistake_is_one_line_and_changes_nothing(shell, gm, ben, line, code, told):
    assert told in shell.error(f"characters {line}", exits=code)
    assert head(gm) == 8


TABLE = [
    ["name", "player", "secret", "defends with", "Prowess", "Spot Hidden", "hit dice"],
    ["Karl", "Ana", "", "Prowess", "3", "", "1"],
    ["Old Wyrm", "", "yes", "", "5", "-2", "8"],
]


def table(separator=",", end="\n", above="", edit=str):
    return above + "".join(separator.join(map(edit, row)) + end for row in TABLE)


@pytest.mark.parametrize(
    "saved",
    [
        table(),
        table(";", "\r\n", above="sep=;\r\n").encode("utf-8-sig"),
        table("\t").encode("utf-16"),
        table(", ", "\r"),
        table(end=",,\n,,,\n\n", above="The party, in March\n\n"),
        table(edit=lambda cell: f'"{cell}"'),
        table(";", edit=lambda cell: f"{cell},00" if cell.isdigit() else cell or "-"),
        table().replace("name", "NAME").replace("yes", "TRUE").replace("-2", "\u22122"),
    ],
    ids=range(8),
)
def test_a_table_is_read_however_it_was_saved(shell, gm, ana, saved):
    karl, wyrm = shell.objects("characters set -f -", stdin=saved)
    assert (karl["player"], karl["defends_with"], wyrm["secret"]) == (ana.id, "Prowess", True)
    assert sheets(gm) == {
        "karl": ("Karl", {"Prowess": 3, "hit_dice": 1}),
        "old-wyrm": ("Old Wyrm", {"Prowess": 5, "Spot Hidden": -2, "hit_dice": 8}),
    }


def test_a_column_of_remarks_is_left_out_aloud(shell, gm):
    result = shell.run("characters set -f -", stdin="name,Notes,Luck\nA,Owes 3 gold,1\nB,,2")
    assert "Warning: standard input: The column Notes has no numbers" in result.stderr
    assert sheets(gm) == {"a": ("A", {"Luck": 1}), "b": ("B", {"Luck": 2})}


def test_flags_go_over_a_file(shell):
    made = shell.one("characters set wyrm HIT-DICE=3 --name Wyrm -f -", stdin=json.dumps(DRAGON))
    assert (made["id"], made["name"], made["secret"]) == ("wyrm", "Wyrm", True)
    assert made["values"] == DRAGON["values"] | {"hit_dice": 3}


def test_what_json_prints_can_be_edited_and_read_back(shell, gm, ben):
    printed = shell.text("characters list --json")
    shell.run("characters set -f -", stdin=printed)
    assert head(gm) == 8
    shell.run("characters set -f -", stdin=printed.replace('"Climbing":4', '"Climbing":1'))
    assert (head(gm), sheets(gm)["frolon"][1]["Climbing"]) == (9, 1)


@pytest.mark.parametrize(
    ("saved", "told"),
    [
        ("name,Luck\n", "holds no character"),
        ("Luck: 3\n", "neither JSON nor a table"),
        ("name,Luck,luck\nA,1,2", "Two columns have the heading Luck"),
        ("name,Karl\nLuck,3\nhit dice,1", "line 3: hit dice is a heading"),
        ("name,Luck\nA,1\nB,1.5", "line 3: Luck must be a whole number, not '1.5'"),
        ("name,Gold\nA,1\nB,1.000", "line 3: Gold is 1.000, which can be read two ways"),
        ("name,Luck\nA,1\nB,1,2", "line 3: '2' is in column 3, which has no heading"),
        ("name,Luck\nA,1\nDrawn up in March", "line 3: This row has no values"),
        ("name,Luck\nA,1\n,2", "line 3: Which character?"),
        ("name,Luck\nA,1\na,2", "line 3: a is there twice"),
        ("name,Luck,secret\nA,1\nB,1,perhaps", "line 3: secret must be yes or no"),
        ("name,Luck,defends_with\nA,1\nB,1,Lock", "line 3: /defends_with"),
        ("name,Luck\nA,1\nTotal,1", "line 3: This looks like a row of totals"),
        ("name,Luck,Hidden\nA,1,yes", "line 2: Hidden must be a whole number"),
        ("name,Luck,Plyer\nA,1,Ana", "line 2: Plyer must be a whole number"),
        ("id,Luck\na,1\nb c,1", "line 3: b c is not an id"),
        ('[{"name": "A"}, {"name": "B", "Luck": 1}]', "character 2: /Luck: unknown field"),
        ('[{"name": "A"}, 3]', "must hold a character"),
        ('{"name": "A",}', "take away the comma"),
    ],
)
def test_a_bad_file_is_named_with_the_cause_and_none_of_it_is_written(shell, gm, saved, told):
    error = shell.error("characters set -f -", stdin=saved)
    assert error.startswith("Error: standard input")
    assert told in error
    assert head(gm) == 2
