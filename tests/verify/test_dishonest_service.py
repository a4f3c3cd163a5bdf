"""The service itself cheats, so every hash and signature is good."""

import pytest

from rollbook.proof.stream import DiceStream
from tests.support.api import admin_of, make_app
from tests.support.audit import audited
from tests.support.cast import ATTACK, DEFENDED, DRAGON, FROLON, KARL, counter, exchange, part
from tests.support.stores import MemoryStore
from tests.verify.forgery import assert_caught, changed, leaves, nudged, signed_again


def seq_of(evening, name):
    """Of a named roll, or of the first entry of a kind."""
    kinds = [entry.get("kind") for entry in evening.lines]
    return getattr(evening.seqs, name, None) or kinds.index(name)


@pytest.fixture
def gm():
    return admin_of(make_app(MemoryStore())).open_campaign()


def test_signing_an_honest_log_again_changes_nothing(evening):
    assert signed_again(evening.lines) == evening.lines


def test_chosen_dice_show_once_the_seed_is_revealed(gm, monkeypatch):
    with monkeypatch.context() as loaded:
        loaded.setattr(DiceStream, "draw", lambda self, sides: sides)
        seq = gm.roll(ATTACK, key="k")["seq"]
    before = audited(gm.export())
    assert (before.failure, before.gaps["unrevealed_seed"].first_seqs) == (None, [seq])
    gm.post("seeds/rotate").expect(201)
    assert_caught(gm.export(), seq, "chosen, not drawn")


@pytest.mark.parametrize("asked", [FROLON, ATTACK, {"system": "notation", "expression": "2d6+3"}])
def test_a_larger_die_than_was_asked_for_shows_while_the_seed_is_secret(gm, asked):
    seq = gm.roll(asked)["seq"]
    lines = changed(gm.export(), seq, "body.dice.0.sides", 20)
    assert_caught(changed(lines, seq, "body.dice.0.faces.0", 17), seq, "is 20, and should be 6")


def test_every_part_of_every_result_in_turn(evening):
    for seq in vars(evening.seqs).values():
        for path in leaves(evening.lines[seq]["body"]["result"], ("body", "result")):
            lines = changed(evening.lines[: seq + 1], seq, path, nudged)
            assert_caught(lines, seq, ".".join(map(str, path[1:])))


@pytest.mark.parametrize(
    ("name", "path", "change", "words"),
    [
        ("first", "body.rules.house_rules.doubles", "once_per_face", 'should be "pairs"'),
        ("first", "body.request.gimmick", 5, "fewer dice"),
        ("first", "body.request.gimmick", 3, "dice.0.faces"),
        ("first", "body.request.gimmick", 101, "limit is 100"),
        ("first", "body.dice.0.source", "physical", "fewer dice"),
        ("first", "body.dice.0.sides", 0, "0 sides"),
        ("first", "body.dice", "none", "malformed"),
        ("first", "body.draw.position", 1, "batch that is not there"),
        ("first", "body.draw.position", -1, "batch that is not there"),
        ("first", "body.draw.nonce", "luckier", "chosen, not drawn"),
        ("first", "body.draw.nonce_by", "fate", "nonce"),
        ("first", "body.by.name", "Ben", "by.name"),
        ("first", "body.salt", "00", "salt"),
        ("first", "author", "nobody", "never issued"),
        ("first", "campaign", "another", "belongs to"),
        ("first", "at", "2026-01-01T00:00:00.000Z", "earlier"),
        ("first", "at", "tonight", "timestamp"),
        ("first", "at", "2026-99-99T99:99:99.000Z", "malformed"),
        ("defended", "body.result.may_counter", 1, "may_counter"),
        ("last", "body.dice.0.sides", 0, "0 sides"),
        ("campaign_opened", "body.players_enter_faces", "false", "should be false"),
        ("campaign_opened", "body.house_rules", {"Three_Rule": {"doubles": "pairs"}}, "malformed"),
        ("campaign_opened", "body.house_rules.three-rule.doubles", "Pairs", 'should be "pairs"'),
        ("seed_revealed", "body.seed", lambda seed: seed + "00", "not 32 bytes"),
        ("first", "sealed", True, "commitment"),
        ("first", "body.reader", "admin", "reader"),
        ("last", "body.dice.0.faces.0", 7, "does not have"),
        ("last", "body.result.consequence", "Dies", "consequence"),
        ("last", "body.draw.nonce", "first", "used its nonce before"),
        ("last", "body.draw.nonce", "batch", "used its nonce before"),
        ("private", "body.reader", "admin", "reader"),
        ("counter", "body.request.counter_to", 9, "refused"),
        ("campaign_opened", "body.commitments", {"public": "0", "hidden": "0"}, "used before"),
        ("key_issued", "body.id", "admin", "is taken"),
        ("key_issued", "sealed", True, "for all to see"),
        ("key_issued", "kind", "campaign_opened", "first entry"),
        ("key_revoked", "body.id", "nobody", "no key"),
        ("settings_changed", "body.players_enter_faces", "maybe", "true or false"),
        ("roll_voided", "body.seq", 1, "not a roll"),
        ("entry_unsealed", "body.body.result.total", 99, "the body that it shows"),
        ("entry_unsealed", "body.body.extra", 1, "the body that it shows"),
        ("seed_revealed", "body.seed", "00" * 32, "other than the one"),
    ],
)
def test_a_signed_lie(evening, name, path, change, words):
    seq = seq_of(evening, name)
    assert_caught(changed(evening.lines, seq, path, change), seq, words)


