"""Forgeries of hashes, signatures, the chain, authors, the head, links and receipts."""

from rollbook.proof.keyring import Keyring
from tests.support.cast import FROLON
from tests.verify.failing_logs.table import Forged, forgery, written_by
from tests.verify.forgery import changed, nudged, signed, signed_again

STRANGER = Keyring("someone-who-is-not-the-service-at-all").signing_key


def ending_in(table, change):
    """A roll is the last entry, and `change` makes another of it. The head is made to agree."""
    seq = table.ana.roll(FROLON)["seq"]
    first, *entries, honest = table.export()
    last = change(honest)
    return Forged([first | {"head": {"seq": seq, "hash": last["hash"]}}, *entries, last], seq)


@forgery("signature", "hash is not that of its header")
def wrong_hash(table):
    """Its hash is not that of its header."""
    return ending_in(table, lambda it: it | {"hash": nudged(it["hash"])})


@forgery("signature", "signature is false")
def wrong_signature(table):
    """Its signature was made with another key than the one that its kid names."""
    return ending_in(table, lambda it: it | {"signature": signed(it, STRANGER)["signature"]})


@forgery("signature", "not among the public keys")
def unknown_signer(table):
    """It is signed by a key that is not in the JWKS."""
    return ending_in(table, lambda it: signed(it, STRANGER))


@forgery("signature", "not among the public keys")
def key_under_a_false_name(table):
    """Its kid is one that a JWK claims, and is not that key's thumbprint."""
    impostor = Keyring("someone-who-is-not-the-service-at-all").signing_key
    impostor.public.kid = nudged(impostor.public.kid)
    log, seq, _ = ending_in(table, lambda it: signed(it, impostor))
    jwk = impostor.public.jwk | {"kid": impostor.public.kid}
    return Forged(changed(log, 0, "jwks.keys", lambda keys: [*keys, jwk]), seq)


@forgery("signature", "body is not the one that was signed")
def changed_body(table):
    """Its body does not hash to its body_hash."""
    return ending_in(table, lambda it: changed([it], 0, "body.request.actor", "Bryn")[0])


@forgery("signature", "left out")
def open_entry_without_a_body(table):
    """It has no body, and is not sealed."""
    return ending_in(table, lambda it: it | {"body": None})


@forgery("signature", "format 0")
def wrong_format(table):
    """Its format is not the export's."""
    return ending_in(table, lambda it: signed(it | {"format": 0}))


@forgery("chain", "belongs to the campaign")
def another_campaign(table):
    """It belongs to another campaign."""
    return ending_in(table, lambda it: signed(it | {"campaign": "elsewhere"}))


@forgery("chain", "out of place")
def skipped_seq(table):
    """The entry that stands in its place has the next seq."""
    log, seq, _ = ending_in(table, lambda it: signed(it | {"seq": it["seq"] + 1}))
    return Forged(changed(log, 0, "head.seq", seq + 1), seq)


@forgery("chain", "its prev")
def wrong_prev(table):
    """Its prev is not the hash of the entry before."""
    return ending_in(table, lambda it: signed(it | {"prev": nudged(it["prev"])}))


@forgery("chain", "its prev")
def first_entry_with_a_past(table):
    """It is the first entry, and its prev is not 64 zeros."""
    first, opening, *_ = table.export()
    opening = signed(opening | {"prev": nudged(opening["prev"])})
    return Forged([first | {"head": {"seq": 1, "hash": opening["hash"]}}, opening], 1)


@forgery("chain", "dated earlier")
def time_goes_back(table):
    """It is dated before the entry before it."""
    return ending_in(table, lambda it: signed(it | {"at": "2026-03-01T18:59:59.999Z"}))


@forgery("chain", "not a UTC timestamp")
def misspelt_time(table):
    """Its time lacks the three decimals."""
    return ending_in(table, lambda it: signed(it | {"at": "2026-03-01T19:00:01Z"}))


