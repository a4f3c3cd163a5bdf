"""What must hold of a run in which the campaign is deleted.

The other invariants hold too. They are what rules out a 500, a refusal for the wrong reason, and a
list that an eraser has already thinned.
"""

from rollbook.store.base import Address
from tests.simulation.deletion_party import NEIGHBOUR
from tests.simulation.history import in_campaign
from tests.simulation.world import CAMPAIGN
from tests.support.api import ADMIN_TOKEN

_PARTITION = f"campaign#{CAMPAIGN}"
_HEAD = Address(_PARTITION, "head")


def nothing_lands_after_the_deletion(history):
    landed = history.world.table.landed
    changes = [it for it in landed if any(_is_of(CAMPAIGN, put.address) for put in it.puts)]
    assert changes[-1] is _deletion(history), changes[-1]


def the_deletion_follows_the_last_entry(history):
    """So it follows every entry that anybody was answered, as those are all in the log."""
    *_, before, last = history.log
    assert (last["seq"], last["prev"]) == (before["seq"] + 1, before["hash"]), last
    assert last["body"].keys() == {"salt", "by"}, last
    for each in history.writes:
        if each.answer.status == 202:
            assert each.written == [_deletion(history)], each
            assert each.written[0].landed_at <= each.answered_at, each
        if each.answer.status in (202, 410):
            assert each.answer.json["entry"].items() >= history.log[-1].items(), each


def afterwards_the_admin_gets_410_and_others_401(history):
    for each in in_campaign(_afterwards(history)):
        ask, answer = each.ask, each.answer
        if ask.seat.token == ADMIN_TOKEN:
            assert (answer.status, answer.json.get("code")) == (410, "campaign_deleted"), each
            assert answer.json["entry"].items() >= history.log[-1].items(), each
        else:
            assert (answer.status, answer.json.get("code")) == (401, "unauthenticated"), each
            assert not answer.json.keys() & {"reason", "entry"}, each


def afterwards_it_is_neither_listed_nor_opened_again(history):
    for each in _afterwards(history):
        if (each.ask.method, each.ask.path) == ("GET", "/v1/campaigns"):
            assert [item["id"] for item in each.answer.json["items"]] == [NEIGHBOUR], each
        if (each.ask.method, each.ask.path) == ("POST", "/v1/campaigns"):
            assert (each.answer.status, each.answer.json.get("code")) == (409, "campaign_exists")


def only_the_head_and_its_listing_remain(history):
    table = history.world.table
    left = {address for address in table.addresses if not _is_of(NEIGHBOUR, address)}
    assert left == {_HEAD, Address("deleted", CAMPAIGN)}, left
    assert table.read(_HEAD, "check").data == {"deleted": history.log[-1]}


def what_was_erased_leaves_no_copy(history):
    table = history.world.table
    assert not [it for it in table.removed[table.scrubbed :] if it.partition == _PARTITION]


def the_neighbour_is_untouched(history):
    assert not [it for it in history.world.table.removed if _is_of(NEIGHBOUR, it)]
    for each in history.exchanges:
        if NEIGHBOUR in each.ask.path:
            assert each.answer.status in (200, 201, 503), each


DELETION_INVARIANTS = (
    nothing_lands_after_the_deletion,
    the_deletion_follows_the_last_entry,
    afterwards_the_admin_gets_410_and_others_401,
    afterwards_it_is_neither_listed_nor_opened_again,
    only_the_head_and_its_listing_remain,
    what_was_erased_leaves_no_copy,
    the_neighbour_is_untouched,
)


def _deletion(history):
    found = [it for it in history.commits if it.entries[-1]["kind"] == "campaign_deleted"]
    assert len(found) == 1, found
    return found[0]


def _afterwards(history):
    """Those that were asked once the deletion was in sight or answered, and reached the store."""
    told = (each.answered_at for each in history.exchanges if each.answer.status in (202, 410))
    since = min([_deletion(history).visible_at, *told])
    return [it for it in history.exchanges if it.asked_at >= since and it.answer.status != 503]


def _is_of(campaign, address):
    return campaign in (*address.partition.split("#"), address.sort.split("#")[0])
