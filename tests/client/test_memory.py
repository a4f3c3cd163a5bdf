"""A client with a memory, against a server that cheats with the real keys and one that does not."""

import json
import logging
import stat
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from itertools import islice

import httpx
import pytest
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PublicKey

from rollbook import client
from rollbook.client import chain
from tests.client.wire import Notebook, Wire, answer_lost, answering, delivered, request_lost
from tests.support import reference
from tests.support.api import admin_of
from tests.support.cast import ATTACK, DEFENDED, FROLON, counter, fight, trait_roll
from tests.support.dishonest import Cheat
from tests.support.party import ALL_MISS, seat_the_party


@dataclass
class Table:
    cheat: Cheat
    wire: Wire
    party: object
    memory: object
    told: list

    def client(self, seat=None, **options):
        """A new process, with the same memory."""
        options = {"memory": self.memory, "on_alarm": self.told.append} | options
        return self.wire.client(seat or self.party.ana, **options)

    def trick(self, *names):
        for name in names:
            self.party.gm.post(f"/cheat/{name}?campaign=hen-ogledd").expect(200)

    def kinds(self):
        return [alarm["kind"] for alarm in self.told]

    def answers(self, ending, fate):
        """Each request whose path has this ending meets this fate."""

        def choose(request, deliver):
            self.wire.fates.append(choose)
            return (fate if request.url.path.endswith(ending) else delivered)(request, deliver)

        self.wire.fates = [choose]


def edited(change):
    return lambda request, deliver: httpx.Response(200, json=change(deliver().json()))


@pytest.fixture
def table(tmp_path, clock, monkeypatch, loop):
    cheat = Cheat(tmp_path)
    party = seat_the_party(admin_of(cheat), players_enter_faces=True)
    return Table(cheat, Wire(cheat, clock, monkeypatch, loop), party, Notebook(), [])


def test_an_honest_evening_raises_nothing(table):
    gm, ana, admin = table.client(table.party.gm), table.client(), admin_of(table.cheat)
    ben = table.client(admin, campaign="hen-ogledd").acting_as(table.party.ben.id)
    first = ana.roll(FROLON, idempotency_key="first")
    table.party.gm.post("seeds/rotate").expect(201)  # Between two rolls, and unseen.
    ana.roll(fight("karl", "dragon", "bryn"))
    missed = fight("karl", "dragon", faces=ALL_MISS, visibility="private")
    attack = ana.roll(missed, idempotency_key="fixes-the-dragons-dice")
    gm.roll(fight("dragon", "karl", counter_to=attack["seq"]))
    ben.roll_batch([FROLON | {"visibility": "blind"}, ATTACK, trait_roll("bryn", "prowess")])
    blind = gm.roll(trait_roll("dragon", "Prowess"))
    calls = gm.call(
        [
            {"request": fight("dragon", "karl")},
            {"request": trait_roll("Karl", visibility="blind")},
            {"request": trait_roll("bryn", tags=("a", "a"))},
            {"request": FROLON, "player": table.party.ana.id},
        ]
    )
    ana.answer(calls[0]["seq"], trait="prowess")
    ana.answer(calls[1]["seq"], trait="Prowess")
    ben.answer(calls[2]["seq"], trait="Prowess", faces={"pool": ["1", 6]})
    gm.cancel(calls[3]["seq"], " Never mind ")
    gm.void(first["seq"], "Too soon"), gm.unseal(blind["seq"])
    gm.roll(counter(gm.roll(DEFENDED)["seq"], faces={}))
    table.trick("wait")
    assert len(ana.reveal_seeds()) == 2
    assert ana.roll(FROLON, idempotency_key="first")["hash"] == first["hash"]
    assert len(list(ana.export())) > len(list(ana.rolls())) > 9
    assert table.told == ana.check_log() == []


