"""docs/vectors.json, against both Rollbook and a reference that shares no code with it."""

import json

import pytest
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PublicKey

from rollbook.proof.announcement import is_announced_by
from rollbook.proof.canonical import canonical, digest
from rollbook.proof.chain import header_bytes
from rollbook.proof.signing import PublicKey
from rollbook.proof.stream import DiceStream, Nonce, commitment_to
from rollbook.rules.dice import Tray
from tests.support import reference
from tests.support.audit import audited
from tests.support.stack import ROOT

VECTORS = json.loads((ROOT / "docs/vectors.json").read_text(encoding="utf-8"))


@pytest.mark.parametrize("vector", VECTORS["canonical"])
def test_canonical_bytes(vector):
    assert canonical(vector["value"]) == reference.jcs(vector["value"]) == vector["jcs"].encode()
    assert digest(vector["value"]) == vector["sha256"]


@pytest.mark.parametrize("vector", VECTORS["thumbprints"])
def test_thumbprints(vector):
    assert PublicKey(vector["jwk"]["x"]).kid == reference.thumbprint(vector["jwk"]) == vector["kid"]


@pytest.mark.parametrize("vector", VECTORS["streams"], ids=lambda vector: vector["note"])
def test_dice_streams(vector):
    inputs = ("seed", "campaign", "author", "nonce_by", "nonce", "position")
    words = reference.words(*(vector[name] for name in inputs))
    seed, nonce = bytes.fromhex(vector["seed"]), Nonce(vector["nonce_by"], vector["nonce"])
    stream = DiceStream(seed, vector["campaign"], vector["author"], nonce, vector["position"])
    assert commitment_to(seed) == vector["commitment"]
    for group in vector["dice"]:
        count, sides, fate = len(group["faces"]), group["sides"], group.get("fate", False)
        assert Tray(stream.draw, {}).roll("any", count, sides, fate=fate) == group["faces"]
        assert reference.faces(words, count, sides, fate) == group["faces"]


def test_the_first_stream_is_the_one_that_was_published():
    stream = DiceStream(bytes(range(32)), "hen-ogledd", "admin", Nonce("client", "first-roll"), 0)
    drawn = [stream.draw(sides) for sides in [6] * 10 + [20] * 2]
    assert drawn == [4, 4, 5, 6, 6, 5, 6, 1, 3, 5, 7, 14]


def test_the_announcement():
    jwks, signed = VECTORS["announcement"]["jwks"], VECTORS["announcement"]["signed"].encode()
    in_use, *retired = jwks["keys"]
    assert signed == reference.jcs(
        ["rollbook/1/keys", list(map(reference.thumbprint, jwks["keys"]))]
    )
    for jwk, announcement in zip(retired, jwks["announcements"], strict=True):
        assert announcement["kid"] == reference.thumbprint(jwk)
        key = Ed25519PublicKey.from_public_bytes(reference.unbase64(jwk["x"]))
        key.verify(reference.unbase64(announcement["signature"]), signed)
        assert is_announced_by(PublicKey(jwk["x"]), jwks)
        assert not is_announced_by(PublicKey(jwk["x"]), jwks | {"keys": [*retired, in_use]})
    assert not is_announced_by(PublicKey(in_use["x"]), jwks)


def test_the_log():
    log = VECTORS["log"]
    entries, last = log["entries"], log["entries"][-1]
    assert header_bytes(entries[0]) == log["first_header"].encode()
    assert reference.check_log(entries, log["jwks"]) == 3
    head = {"seq": last["seq"], "hash": last["hash"]}
    first_line = {"format": 1, "campaign": "hen-ogledd", "head": head, "jwks": log["jwks"]}
    report = audited([first_line, *entries])
    assert (report.failure, report.rolls["redrawn"]) == (None, 3)