def test_a_stale_commitment_and_the_wrong_seeds(evening):
    lines, seqs = evening.lines, evening.seqs
    old = lines[1]["body"]["commitments"]
    for seq, commitment in [(seqs.last, old["public"]), (seqs.first, old["hidden"])]:
        assert_caught(changed(lines, seq, "body.draw.commitment", commitment), seq, "was current")


def test_a_crooked_rotation(evening):
    lines, seq = evening.lines, seq_of(evening, "seed_revealed")
    revealed = lines[1]["body"]["commitments"]["public"]
    assert_caught(changed(lines, seq, "body.commitments.public", revealed), seq, "used before")
    assert_caught(changed(lines, seq + 1, "body.seed", nudged), seq + 1, "other than the one")
    assert_caught(lines[: seq + 1] + lines[seq + 2 :], seq + 1, "a rotation")


def test_a_later_entry_with_the_same_seq_does_not_stand_in_for_chosen_dice(evening):
    seq = evening.seqs.first
    forged = signed_again(changed(evening.lines, seq, "body.draw.nonce", "luckier"))
    forged.insert(seq + 1, evening.lines[seq])
    assert audited(forged).failure.seq == seq


def test_a_batch_with_its_first_roll_thrown_away(evening):
    seq = evening.seqs.blind + 1
    assert_caught(evening.lines[:seq] + evening.lines[seq + 1 :], seq, "batch that is not there")


def test_authors_who_had_no_right(evening):
    lines, seqs = evening.lines, evening.seqs
    for seq, author, words in [
        (seqs.last, evening.cai, "revoked"),
        (seqs.last, evening.auditor, "Only a player or a gm"),
        (seqs.defended, evening.ana, "enter faces"),
        (seq_of(evening, "roll_voided"), evening.ana, "Only a gm"),
    ]:
        assert_caught(changed(lines, seq, "author", author.id), seq, words)


def test_a_sealed_roll_under_a_revoked_key_shows_even_to_players(evening):
    lines, seq = evening.ben.export(), evening.seqs.last
    lines[seq] |= {"author": evening.cai.id, "sealed": True, "body": None}
    assert_caught(lines, seq, "revoked")


@pytest.mark.parametrize("cheat", ["counter", "secret part", "peek"])
def test_a_service_that_skips_its_own_checks(gm, monkeypatch, cheat):
    ana = gm.invite("Ana")
    defence = gm.roll(part("defender", DRAGON, visibility="blind"))
    request = counter(gm.roll(DEFENDED)["seq"]) if cheat == "counter" else exchange(KARL, defence)
    with monkeypatch.context() as lax:
        lax.setattr("rollbook.ledger.plan.check_usable", lambda *_: None)
        lax.setattr("rollbook.ledger.citations.may_read", lambda *_: True)
        seq = [seat.roll(request) for seat in ([ana] if cheat == "peek" else [gm, gm])][-1]["seq"]
    if cheat == "peek":
        assert_caught(gm.export(), seq, "may not cite")
    else:
        assert_caught(ana.export(), seq, "already")


