"""Characters and calls come back from a backup as they were, and play goes on."""

from dataclasses import replace
from types import SimpleNamespace

from rollbook.operations.backup import back_up
from rollbook.service import layout
from tests.operations.deployments import Interfering, at
from tests.support.audit import verified
from tests.support.cast import DRAGONS_SHEET, FROLON, KARLS_SHEET, fight, trait_roll
from tests.support.party import change, defended, seat_the_party, settle

PRIVATE, BLIND = {"visibility": "private"}, {"visibility": "blind"}
LISTS = (
    "characters?limit=2",
    "calls?limit=1",
    *(f"rolls?character={each}" for each in ("karl", "bryn", "dragon", "ogre")),
    *(f"rolls?actor={each}" for each in ("karl", "bryn", "dragon")),
)


def play(admin):
    """Returns the seats, and the entries that are still to be used."""
    house_rules = {"pip-combat": {"ties": "defender"}}
    party = seat_the_party(admin, players_enter_faces=True, house_rules=house_rules)
    gm, ana, ben = party.gm, party.ana, party.ben
    gm.keep("owain", KARLS_SHEET, name="Owain", player=ana.id)
    gm.send("PATCH", "characters/owain", {"player": ana.id}, key="no-change").expect(200)
    change(gm, "owain", player=ben.id).expect(200)
    change(gm, "dragon", values={"hit_dice": 6}).expect(200)
    gm.keep("wyrm", DRAGONS_SHEET, secret=True)

    spent, unspent = defended(ana, **PRIVATE), defended(ana)
    gm.roll(fight("dragon", "karl", counter_to=spent))
    hasty = gm.roll(fight("dragon", "karl", counter_to=unspent))["seq"]
    gm.post(f"entries/{hasty}/void", {"reason": "oops"}).expect(201)
    gm.roll(fight("dragon", "wyrm"))
    crowded = [fight("karl", "ogre", "bryn") | each for each in ({}, PRIVATE, BLIND)] * 3
    ana.post("rolls/batch", {"rolls": crowded}).expect(201)
    # That was more names than a batch has room to index.
    index = layout.term_index(layout.CROWDED, sealed=True)
    assert gm.app.service.store.get([layout.pointer(gm.campaign, index, gm.read()["head"]["seq"])])

    answered, cancelled = gm.call(fight("dragon", "karl")), gm.call(trait_roll("bryn") | PRIVATE)
    ana.answer(answered).expect(201)
    gm.post(f"entries/{cancelled}/cancel", {"reason": "oops"}).expect(201)
    waiting, hidden = gm.call(trait_roll("karl")), gm.call(trait_roll("bryn", "Prowess") | BLIND)
    for character in ("ogre", "wyrm"):
        gm.send("DELETE", f"characters/{character}").expect(200)
    settle(gm, players_roll="own_characters")
    # A search reads the latest entries whatever the index says, so put all that behind them.
    gm.post("rolls/batch", {"rolls": [FROLON] * 25}).expect(201)
    calls = {"answered": answered, "cancelled": cancelled, "waiting": waiting, "hidden": hidden}
    return (gm, ana, ben), SimpleNamespace(spent=spent, unspent=unspent, **calls)


def answers(seat, last):
    stats = [seat.read(f"stats?character={each}") for each in ("karl", "bryn")]
    log = seat.read_all("entries?limit=500")[:last]
    return log, stats, [seat.read_all(path) for path in LISTS], seat.read()["players_roll"]


def check_play_goes_on(seats, seqs):
    gm, ana, ben = seats
    ana.answer(seqs.answered).expect(200)
    ana.answer(seqs.answered, key="again").expect(409, "already_answered")
    ben.answer(seqs.cancelled).expect(409, "cancelled")
    ana.answer(seqs.waiting, trait="Prowess").expect(201)
    ben.answer(seqs.hidden).expect(201)
    assert gm.read_all("calls") == []

    gm.post("rolls", fight("dragon", "karl", counter_to=seqs.spent)).expect(409)
    counter = gm.roll(fight("dragon", "karl", counter_to=seqs.unspent))
    assert gm.read(f"entries/{counter['seq'] - 1}")["body"]["request"]["attacker"]["hit_dice"] == 6
    retried = gm.send("PATCH", "characters/owain", {"player": ana.id}, key="no-change")
    assert retried.expect(200)["player"] == ben.id
    as_owain = {"system": "notation", "expression": "1d6", "actor": "Owain"}
    for request in (trait_roll("owain", "Prowess"), as_owain):
        ana.post("rolls", request).expect(403)
        ben.roll(request)
    ana.post("rolls", fight("karl", "ogre")).expect(404, "no_such_character")
    gm.keep("ogre", DRAGONS_SHEET)
    ana.roll(fight("karl", "ogre"))
    gm.post("seeds/rotate").expect(201)
    assert list(verified(gm).gaps) == ["signer"]  # No key was pinned.
    verified(ana)


def test_everyone_gets_the_same_answers_and_play_goes_on(sites, laptop, tmp_path):
    seats, seqs = play(laptop.start())
    last, new = seats[0].read()["head"]["seq"], sites.laptop("new")

    laptop.run("backup", tmp_path / "backup")
    assert "later version" not in new.run("restore", tmp_path / "backup", "--keep-tokens").output

    moved = at(new, *seats)
    assert [answers(seat, last) for seat in moved] == [answers(seat, last) for seat in seats]
    check_play_goes_on(moved, seqs)


def test_what_is_done_to_them_during_a_backup_leaves_no_trace(sites, laptop, tmp_path):
    seats, seqs = play(laptop.start())
    gm, ana, _ = seats
    last = gm.read()["head"]["seq"]
    before = [answers(seat, last) for seat in seats]

    def meanwhile(partition, *_):
        if partition == layout.partition(gm.campaign):
            ana.answer(seqs.waiting, trait="Prowess").expect(201)
            gm.call(trait_roll("karl"))
            change(gm, "owain", player=ana.id).expect(200)
            change(gm, "dragon", secret=False, values={"hit_dice": 1}).expect(200)
            gm.keep("cai", KARLS_SHEET, player=gm.id)
            gm.send("DELETE", "characters/bryn").expect(200)
            settle(gm, players_roll="anything")

    busy = Interfering(laptop.deployment.store, "range", meanwhile)
    back_up(replace(laptop.deployment, store=busy), tmp_path / "backup")
    assert gm.read()["head"]["seq"] > last
    new = sites.laptop("new")
    new.run("restore", tmp_path / "backup", "--keep-tokens")

    moved = at(new, *seats)
    assert [answers(seat, last) for seat in moved] == before
    check_play_goes_on(moved, seqs)
