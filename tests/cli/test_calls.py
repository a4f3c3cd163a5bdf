import pytest

from tests.cli.party import CLIMB, STRIKE, parried, put
from tests.cli.shell import IN_MEMORY
from tests.client.wire import answer_lost, delivered

pytestmark = IN_MEMORY


def called(shell, flags):
    """Each call's player, by name, with its request."""
    return [(it["body"]["name"], it["body"]["request"]) for it in shell.objects(f"call {flags}")]


def test_a_call_goes_to_the_characters_player_or_to_whoever_is_named(shell, ana, ben):
    d20 = {"system": "notation", "expression": "1d20"}
    assert called(shell, "-c frolon:Climbing") == [("Ben", CLIMB)]
    assert called(shell, "-p ben --trait Climbing") == [("Ben", CLIMB)]
    assert called(shell, f"1d20 -p Ben -p {ana.id} -p ana") == [("Ben", d20), ("Ana", d20)]


def test_all_means_each_live_player_or_each_of_their_characters(shell, gm, ana, ben):
    gm.invite("Vic", "viewer")
    gm.send("DELETE", f"keys/{gm.invite('Gone').id}").expect(200)
    put(gm, "mule", {"name": "Mule", "player": ben.id, "values": {"Prowess": 1}})
    gm.invite("Cat")

    def who(flags, *path):
        result = shell.run(f"call --all {flags}")
        found = []
        for call in gm.read_all("calls")[-len(result.stdout.splitlines()) :]:
            request = call["body"]["request"]
            found.append((request[path[0]] if path else request).get("character"))
        return sorted(found, key=str), result.stderr

    assert sorted(name for name, _ in called(shell, "--all 1d20")) == ["Ana", "Ben", "Cat"]
    no_cat = "Cat has no character, and is not called on.\n"
    assert who("-l 'Get across'") == (["frolon", "karl", "mule"], no_cat)
    assert who("--defender dragon", "attacker")[0] == ["frolon", "karl", "mule"]
    for flags, path, able, left_out in [
        ("--trait climbing", (), ["frolon"], "Karl has no climbing"),
        ("'1d20+@{spot hidden}'", (), ["frolon"], "Karl has no spot hidden"),
        ("--attacker dragon:Prowess", ["defender"], ["frolon", "karl"], "Mule has no trait to"),
        ("--attacker karl:Prowess", ["defender"], ["frolon"], "Mule has no trait to"),
    ]:
        found, notes = who(flags, *path)
        assert found == able
        assert left_out in notes


def test_a_player_lists_weighs_and_answers_her_calls(shell, gm, ana, ben):
    as_ben = {"ROLLBOOK_TOKEN": ben.token}
    shell.run("call -c karl:Prowess")
    shell.run("call -c frolon -l Escape")
    assert [call["seq"] for call in shell.objects("calls", **as_ben)] == [9, 10]
    assert shell.text("calls --mine", **as_ben).endswith("Escape. (as frolon)\n")
    odds = shell.one("odds --call 10 --trait climbing", **as_ben)
    assert odds["outcomes"]["failure"]["fraction"] == "13/81"
    assert "Give --trait" in shell.error("answer", **as_ben)
    assert "answers #10" in shell.text("answer --trait climbing", **as_ben)
    assert gm.read("entries/11")["body"]["request"]["gimmick"] == 4
    assert "answered by #11" in shell.text("show 10")
    assert shell.run("calls --mine", **as_ben).output == "No call is waiting.\n"
    shell.error("answer", exits=5, **as_ben)
    shell.error("answer 9", exits=4, **as_ben)
    shell.error("answer 10 --trait climbing", exits=6, **as_ben)


def test_a_call_shows_its_terms(shell, ben):
    for flags, terms in [
        ("-c frolon:Climbing -m -1:rain -m 2", "as frolon:Climbing, -1 rain, +2 modifier"),
        ("-p Ben 1d20 --target 15", "target 15"),
        (
            "--attacker karl --attacker-helper frolon:Prowess --defender dragon",
            "attacker karl, helped by frolon:Prowess, defender dragon",
        ),
    ]:
        assert shell.text(f"call {flags}").endswith(f" ({terms})\n")


