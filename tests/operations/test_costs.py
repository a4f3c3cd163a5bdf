from rollbook.store.base import Address, Change
from tests.operations import costs
from tests.support.stack import ROOT


def test_the_meter_follows_dynamodbs_rules():
    store, address = costs.MeteredStore(), Address("p", "s")
    # pk, p, sk, s, data, version and its value take 19 bytes, and {"x":""} takes 8.
    store.commit([Change(address, 0, {"x": "." * (1024 - 27)})])
    assert store.used == {"write": 2, "stored": 1124}
    store.commit([Change(address, 1, {"x": "." * (1025 - 27)})])
    assert store.used["write"] == 2 + 4
    store.commit([Change(address, 2, None)])
    assert store.used["write"] == 2 + 4 + 4
    store.get([address, Address("p", "absent")])
    assert store.used["read"] == 2


def test_the_manual_has_the_counted_figures():
    manual = (ROOT / "docs/operations/cost.md").read_text(encoding="utf-8")
    for table in costs.rows():
        assert table in manual, "python -m tests.operations.costs prints the new rows"
