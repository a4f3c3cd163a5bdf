"""The other checks go by the cases and the evening, so those must leave nothing out."""

import json

from tests.generated.cases import BODIES, SYSTEMS


def test_every_system_has_a_request(evening):
    served = {system["id"] for system in evening.gm.read("/v1/systems")["items"]}
    assert {case.request["system"] for case in SYSTEMS.values()} == set(SYSTEMS) == served


def test_the_evening_has_every_kind_of_entry_and_a_sealed_one(evening, document):
    entry = json.loads(document.read_bytes())["components"]["schemas"]["Entry"]
    documented = set(entry["properties"]["kind"]["x-extensible-enum"])
    played = {each["kind"] for each in evening.gm.read_all("entries")}
    assert played | {"campaign_deleted"} == set(BODIES) == documented  # That one is in no list.
    assert any(each["body"] is None for each in evening.ana.read_all("entries"))
