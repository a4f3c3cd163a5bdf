"""A client generated once the registry holds games that only their names tell apart."""

import json
from typing import Literal, NotRequired

import pytest
from jsonschema import Draft202012Validator
from pydantic import create_model

from rollbook.api.openapi.schemas import all_schemas
from rollbook.rules.notation.game import Notation
from rollbook.rules.notation.result import NotationResult
from rollbook.rules.registry import GAMES, VERSIONS
from rollbook.rules.three_rule.game import ThreeRule
from rollbook.rules.three_rule.request import ThreeRuleRequest
from tests.generated.cases import SYSTEMS, in_system
from tests.generated.generators import generate_python
from tests.support.cast import FROLON

ALIKE = {f"alike-{number}": f"Alike{number}" for number in range(12)}


class WiderNotationResult(NotationResult):
    comment: NotRequired[str]


class WiderNotation(Notation):
    version = 90
    result_shape = WiderNotationResult


def like_three_rule(system, prefix):
    request = create_model(f"{prefix}Request", __base__=ThreeRuleRequest, system=Literal[system])
    return type(prefix, (ThreeRule,), {"system": system, "request_model": request})()


@pytest.fixture(scope="module")
def grown(document):
    with pytest.MonkeyPatch.context() as patch:
        for game in (*map(like_three_rule, ALIKE, ALIKE.values()), WiderNotation()):
            patch.setitem(GAMES, game.system, game)
            patch.setitem(VERSIONS, (game.system, game.version), game)
        grown = json.loads(document.read_bytes())
        grown["components"]["schemas"] = all_schemas()
    return grown


@pytest.fixture(scope="module")
def generated(grown, tmp_path_factory):
    folder = tmp_path_factory.mktemp("grown")
    (folder / "openapi.json").write_text(json.dumps(grown))
    return generate_python(folder / "openapi.json", folder / "grown_client")


@pytest.fixture
def read(grown, generated):
    """An entry's body as the client reads it. The entry must also fit exactly one variant."""

    def read(entry):
        schema = {"$ref": "#/components/schemas/Entry", "components": grown["components"]}
        Draft202012Validator(schema).validate(entry)
        return generated.models.RollEntry.from_dict(entry).body

    return read


def test_each_game_keeps_its_own_roll(read, evening):
    roll = evening.ana.roll(FROLON)
    for system, prefix in (ALIKE | {"three-rule": "ThreeRule"}).items():
        assert type(read(in_system(system, roll))).__name__ == f"{prefix}RollBody"


def test_each_game_keeps_its_own_odds(generated, evening):
    odds = evening.ana.post("odds", FROLON).expect(200)
    for system, prefix in (ALIKE | {"three-rule": "ThreeRule"}).items():
        answer = odds | {"system": system}
        request = getattr(generated.models, f"{prefix}Request")(system=system, gimmick=4)
        parsed = generated.call(evening.ana, "rolls.odds", body=request, answer=answer)
        assert type(parsed).__name__ == f"{prefix}Odds"


@pytest.mark.parametrize(
    ("version", "result"),
    [(1, "NotationResult"), (90, "WiderNotationResult"), (91, "WiderNotationResult")],
)
def test_each_version_of_the_rules_keeps_its_own_result(read, evening, version, result):
    roll = evening.ana.roll(SYSTEMS["notation"].request)
    roll["body"]["rules"]["version"] = version
    assert type(read(roll).result).__name__ == result
