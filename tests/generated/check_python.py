"""The client that openapi-python-client generates, against a real server."""

from functools import partial

import pytest

from tests.generated.cases import BODIES, SYSTEMS, in_system
from tests.generated.generators import generate_python
from tests.support.cast import BRYN, DRAGON, FROLON, KARL, part


@pytest.fixture(scope="module")
def generated(document, tmp_path_factory):
    return generate_python(document, tmp_path_factory.mktemp("python") / "generated_client")


@pytest.fixture
def call(generated, evening):
    return partial(generated.call, evening.ana)


def type_of(value):
    return type(value).__name__


def request_in(system, generated):
    case = SYSTEMS[system]
    return getattr(generated.models, f"{case.prefix}Request").from_dict(case.request)


@pytest.mark.parametrize("system", SYSTEMS)
def test_it_rolls(generated, call, evening, system):
    entry = call("rolls.roll", body=request_in(system, generated))
    assert type_of(entry.body.result) == f"{SYSTEMS[system].prefix}Result"
    assert entry.body.result.additional_properties == {}
    assert entry.to_dict() == evening.ana.read(f"entries/{entry.seq}")


@pytest.mark.parametrize("system", SYSTEMS)
def test_it_asks_for_odds(generated, call, evening, system):
    odds = call("rolls.odds", body=request_in(system, generated))
    assert type_of(odds) == f"{SYSTEMS[system].prefix}Odds"
    assert odds.additional_properties == {}
    assert odds.to_dict() == evening.ana.post("odds", SYSTEMS[system].request).expect(200)


def test_it_rolls_a_batch_of_every_system(generated, call):
    batch = generated.models.Batch([request_in(system, generated) for system in SYSTEMS])
    results = [entry.body.result for entry in call("rolls.roll_batch", body=batch).items]
    assert list(map(type_of, results)) == [f"{case.prefix}Result" for case in SYSTEMS.values()]


def test_it_sends_each_form_of_side_helper_and_modifier(generated, call, evening):
    models = generated.models
    helped = evening.ana.roll(part("helper", BRYN))["seq"]
    attacked = evening.ana.roll(part("attacker", KARL))["seq"]
    request = models.PipCombatRequest(
        system="pip-combat",
        attacker=models.RolledSide(attacked, [models.RolledPart(helped), models.Helper(**BRYN)]),
        defender=models.Side(**DRAGON, modifiers=[2, models.Modifier(-1, "Asleep")]),
    )
    assert call("rolls.roll", body=request).body.request.to_dict() == {
        "system": "pip-combat",
        "attacker": {"rolled": attacked, "helpers": [{"rolled": helped}, BRYN]},
        "defender": DRAGON | {"modifiers": [{"dice": 2}, {"dice": -1, "reason": "Asleep"}]},
    }


def test_it_sends_no_house_rule_that_was_not_chosen(generated):
    """A default that the client filled in would undo the campaign's own choice."""
    rules = generated.models.PipCombatHouseRules
    ties = generated.models.PipCombatHouseRulesTies.DEFENDER
    assert rules(ties=ties).to_dict() == {"ties": "defender"}


def test_it_reads_every_kind_of_entry(call, evening):
    log = evening.ana.read_all("entries")
    read = call("audit.list_entries", limit=500).items
    assert [entry.to_dict() for entry in read] == log
    for entry, sent in zip(read, log, strict=True):
        if sent["body"] is None:
            assert entry.body is None
        elif sent["kind"] == "roll":
            case = SYSTEMS[sent["body"]["request"]["system"]]
            assert type_of(entry.body.result) == f"{case.prefix}Result"
        else:
            assert type_of(entry.body) == BODIES[sent["kind"]]
        assert type_of(entry) != "UnknownEntry"


def test_it_takes_a_later_kind_for_no_known_one(call, evening):
    later = evening.ana.read("entries/1") | {"kind": "campaign_reopened"}
    entry = call("audit.get_entry", 1, answer=later)
    assert (type_of(entry), entry.to_dict()) == ("UnknownEntry", later)


def test_it_takes_a_later_system_for_no_known_one(generated, call, evening):
    later = in_system("four-rule", evening.ana.roll(FROLON))
    entry = call("audit.get_entry", 1, answer=later)
    assert (type_of(entry.body), entry.to_dict()) == ("UnknownRollBody", later)
    assert entry.body.result.outcome == later["body"]["result"]["outcome"]

    later = evening.ana.post("odds", FROLON).expect(200) | {"system": "four-rule"}
    odds = call("rolls.odds", body=request_in("three-rule", generated), answer=later)
    assert (type_of(odds), odds.to_dict()) == ("UnknownOdds", later)


def test_it_keeps_later_fields_outcomes_and_versions(call, evening):
    later = evening.ana.roll(FROLON) | {"witnessed_by": 9}
    later["body"]["result"] |= {"outcome": "draw", "luck": 1}
    later["body"]["rules"]["version"] = 99
    later["body"]["by"]["role"] = "co_gm"
    entry = call("audit.get_entry", 1, answer=later)
    assert (type_of(entry.body.result), entry.to_dict()) == ("ThreeRuleResult", later)
