import pytest

from rollbook.cli.failures import Failure
from rollbook.cli.filters import export_filters
from tests.cli.party import CLIMB, STRIKE
from tests.cli.shell import IN_MEMORY
from tests.support.cast import FROLON

pytestmark = IN_MEMORY


def seqs(entries):
    return [entry["seq"] for entry in entries]


@pytest.mark.parametrize("role", ["gm", "player"])
def test_an_author_is_a_name_or_an_id_for_any_caller(shell, admin, gm, ana, role):
    for seat in (ana, gm, admin):
        seat.roll(FROLON)
    asker = {"ROLLBOOK_TOKEN": gm.invite("Asker", role).token}
    gm.send("DELETE", f"keys/{ana.id}").expect(200)
    for author, found in [(" ANA", 4), (ana.id, 4), ("gm", 5), ("admin", 6)]:
        assert seqs(shell.objects("log --author", author, **asker)) == [found]
    assert shell.one("stats --author Ana", **asker)["covered"] == {"first_seq": 4, "last_seq": 4}
    twin = gm.invite("Ana")
    for command in ("log", "stats"):
        assert "No key has" in shell.error(f"{command} --author Anna", exits=5, **asker)
        shared = shell.error(f"{command} --author Ana", **asker)
        assert ana.id in shared
        assert twin.id in shared


def test_a_character_is_a_name_or_an_id_even_once_retired(shell, gm, ben):
    gm.roll(CLIMB | {"tags": ["Night"]})
    gm.roll(STRIKE)
    assert seqs(shell.objects("log --character Dragon")) == [10, 11]
    gm.send("DELETE", "characters/frolon").expect(200)
    for character in ("FROLON", "frolon  the bold"):
        assert seqs(shell.objects("log --character", character)) == [9]
    assert shell.one("stats --character karl")["covered"] == {"first_seq": 11, "last_seq": 11}
    assert shell.one("stats --tag night")["covered"] == {"first_seq": 9, "last_seq": 9}
    assert "No character has" in shell.error("log --character frodo", exits=5)


def test_an_export_knows_the_same_names(gm, ana, ben):
    _, *entries = ana.export()
    flags = {"author": "ben", "character": "Frolon the Bold", "tag": " ", "actor": None}
    assert export_filters(flags, lambda: entries) == {"author": ben.id, "character": "frolon"}
    with pytest.raises(Failure, match="No key has"):
        export_filters({"author": "Zed"}, lambda: entries)
