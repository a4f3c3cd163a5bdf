"""Format 1 as the manual gives it, sharing no code with Rollbook and no JCS library."""

import base64
import hashlib
import hmac
import itertools
import json

from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PublicKey

HEADER = "format campaign seq kind at author sealed kid prev body_hash"


def jcs(value):
    if isinstance(value, dict):
        names = sorted(value, key=lambda name: name.encode("utf-16-be"))
        return b"{%b}" % b",".join(jcs(name) + b":" + jcs(value[name]) for name in names)
    if isinstance(value, list):
        return b"[%b]" % b",".join(map(jcs, value))
    assert not isinstance(value, float)
    return json.dumps(value, ensure_ascii=False).encode()


def sha256(data):
    return hashlib.sha256(data).hexdigest()


def header_of(entry):
    return jcs({name: entry[name] for name in HEADER.split()})


def unbase64(text):
    return base64.urlsafe_b64decode(text + "==")


def thumbprint(jwk):
    hashed = hashlib.sha256(jcs({name: jwk[name] for name in ("crv", "kty", "x")})).digest()
    return base64.urlsafe_b64encode(hashed).decode().rstrip("=")


def words(seed, campaign, author, nonce_by, nonce, position):
    for index in itertools.count():
        message = jcs(["rollbook/1/dice", campaign, author, nonce_by, nonce, position, index])
        block = hmac.new(bytes.fromhex(seed), message, hashlib.sha256).digest()
        yield from (int.from_bytes(block[at : at + 4], "big") for at in range(0, 32, 4))


def faces(stream, count, sides, fate=False):
    fair = (word for word in stream if word < 2**32 - 2**32 % sides)
    return [word % sides + (-1 if fate else 1) for word in itertools.islice(fair, count)]


def check_log(entries, jwks):
    """Asserts hashes, chain, signatures and dice. Returns how many rolls it drew again."""
    keys = {thumbprint(jwk): unbase64(jwk["x"]) for jwk in jwks["keys"]}
    bodies = [entry["body"] for entry in entries if entry["body"]]
    seeds = {sha256(bytes.fromhex(each["seed"])): each["seed"] for each in bodies if "seed" in each}
    previous, redrawn = "0" * 64, 0
    for seq, entry in enumerate(entries, 1):
        header, body = header_of(entry), entry["body"]
        assert (entry["seq"], entry["prev"], entry["hash"]) == (seq, previous, sha256(header))
        key = Ed25519PublicKey.from_public_bytes(keys[entry["kid"]])
        key.verify(unbase64(entry["signature"]), header)
        assert body is None or sha256(jcs(body)) == entry["body_hash"]
        if body and entry["kind"] == "roll" and body["draw"]["commitment"] in seeds:
            _check_dice(entry, seeds[body["draw"]["commitment"]])
            redrawn += 1
        previous = entry["hash"]
    return redrawn


def _check_dice(entry, seed):
    draw = [entry["body"]["draw"][name] for name in ("nonce_by", "nonce", "position")]
    stream = words(seed, entry["campaign"], entry["author"], *draw)
    for group in entry["body"]["dice"]:
        if group["source"] == "service":
            count = len(group["faces"])
            assert group["faces"] == faces(stream, count, group["sides"], group.get("fate"))