def test_an_answer_may_be_physical_dice(shell, gm, ben):
    shell.run("settings --players-enter-faces")
    shell.run("call -c frolon:Climbing")
    entry = shell.one("answer --faces 6,6,3,3", ROLLBOOK_TOKEN=ben.token)
    assert entry["body"]["dice"][0]["faces"] == [6, 6, 3, 3]


def test_the_gm_calls_for_the_dragons_counterattack_and_its_victim_rolls_it(shell, gm, ana, ben):
    attack = parried(gm)["seq"]
    ((name, request),) = called(shell, f"--counter-to {attack} --trait Prowess")
    assert (name, request["attacker"]) == ("Ana", {"character": "dragon", "trait": "Prowess"})
    entry = shell.one("answer", ROLLBOOK_TOKEN=ana.token)
    assert entry["body"]["result"]["counters"] == attack


def test_a_call_does_not_carry_a_secret_sides_numbers_into_the_open(shell, gm, ben):
    wounded = STRIKE | {"defender": {"character": "dragon", "hit_dice": 11}}
    attack = gm.roll(wounded | {"faces": {"attacker": [4, 4, 5, 5, 6, 6, 4]}})["seq"]
    assert "Dragon's hit_dice" in shell.error(f"call --counter-to {attack} --trait Prowess")
    ((_, request),) = called(shell, f"--counter-to {attack} --attacker dragon:Prowess")
    assert request["attacker"] == {"character": "dragon", "trait": "Prowess"}


def test_a_cancelled_call_says_so(shell, ben):
    shell.run("call -c frolon:Climbing")
    shell.run("call -c frolon:Prowess")
    assert "9, 10" in shell.error("answer", ROLLBOOK_TOKEN=ben.token)
    assert shell.one("cancel 9 never mind")["body"]["reason"] == "never mind"
    assert "cancelled by #11" in shell.text("show 9")
    assert shell.one("answer", ROLLBOOK_TOKEN=ben.token)["body"]["request"]["call"] == 10


def test_a_hidden_call_is_sealed_from_the_others(shell, ana, ben):
    shell.run("call -c frolon:Climbing --visibility blind")
    assert "A sealed call for a roll." in shell.text("show 9", ROLLBOOK_TOKEN=ana.token)
    shell.error("odds --call 9", exits=4, ROLLBOOK_TOKEN=ana.token)
    assert "A sealed roll." in shell.text("answer", ROLLBOOK_TOKEN=ben.token)


def test_an_answer_that_was_lost_says_how_to_see_it(shell, gm, ben):
    shell.run("call -c frolon:Climbing")
    shell.wire.fates = [delivered, delivered, *[answer_lost] * 5]
    error = shell.error("answer", exits=7, ROLLBOOK_TOKEN=ben.token)
    assert "answer 9 again" in error
    again = shell.one("answer 9", *error.split()[-2:], ROLLBOOK_TOKEN=ben.token)
    assert [again] == gm.read_all("rolls")


def test_the_odds_of_a_call_take_a_defenders_choice(shell, gm, ben):
    attack = STRIKE | {"defender": {"character": "frolon"}}
    gm.post("calls", {"calls": [{"player": ben.id, "request": attack}]}).expect(201)
    chosen = attack | {"defender": {"character": "frolon", "trait": "Climbing"}}
    assert shell.one("odds --call 9 -t Climbing") == gm.post("odds", chosen).expect(200)


@pytest.mark.parametrize(
    ("line", "code", "told"),
    [
        ("call", 2, "Who is to roll?"),
        ("call 1d20", 2, "Who is to roll?"),
        ("call --trait Prowess", 2, "Who is to roll?"),
        ("call 1d20 --all -p Ana", 2, "not both"),
        ("call 1d20 -p Zed", 5, "No live key"),
        ("call --all -c frolon:Climbing", 2, "leave out the character"),
        ("call -c dragon:Prowess", 2, "player"),
        ("odds --call 1", 6, "not a call"),
        ("odds --call 1 -m +1", 2, "only with --trait"),
        ("cancel 1 No", 6, "not a call"),
    ],
)
def test_a_mistake_is_one_line_and_calls_on_nobody(shell, gm, ben, line, code, told):
    assert told in shell.error(line, exits=code)
    assert gm.read()["head"]["seq"] == 8


def test_a_roll_that_nobody_can_make_is_not_called_for(shell, ben):
    assert "nobody to call on" in shell.run("call --all --trait Flying", exits=5).stderr
