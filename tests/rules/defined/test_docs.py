import json
import re
from pathlib import Path

from docs import make_games
from rollbook.rules.defined.game import game_from
from tests.rules.figures import possible
from tests.rules.table import play

DOCS = Path(__file__).parents[3] / "docs"


def json_in(page):
    return json.loads(re.search(r"(?s)```json(.*?)```", (DOCS / page).read_text("utf-8"))[1])


def test_no_page_is_left_of_a_game_that_is_gone():
    assert set((DOCS / "reference/games").iterdir()) <= set(make_games.pages())


def test_the_result_is_that_of_its_example():
    request = {"system": "pf2e", "inputs": {"bonus": [7, -2], "target": 18}, "faces": {"d20": [14]}}
    assert play(request).result == json_in("reference/games.md")


def test_the_example_of_a_definition_plays():
    game = game_from(json_in("defining-games.md"))
    request = game.request_model.read({"system": "high-six", "inputs": {"dice": 2}})
    shares = possible(game.odds(request, game.house_rules_model(), {})["outcomes"])
    assert {name: share * 36 for name, share in shares.items()} == {
        "failure": 9,
        "success": 26,
        "triumph": 1,
    }
