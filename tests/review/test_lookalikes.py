import string

import pytest

from rollbook.review.names import likenesses
from tests.review.table import VALUES, dice, roll
from tests.support.cast import DRAGON, KARL, exchange, trait_roll

KIND = "lookalike_actor"
CYRILLIC = "K\N{CYRILLIC SMALL LETTER A}rl"
IMITATIONS = [
    CYRILLIC,
    "\N{GREEK CAPITAL LETTER KAPPA}arl",
    "\N{FULLWIDTH LATIN CAPITAL LETTER K}arl",
    "\N{MATHEMATICAL BOLD CAPITAL K}arl",
    "Ka\N{ZERO WIDTH SPACE}rl",
    "Karl\N{ZERO WIDTH JOINER}",
    "Kar\N{SOFT HYPHEN}l",
    "Karl\N{HANGUL FILLER}",
    "Karl\N{VARIATION SELECTOR-16}",
    "Karl\N{BRAILLE PATTERN BLANK}",
    "\N{RIGHT-TO-LEFT OVERRIDE}lraK",
    "".join(chr(ord(letter) + 0xFEE0) for letter in "Karl"),  # All in full width.
    "KarI",
    "Kar1",
    "Kar|",
    "Karl|",
    "Karl.",
    "K arl",
    "k-a-r-l",
]


def roll_as(seat, name):
    return roll(seat, dice("1d6", actor=name))


@pytest.mark.parametrize("name", IMITATIONS, ids=ascii)
def test_an_imitation_is_listed_even_if_it_came_first(table, name):
    seq = roll_as(table.ben, name)
    roll_as(table.ana, "Karl")
    assert table.findings() == [("Ben", KIND, [seq])]


def test_any_added_punctuation_is_seen_through():
    for mark, place in ((mark, place) for mark in string.punctuation for place in range(5)):
        assert likenesses("Karl"[:place] + mark + "Karl"[place:]) & likenesses("Karl")


@pytest.mark.parametrize(
    "names",
    [
        ("Ana", "Anna"),
        ("Karl", "Karla"),
        ("Wolf 1", "Wolf 2"),
        ("राम", "रीमा"),
        ("かん", "がん"),
        ("🐉", "🐺"),
    ],
    ids=ascii,
)
def test_names_that_read_differently_are_not_alike(names):
    assert not likenesses(names[0]) & likenesses(names[1])


def test_the_sentence_shows_what_the_eye_cannot(table):
    table.give_sheets()
    for name in (CYRILLIC, "A\N{ZERO WIDTH SPACE}na", "Dragón"):
        roll_as(table.ben, name)
    assert table.texts(KIND) == [
        f'Used the name "{CYRILLIC}" (with U+0430), which looks like "Karl", '
        'the name of a character of "Ana".',
        'Used the name "A<U+200B>na", which looks like "Ana", the name of another key.',
        'Used the name "Dragón" (with U+00F3), which looks like "Dragon", '
        "the name of a character of the GM.",
    ]


def test_a_sides_name_counts_as_an_actors_does(table):
    roll(table.ana, exchange(KARL, DRAGON))
    seq = roll(table.ben, exchange(KARL | {"name": CYRILLIC}, DRAGON))
    assert table.findings() == [("Ben", KIND, [seq])]


def test_of_two_plain_names_the_one_that_is_not_its_players_usual_is_listed(table):
    for seat, name in ((table.ana, "Sam"), (table.ben, "Bryn")) * 2:
        roll_as(seat, name)
    seq = roll_as(table.ben, "Sarn")
    assert table.findings() == [("Ben", KIND, [seq])]


@pytest.mark.parametrize("name", [CYRILLIC, "Karl"], ids=ascii)
def test_a_player_who_renames_her_character_to_anothers(table, name):
    table.give_sheets()
    renamed = table.change(table.ben, "bryn", name=name)
    rolled = roll(table.ben, trait_roll("bryn", "Climbing"))
    roll(table.ana, trait_roll("karl", "Climbing"))
    table.change(table.gm, "bryn", values={"hit_dice": 1})
    assert table.findings() == [("Ben", KIND, [renamed, rolled])]


def test_names_that_the_gm_gave_are_their_holders_own(table):
    keys = [table.gm.invite(name) for name in ("Jo Anne", "Joanne")]
    table.put("René", VALUES, id="one", player=table.ana.id)
    table.put("Rene", VALUES, id="two", player=table.ben.id)
    for seat, name in zip(keys, ("jo anne", "Joanne"), strict=True):
        roll_as(seat, name)
    roll(table.ana, trait_roll("one", "Climbing"))
    roll(table.ben, trait_roll("two", "Climbing"))
    roll_as(table.cai, "René")  # For Ana, who is away.
    roll_as(table.ana, "René.")  # A slip in her own.
    roll_as(table.gm, "Rene!")
    assert table.findings() == []