@forgery("author", "never issued")
def author_without_a_key(table):
    """No key with its author's id was issued."""
    return table.lie(table.ana.roll(FROLON)["seq"], "author", nudged)


@forgery("author", "revoked")
def revoked_author(table):
    """Its author's key had been revoked."""
    table.ana.roll(FROLON)
    table.gm.send("DELETE", f"keys/{table.ana.id}").expect(200)
    return table.too_late()


@forgery("chain", "after the campaign was deleted")
def entry_after_the_deletion(table):
    """It follows a campaign_deleted entry."""
    seq = table.ana.roll(FROLON)["seq"]
    *lines, roll = table.export()
    body = {"salt": roll["body"]["salt"], "by": {"name": "admin", "role": "gm"}}
    deletion = roll | {"kind": "campaign_deleted", "author": "admin", "body": body}
    return Forged(signed_again([*lines, deletion, roll]), seq + 1)


@forgery("author", "Only a player or a gm")
def roll_by_a_viewer(table):
    """It is a roll, and its author is a viewer."""
    viewer = table.gm.invite("Cai", "viewer")
    return table.lie(table.ana.roll(FROLON)["seq"], *written_by(viewer, "Cai", "viewer"))


@forgery("author", "Only a gm")
def void_by_a_player(table):
    """It is a void, and its author is a player."""
    void = table.correct(table.ana.roll(FROLON)["seq"], "void")
    return table.lie(void, *written_by(table.ana, "Ana", "player"))


@forgery("author", "by.name")
def another_name(table):
    """Its by has another name than its author's key."""
    return table.lie(table.ana.roll(FROLON)["seq"], "body.by.name", "Ben")


@forgery("author", "by.role")
def another_role(table):
    """Its by has another role than its author's key."""
    return table.lie(table.ana.roll(FROLON)["seq"], "body.by.role", "gm")


@forgery("head", "it is missing")
def ends_before_its_head(table):
    """It is missing, and the first line names it as the head."""
    seq = table.ana.roll(FROLON)["seq"]
    return Forged(table.export()[:seq], seq)


@forgery("head", "not the head")
def another_head(table):
    """Its hash is not the one that the first line gives for the head."""
    seq = table.ana.roll(FROLON)["seq"]
    return Forged(changed(table.export(), 0, "head.hash", nudged), seq)


@forgery("links", "voided_by is 5")
def link_that_nothing_made(table):
    """Its voided_by names an entry that is not a void."""
    seq, other = (table.ana.roll(FROLON)["seq"] for _ in range(2))
    return Forged(changed(table.export(), seq, "voided_by", other), seq)


@forgery("links", "voided_by is empty")
def link_denied(table):
    """Its voided_by is null, though it was voided well before the head."""
    seq = table.ana.roll(FROLON)["seq"]
    table.correct(seq, "void")
    table.gm.app.service.clock.sleep(60)
    table.ana.roll(FROLON)
    return Forged(changed(table.export(), seq, "voided_by", None), seq)


@forgery("receipts", "cut short")
def cut_short(table):
    """There is a receipt for it, and the log ends before it."""
    seq = table.ana.roll(FROLON)["seq"]
    lines = table.export()
    return Forged(signed_again(lines[:seq]), seq, (lines[seq],))


@forgery("receipts", "rewritten")
def rewritten(table):
    """It differs from its receipt, and both are signed."""
    seq = table.ana.roll(FROLON)["seq"]
    return table.lie(seq, "body.request.actor", "Bryn")._replace(receipts=(table.export()[seq],))


@forgery("receipts", "proves nothing")
def unsigned_receipt(table):
    """The receipt for it has its hash, and a false signature."""
    seq = table.ana.roll(FROLON)["seq"]
    lines = table.export()
    receipt = lines[seq] | {"signature": signed(lines[seq], STRANGER)["signature"]}
    return Forged(lines, seq, (receipt,))