@pytest.mark.parametrize(
    ("trick", "differs"),
    [
        ("change_gimmick", "/gimmick"),
        ("change_nonce", "nonce"),
        ("change_author", "author"),
        ("change_position", "position"),
        ("hide_roll", "visibility"),
        ("add_field", "/luck"),
    ],
)
def test_a_well_signed_answer_that_is_not_what_was_sent(table, trick, differs):
    table.trick(trick)
    entry = table.client().roll(FROLON, idempotency_key="mine")
    (alarm,) = table.told
    assert (alarm["kind"], alarm["level"]) == ("wrong_answer", "alarm")
    assert alarm["text"].endswith(f"It differs in: {differs}.")
    assert [(it["signature"], it["body"]) for it in alarm["seen"]] == [
        (entry["signature"], entry["body"])
    ]
    assert (alarm["sent"]["nonce"], alarm["sent"]["bodies"]) == ("mine", [{"request": FROLON}])


@pytest.mark.parametrize("trick", ["change_gimmick", "change_nonce", "change_position"])
def test_a_batch_is_compared_too(table, trick):
    table.trick(trick)
    table.client().roll_batch([FROLON, FROLON])
    assert table.kinds() == ["wrong_answer"]


def instead(seat, path=None, **fields):
    """The service does something else in the caller's name, and answers with that."""

    def fate(request, deliver):
        body, key = json.loads(request.content) | fields, request.headers["Idempotency-Key"]
        return httpx.Response(201, json=seat.post(path or request.url.path, body, key=key).json)

    return fate


def test_so_are_answers_calls_and_corrections(table):
    gm, ana = table.party.gm, table.party.ana
    first, second, third = (gm.call(trait_roll("karl")) for _ in range(3))
    table.answers("/answer", instead(ana, trait="Coordination"))
    roll = table.client().answer(first, trait="Prowess")
    table.answers("/answer", instead(ana, f"entries/{third}/answer"))
    table.client().answer(second, trait="Prowess")
    table.answers("/calls", instead(gm, calls=[{"request": trait_roll("karl", gimmick=9)}]))
    table.client(gm).call([{"request": trait_roll("karl")}])
    table.answers("/void", instead(gm, reason="She cheated"))
    table.client(gm).void(roll["seq"], "A slip")
    differences = [alarm["text"].rpartition(": ")[2] for alarm in table.told]
    assert differences == ["/trait.", "call.", "/gimmick.", "reason."]


def test_her_trait_cannot_be_lost_in_a_secret_side(table):
    request = fight("dragon", "karl") | {"attacker": {"character": "dragon", "pips": 5}}
    call = table.party.gm.call(request)
    table.answers("/answer", instead(table.party.ana, trait=None))
    table.client().answer(call, trait="Prowess")
    assert table.kinds() == ["wrong_answer"]


def test_a_forged_or_misshapen_answer_is_still_returned(table):
    table.trick("forge_body")
    assert table.client().roll(FROLON)["body"]["result"]["outcome"] == "forged"
    table.answers("/rolls", answering(201, '{"total": 20}'))
    assert table.client().roll(FROLON) == {"total": 20}
    assert table.kinds() == ["false_entry", "false_entry", "wrong_answer"]


@pytest.mark.parametrize("trick", ["change_seed", "stall_and_change_seed"])
@pytest.mark.parametrize("visibility", ["public", "blind"])
def test_a_seed_that_changes_under_a_roll_is_flagged(table, trick, visibility):
    table.trick(trick)
    entry = table.client().roll(FROLON | {"visibility": visibility})
    assert [(it["kind"], it["level"], it["seq"]) for it in table.told] == [
        ("seed_changed", "notice", entry["seq"])
    ]


def test_so_it_is_when_another_process_makes_the_retry(table):
    table.trick("stall_and_change_seed")
    with pytest.raises(client.Unavailable) as failed:
        table.client(retries=0).roll(FROLON)
    assert table.client().check_log() == []  # It has seen the new seeds by now.
    table.client().roll(FROLON, idempotency_key=failed.value.idempotency_key)
    assert table.kinds() == ["seed_changed"]


