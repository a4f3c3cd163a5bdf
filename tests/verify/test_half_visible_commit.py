"""DynamoDB may show a commit's entries an instant before the links that it changes."""

import pytest

from rollbook.ledger.registry import LINKS
from tests.support.audit import audited
from tests.support.cast import DEFENDED, DRAGON, FROLON, KARL, counter, exchange, part
from tests.verify.failing_logs.table import Table

# Each of these sets the scene, and returns what makes the last commit.


def a_void(table):
    seq = table.gm.roll(FROLON)["seq"]
    return lambda: table.correct(seq, "void")


def a_void_that_frees_an_attack(table):
    seq = table.gm.roll(counter(table.gm.roll(DEFENDED)["seq"]))["seq"]
    return lambda: table.correct(seq, "void")


def an_exchange_that_cites_a_part(table):
    attack = table.gm.roll(part("attacker", KARL))
    return lambda: table.gm.roll(exchange(attack, DRAGON))


def unsealing_a_roll_and_its_void(table):
    seq = table.gm.roll(FROLON | {"visibility": "blind"})["seq"]
    table.correct(seq, "void")
    return lambda: table.gm.post(f"entries/{seq}/unseal").expect(201)


def with_old_links(lines, before):
    old = [{link: entry[link] for link in LINKS} for entry in before[1:]]
    stale = [entry | links for entry, links in zip(lines[1:], old, strict=False)]
    return [lines[0], *stale, *lines[len(before) :]]


@pytest.mark.parametrize("reader", ["gm", "ana"])
@pytest.mark.parametrize(
    "scene",
    [
        a_void,
        a_void_that_frees_an_attack,
        an_exchange_that_cites_a_part,
        unsealing_a_roll_and_its_void,
    ],
)
def test_a_stale_link_is_a_gap_only_while_its_commit_is_the_last(scene, reader):
    table = Table()
    commit, seat = scene(table), getattr(table, reader)
    before = seat.export()
    commit()
    report = audited(with_old_links(seat.export(), before))
    assert (report.failure, report.gaps["link"].first_seqs[0]) == (None, 4)

    table.gm.roll(FROLON)  # By the same author in the same millisecond, but another commit.
    assert audited(with_old_links(seat.export(), before)).failure.seq == 4
