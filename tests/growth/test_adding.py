"""All that follows from one class for a kind of entry, and one declaration for a route."""

import pytest

from infra.write_routes import with_routes
from rollbook.api.openapi.document import document
from rollbook.operations.rebuild import rebuild
from rollbook.service import layout
from tests.growth.handouts import HANDOUTS, give, with_handouts
from tests.support.api import admin_of, make_app
from tests.support.audit import audited, verified
from tests.support.cast import FROLON
from tests.support.evening import play_evening
from tests.support.stack import ROOT
from tests.support.stores import MemoryStore
from tests.verify.forgery import changed, signed_again


@pytest.fixture
def admin():
    with with_handouts():
        yield admin_of(make_app(MemoryStore()))


def test_the_service_writes_links_and_explains_it(gm, ana):
    first, second = (ana.roll(FROLON)["seq"] for _ in range(2))
    give(ana, "map", first).expect(403)
    gm.send("PUT", f"entries/{first}/handout", {"di": "map"}).expect(422)

    given = give(gm, "map", first)

    assert given.expect(201)["explanation"]["summary"] == "GM hands out the map."
    assert ana.read(given.headers["Location"]) == given.json
    links = [ana.read(f"entries/{seq}")["rewarded_by"] for seq in (first, second)]
    assert links == [given.json["seq"], None]
    give(gm, "sword", first).expect(409, "already_cited")
    give(gm, "map", second).expect(409, "key_exists")


def test_the_verifier_drafts_it_again(gm, ana):
    first, second = (ana.roll(FROLON)["seq"] for _ in range(2))
    give(gm, "map", first).expect(201)
    seq = give(gm, "sword", second).expect(201)["seq"]
    assert "unknown" not in verified(gm).gaps

    for path, lie, reason in [
        ("body.id", "map", "has been given"),
        ("body.seq", first, "rewarded already"),
        ("author", ana.id, "Only a gm"),
        ("sealed", True, "for all to see"),
    ]:
        failure = audited(signed_again(changed(gm.export(), seq, path, lie))).failure
        assert (failure.seq, reason in failure.reason) == (seq, True), failure.reason
    assert audited(changed(gm.export(), first, "rewarded_by", None)).failure.seq == first


def test_a_restore_builds_every_type_of_document_again(admin):
    evening = play_evening(admin)
    give(evening.gm, "map", evening.seqs.first).expect(201)
    store, restored = admin.app.service.store, MemoryStore()
    lost = layout.item(admin.campaign, HANDOUTS, "map")
    before = {address: text for address, (_, text) in store.rows.items()}
    del store.rows[lost]
    store._order.remove(lost)

    rebuilt = rebuild(store, admin.campaign, restored, keep_tokens=True)

    assert (rebuilt.unknown_entries, rebuilt.unknown_documents) == (set(), set())
    assert restored.rows.keys() == before.keys() - {layout.listing(admin.campaign)}
    assert restored.rows[lost][1] == before[lost]


def test_openapi_and_the_template_have_them(admin):
    made = document.__wrapped__()
    operation = made["paths"]["/v1/campaigns/{campaign}/entries/{seq}/handout"]["put"]
    assert operation["description"] == "For a gm. Each roll earns one."
    assert {"200", "201", "403", "404", "409", "422"} < operation["responses"].keys()
    schemas = made["components"]["schemas"]
    assert schemas["HandoutBody"]["required"] == ["salt", "by", "id", "seq"]
    assert "handout_given" in schemas["Entry"]["discriminator"]["mapping"]
    assert "rewarded_by" in schemas["RollEntry"]["properties"]

    template = with_routes((ROOT / "template.yaml").read_text(encoding="utf-8"))
    assert 'Method: PUT, Path: "/v1/campaigns/{campaign}/entries/{seq}/handout"' in template
    assert "allowMethods: [GET, POST, PUT, PATCH, DELETE]" in template
    assert "PUT" in admin.send("OPTIONS", "rolls").headers["Access-Control-Allow-Methods"]