@pytest.mark.parametrize(("visibility", "at_once"), [("public", True), ("blind", False)])
def test_and_when_the_service_withholds_the_rotation(table, visibility, at_once):
    table.client().check_log()
    table.trick("change_seed")
    table.answers("/entries", answering(200, '{"no": "items"}'))
    table.client().roll(FROLON | {"visibility": visibility})
    assert table.kinds() == ["seed_changed"] * at_once
    table.wire.fates.clear()
    table.client().check_log()
    assert table.kinds() == ["seed_changed"]


def test_a_rotation_after_a_roll_whose_answer_was_lost_is_no_dodge(table):
    table.answers("/rolls", answer_lost)
    with pytest.raises(client.Unavailable):
        table.client(retries=0).roll(FROLON, idempotency_key="lost")
    table.wire.fates.clear()
    table.client().reveal_seeds()
    assert table.client().roll(FROLON, idempotency_key="lost")["seq"] == 10
    assert table.told == []


def test_no_nonce_is_sent_before_the_commitment_is_known(table):
    table.wire.fates = [request_lost]
    with pytest.raises(client.Unavailable) as failed:
        table.client(retries=0).roll(FROLON, idempotency_key="mine")
    assert failed.value.idempotency_key == "mine"
    assert [request.method for request in table.wire.requests] == ["GET"]


def test_a_memory_costs_a_roll_one_more_request(table):
    table.client().check_log()
    for memory, methods in ((table.memory, ["GET", "POST"]), (None, ["POST"])):
        table.wire.requests.clear()
        table.client(memory=memory).roll(FROLON)
        assert [request.method for request in table.wire.requests] == methods


LOSSES = {"cut": "shortened", "fork": "forked", "restore": "restored"}
USES = {
    "check": lambda rollbook: rollbook.check_log(),
    "roll": lambda rollbook: rollbook.roll(FROLON),
    "read": lambda rollbook: rollbook.entry(1),
}


@pytest.mark.parametrize("use", USES)
@pytest.mark.parametrize("trick", LOSSES)
@pytest.mark.parametrize("lost", [1, 2, 5])
def test_a_lost_entry_raises_one_alarm_that_stays_until_acknowledged(table, trick, use, lost):
    table.trick("save")
    last = table.client().roll_batch([FROLON] * lost)[-1]
    table.trick(trick)
    USES[use](table.client())
    rollbook = table.client()
    rollbook.roll(FROLON)
    (alarm,) = rollbook.check_log()
    assert table.told == [alarm]
    assert (alarm["kind"], alarm["level"]) == (LOSSES[trick], "alarm")
    assert [entry["hash"] for entry in alarm["kept"]] == [last["hash"]]

    assert rollbook.acknowledge(["another"]) == []
    assert len(rollbook.acknowledge()) == 1
    assert table.client().check_log() == []
    assert last["hash"] in [entry["hash"] for entry in rollbook.evidence()["items"]]


def test_the_evidence_of_a_fork_is_two_signed_entries_with_one_number(table):
    table.trick("save")
    table.client().roll(FROLON | {"visibility": "private"})
    table.trick("fork")
    (alarm,) = table.client().check_log()
    evidence = table.client().evidence()
    kept, seen = alarm["kept"][0], alarm["seen"][0]
    assert kept["seq"] == seen["seq"]
    assert kept["hash"] != seen["hash"]
    key = Ed25519PublicKey.from_public_bytes(reference.unbase64(evidence["keys"][0]["x"]))
    for entry in (kept, seen):
        key.verify(reference.unbase64(entry["signature"]), reference.header_of(entry))
    assert not any(secret in str(table.memory) for secret in ("Frolon", table.party.ana.token))


def test_a_restore_excuses_one_loss_and_no_later_one(table):
    table.trick("save")
    table.client().roll(FROLON)
    table.trick("restore", "save")
    table.client().roll(FROLON)
    table.trick("cut")
    table.client().check_log()
    assert table.kinds() == ["restored", "shortened"]
    assert "Entries after 9 were lost" in table.told[0]["text"]