def test_a_log_cut_short_or_forked_shows_only_against_a_receipt(evening):
    lines, seq = evening.lines, evening.seqs.last
    forked = changed(lines, seq, "body.request.actor", "Someone else")
    for log, words in [(lines[:seq], "cut short"), (forked, "rewritten")]:
        assert audited(signed_again(log)).failure is None
        assert_caught(log, seq, words, receipts=[lines[1], lines[seq]])


def test_a_false_receipt_accuses_no_one(evening):
    seq = evening.seqs.first
    false = changed(evening.lines, seq, "body.result.successes", nudged)[seq]
    assert_caught(evening.lines, seq, "proves nothing", receipts=[false])


def test_a_receipt_from_another_campaign(evening):
    receipt = admin_of(make_app(MemoryStore())).open_campaign("other").roll(FROLON)
    assert_caught(evening.lines, 3, "another campaign", receipts=[receipt])


@pytest.mark.parametrize(
    ("path", "value"),
    [
        ("kind", "weather_changed"),
        ("body.weather", "rain"),
        ("body.by.via", "a-bot"),
        ("body.result.weather", "rain"),
        ("body.dice.0.colour", "red"),
        ("body.request.weather", "rain"),
        ("body.request.system", "tarot"),
        ("body.rules.version", 2),
        ("body.rules.house_rules.omens", "on"),
        ("body.draw.beacon", "1"),
        ("body.request.visibility", "whispered"),
    ],
)
def test_what_a_later_version_adds_is_hashed_and_reported_unchecked(evening, path, value):
    seq = evening.seqs.first
    lines = changed(evening.lines, seq, path, value)
    assert audited(lines).failure.seq == seq
    report = audited(signed_again(lines))
    assert (report.failure, report.gaps["unknown"].first_seqs) == (None, [seq])


@pytest.mark.parametrize(
    ("name", "path", "value"),
    [
        ("key_issued", "body.role", "bard"),
        ("settings_changed", "body.weather", "rain"),
        ("settings_changed", "body.players_roll", "on_sundays"),
        ("settings_changed", "body.house_rules.three-rule.doubles", "triples"),
    ],
)
def test_an_unknown_role_or_setting_is_unchecked(evening, name, path, value):
    seq = seq_of(evening, name)
    report = audited(signed_again(changed(evening.lines[: seq + 1], seq, path, value)))
    assert (report.failure, report.gaps["unknown"].first_seqs) == (None, [seq])


@pytest.mark.parametrize(
    ("name", "path"),
    [
        ("first", "body.result.outcome"),
        ("first", "body.by.role"),
        ("first", "body.rules.house_rules.doubles"),
        ("blind", "body.visibility"),
    ],
)
def test_an_unknown_value_fails_where_the_rest_of_the_log_fixes_it(evening, name, path):
    seq = seq_of(evening, name)
    assert_caught(changed(evening.lines, seq, path, "strange"), seq, path.removeprefix("body."))


@pytest.mark.parametrize("system", ["three-rule", "tarot"])
@pytest.mark.parametrize(
    ("path", "words"), [("body.draw.nonce_by", "nonce"), ("body.dice.0.source", "source")]
)
def test_an_unknown_way_to_draw_dice_fails_in_any_game(evening, system, path, words):
    seq = evening.seqs.first
    lines = changed(evening.lines, seq, "body.request.system", system)
    assert_caught(changed(lines, seq, path, "beacon"), seq, words)


def test_a_sealed_roll_holds_a_place_in_its_batch(gm):
    ana, blind = gm.invite("Ana"), FROLON | {"visibility": "blind"}
    gm.post("rolls/batch", {"rolls": [blind, FROLON, blind, FROLON]}, key="k").expect(201)
    lines = ana.export()
    assert audited(lines).failure is None
    assert_caught(changed(lines, 7, "body.draw.position", 2), 7, "batch that is not there")
    assert_caught([*lines, lines[4], lines[5]], 9, "used its nonce before")


def test_an_unknown_game_does_not_excuse_chosen_dice(evening):
    seq = evening.seqs.first
    lines = changed(evening.lines, seq, "body.request.system", "tarot")
    assert_caught(changed(lines, seq, "body.dice.0.faces.0", nudged), seq, "chosen, not drawn")
