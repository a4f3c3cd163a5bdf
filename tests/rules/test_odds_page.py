import json
import re
from pathlib import Path

from tests.rules.sheets import side
from tests.rules.table import odds
from tests.support.cast import part

DOCS = Path(__file__).parents[2] / "docs"
PAGE = (DOCS / "reference/odds.md").read_text(encoding="utf-8")


def test_the_example_is_what_its_request_is_answered_with():
    request, answer = re.search(r"(?s)-d '(.*?)'.*?```json(.*?)```", PAGE).groups()
    assert {"system": "three-rule", **odds(json.loads(request))} == json.loads(answer)


def test_fifteen_dice_fumble_more_often_than_four():
    few, many = (odds(part("attacker", side(pool, 3)))["attacker"]["fumble"] for pool in (4, 15))
    assert few["fraction"] == "7/432"  # Four 1s, or three and any of five faces in any place.
    assert many["probability"] > few["probability"]
    assert f"{many['probability']:.1%} of the time against {few['probability']:.1%}" in PAGE