def test_a_restore_that_loses_nothing_that_was_seen_raises_nothing_and_excuses_nothing(table):
    table.client().check_log()
    table.trick("save", "restore", "save")
    table.client().roll(FROLON)
    table.trick("cut")
    table.client().check_log()
    assert table.kinds() == ["shortened"]


def test_a_claim_of_a_restore_needs_its_rotation(table):
    table.trick("save")
    table.client().roll(FROLON)
    table.trick("fork")
    claim = {"restores": [{"seq": 9, "at": "2026-03-03T19:04:11.123Z"}]}
    table.answers("/hen-ogledd", edited(lambda campaign: campaign | claim))
    table.client().check_log()
    assert table.kinds() == ["forked"]


@pytest.mark.parametrize("shown", [slice(1, None), slice(0)], ids=["skips one", "shows none"])
def test_a_fork_cannot_be_hidden_by_withholding_where_it_begins(table, shown):
    table.trick("save")
    table.client().roll(FROLON)
    table.trick("fork")
    table.party.gm.roll(FROLON)
    table.answers("/entries", edited(lambda page: page | {"items": page["items"][shown]}))
    table.client().check_log()
    assert table.kinds() == ["forked"]


@pytest.mark.parametrize("ending", ["/rolls", "/void"])
def test_an_answer_on_a_side_branch_behind_the_head(table, ending):
    gm = table.client(table.party.gm)
    roll = gm.roll(FROLON)
    table.trick("save")
    gm.roll_batch([FROLON] * 4)
    real = table.cheat.documents("hen-ogledd")

    def aside(request, deliver):
        table.trick("cut")
        answer = deliver()
        table.cheat.put_back("hen-ogledd", real)
        return answer

    table.answers(ending, aside)
    gm.roll(FROLON) if ending == "/rolls" else gm.void(roll["seq"], "A slip")
    assert table.kinds() == ["forked"]


def test_a_long_gap_is_closed_over_several_looks(table, monkeypatch):
    monkeypatch.setattr(chain, "MAX_WALK", 10)
    rollbook = table.client()
    rollbook.check_log()
    table.party.gm.post("rolls/batch", {"rolls": [FROLON] * 25}).expect(201)
    held = []
    for _ in range(3):
        assert rollbook.check_log() == []
        held.append([entry["seq"] for entry in rollbook.evidence()["items"]])
    assert held == [[19, 34], [29, 34], [34]]


def test_following_notices_a_shorter_log_and_goes_on_from_its_end(table, clock):
    table.trick("save")
    feed = table.client().follow(after=9, interval=30)
    table.client().roll_batch([FROLON] * 3)
    assert [entry["seq"] for entry in islice(feed, 3)] == [10, 11, 12]
    table.trick("cut")

    def pause(seconds):
        clock.sleep(seconds)
        if table.told:
            table.party.gm.roll(FROLON)

    table.wire.sleep = pause
    assert (next(feed)["seq"], table.kinds()) == (10, ["shortened"])


def test_a_key_that_the_old_one_announces_gets_a_notice(table):
    table.client().check_log()
    for replacements in (["replace_key"], ["replace_key"] * 2):
        table.trick(*replacements)
        table.client().roll(FROLON)
    assert [(it["kind"], it["level"]) for it in table.told] == [("key_replaced", "notice")] * 2
    assert len(table.client().evidence()["keys"]) == 4


def test_an_unannounced_key_is_not_trusted_until_it_is_acknowledged(table):
    rollbook = table.client()
    rollbook.check_log()
    table.trick("new_key")
    entries = [rollbook.roll(FROLON) for _ in range(3)]
    assert table.kinds() == ["unannounced_key"]
    assert entries[0]["kid"] not in str(rollbook.evidence()["keys"])
    rollbook.acknowledge()
    assert rollbook.check_log() == []
    assert [entry["hash"] for entry in rollbook.evidence()["items"]] == [entries[-1]["hash"]]


def test_a_key_that_was_already_retired_announces_nothing(table):
    table.trick("replace_key")
    table.client().check_log()
    leaked = table.cheat.master_secret.split()[-1]
    table.cheat.start(f"{'a-thief-s-own-secret-' * 2}\n{leaked}")
    table.client().roll(FROLON)
    assert table.kinds() == ["unannounced_key"]


def test_a_jwks_that_lags_is_asked_for_again_and_one_that_is_withheld_is_an_alarm(table):
    table.client().check_log()
    stale = [table.client().jwks()]
    table.trick("replace_key")
    table.answers("jwks.json", edited(lambda jwks: stale.pop() if stale else jwks))
    table.client().roll(FROLON)
    table.trick("replace_key")
    table.answers("jwks.json", request_lost)
    table.client().roll(FROLON)
    assert table.kinds() == ["key_replaced", "unannounced_key"]


def test_a_flood_does_not_wash_out_the_first_evidence(table):
    rollbook, seqs = table.client(), []
    for _ in range(12):
        table.trick("change_gimmick")
        seqs.append(rollbook.roll(FROLON)["seq"])
    assert [alarm["seq"] for alarm in rollbook.alarms()] == seqs[:10]
    assert [alarm["seq"] for alarm in table.told] == seqs
    rollbook.acknowledge()
    table.trick("change_gimmick")
    assert [rollbook.roll(FROLON)["seq"]] == [alarm["seq"] for alarm in rollbook.alarms()]


def test_clients_that_share_a_file_and_roll_at_once_raise_nothing(table, tmp_path):
    memory = client.FileMemory(tmp_path / "new folder" / "memory")
    with ThreadPoolExecutor(4) as pool:
        entries = list(pool.map(lambda _: table.client(memory=memory).roll(FROLON), range(12)))
    assert table.told == table.client(memory=memory).check_log() == []
    (head,) = table.client(memory=memory).evidence()["items"]
    assert head["seq"] == max(entry["seq"] for entry in entries)
    assert stat.S_IMODE(memory.path.stat().st_mode) == 0o600


def test_a_memory_that_fails_loses_no_roll_says_so_and_is_left_as_it_is(table, tmp_path, caplog):
    (tmp_path / "notes.txt").write_text("Buy more dice. " * 20)
    rollbook = table.wire.client(table.party.ana, memory=client.FileMemory(tmp_path / "notes.txt"))
    with caplog.at_level(logging.WARNING):
        rollbook.roll(FROLON)
        table.trick("change_gimmick")
        rollbook.roll(FROLON)
    assert [each.args[0] for each in caplog.records] == ["memory_failed", "wrong_answer"]
    assert (tmp_path / "notes.txt").read_text() == "Buy more dice. " * 20


def test_what_needs_a_memory_says_so(table):
    with pytest.raises(ValueError, match="memory"):
        table.client(memory=None).alarms()


def test_a_roll_from_a_sheet_cannot_be_moved_to_the_hidden_seed(table):
    def shown_all_the_same(request, deliver):
        table.trick("hide_roll")
        return httpx.Response(201, json=table.party.gm.read(f"entries/{deliver().json()['seq']}"))

    table.answers("/rolls", shown_all_the_same)
    table.client().roll(trait_roll("karl", "Prowess"))
    call = table.party.gm.call(trait_roll("karl", "Prowess"))
    table.answers("/answer", edited(lambda entry: entry | {"body": None, "sealed": True}))
    table.client().answer(call)
    wrong = [alarm["text"] for alarm in table.told if alarm["kind"] == "wrong_answer"]
    assert [text.rpartition(": ")[2] for text in wrong] == ["visibility."] * 2


def test_nothing_is_sent_on_the_strength_of_another_call_or_no_commitments(table):
    asked, other = (table.party.gm.call(trait_roll("karl")) for _ in range(2))
    table.client().check_log()
    for path, change in (
        (f"/entries/{asked}", lambda _: table.party.gm.read(f"entries/{other}")),
        ("/hen-ogledd", lambda campaign: campaign | {"commitments": None}),
    ):
        table.answers(path, edited(change))
        with pytest.raises(client.RollbookError, match="cannot be checked"):
            table.client().answer(asked, trait="Prowess")
    assert {request.method for request in table.wire.requests} == {"GET"}


def test_each_forgery_is_an_event_of_its_own_and_takes_little_room(table):
    rollbook = table.client()
    for junk in ("a", "b", "b", "c" * 2_000_000):
        table.answers("/entries/1", edited(lambda it, junk=junk: it | {"body": {"name": junk}}))
        rollbook.entry(1)
        rollbook.acknowledge()
    assert table.kinds() == ["false_entry"] * 3
    assert len(str(table.memory)) < 10_000


def test_a_later_entry_does_not_push_out_the_receipt_for_a_roll(table):
    table.client().check_log()
    table.trick("save", "change_seed")
    table.answers("/entries", request_lost)
    roll = (rollbook := table.client()).roll(FROLON)
    table.trick("fork")
    for _ in range(25):
        rollbook.entry(table.party.gm.roll(FROLON)["seq"])
    table.wire.fates.clear()
    assert rollbook.check_log()[-1]["kind"] == "forked"
    assert roll["hash"] in str(rollbook.evidence()["items"])


def test_a_listing_that_ends_too_soon_is_a_loss_whatever_else_is_refused(table):
    table.trick("save")
    table.client().roll_batch([FROLON] * 2)
    table.trick("cut")
    table.answers("/hen-ogledd", answering(404))
    assert len(list(table.client().entries())) == 9
    assert [alarm["level"] for alarm in table.told] == ["alarm"]


def test_a_restore_under_a_roll_is_told_as_one(table):
    table.trick("save")
    table.client().roll(FROLON)

    def restored_first(request, deliver):
        table.wire.fates.clear()
        table.client().roll(FROLON)
        table.trick("restore")
        table.client().check_log()
        return deliver()

    table.answers("/rolls", restored_first)
    table.client().roll(FROLON)
    assert table.kinds() == ["restored", "seed_changed"]


def test_following_goes_back_to_where_a_restore_left_the_log(table):
    table.trick("save")
    feed = table.client().follow(after=9)
    table.client().roll_batch([FROLON] * 4)
    assert [entry["seq"] for entry in islice(feed, 4)] == [10, 11, 12, 13]
    table.trick("restore")
    table.party.gm.post("rolls/batch", {"rolls": [FROLON] * 4}).expect(201)
    assert [entry["seq"] for entry in islice(feed, 6)] == [10, 11, 12, 13, 14, 15]


@pytest.mark.parametrize("damage", [{"head": {"seq": "9"}}, {"keys": [5]}, {"alarms": [{}]}])
def test_neither_a_damaged_record_nor_a_failing_callback_loses_a_roll(table, damage, caplog):
    table.client().check_log()
    ((name, text),) = table.memory.items()
    damaged = table.memory[name] = json.dumps(json.loads(text) | damage)
    rollbook = table.client(on_alarm=lambda alarm: 1 / 0)
    assert rollbook.roll(FROLON)["kind"] == "roll"
    assert [alarm["kind"] for alarm in rollbook.alarms()] == ["memory_failed"]
    assert table.memory[name] == damaged
    assert "ZeroDivisionError" in caplog.text


def test_a_deletion_is_kept_as_the_last_receipt(table):
    admin = table.client(admin_of(table.cheat), campaign="hen-ogledd")
    entry = admin.delete_campaign("hen-ogledd")
    assert [each["hash"] for each in admin.evidence()["items"]] == [entry["hash"]]
    assert table.told == []


def test_a_deletion_cannot_cover_up_a_lost_entry(table):
    admin = admin_of(table.cheat)
    table.trick("save")
    last = table.client().roll_batch([FROLON] * 5)[-1]
    table.trick("cut")
    admin.send("DELETE", "/v1/campaigns/hen-ogledd?confirm=hen-ogledd").expect(202)
    table.client(admin, campaign="hen-ogledd").delete_campaign("hen-ogledd")
    assert [alarm["kept"][0]["hash"] for alarm in table.told] == [last["hash"]]
