// The verifier against the log of docs/vectors.json, spoilt by a stranger or by the service itself.

import assert from "node:assert/strict";
import { createHash, generateKeyPairSync, sign } from "node:crypto";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { canonical, thumbprint, Verifier } from "../../functions/rollbook/web/rollbook.js";

const { log } = JSON.parse(readFileSync(new URL("../../docs/vectors.json", import.meta.url)));
const [ROLL, PRIVATE_ROLL, PUBLIC_SEED, HIDDEN_SEED] = [4, 6, 7, 8];

const { publicKey, privateKey } = generateKeyPairSync("ed25519");
const jwk = publicKey.export({ format: "jwk" });
const kid = await thumbprint(jwk);
const sha256 = (text) => createHash("sha256").update(text).digest("hex");

function changed(seq, change) {
  const entries = structuredClone(log.entries);
  change(entries[seq - 1], entries);
  return entries;
}

/** As a dishonest service would write them: whatever they say, they are chained and signed. */
function signedAnew(entries, prev = "0".repeat(64)) {
  return entries.map(({ format, campaign, kind, at, author, sealed, body }, place) => {
    const body_hash = sha256(canonical(body));
    const header = {
      format,
      campaign,
      seq: place + 1,
      kind,
      at,
      author,
      sealed,
      kid,
      prev,
      body_hash,
    };
    const signature = sign(null, Buffer.from(canonical(header)), privateKey).toString("base64url");
    prev = sha256(canonical(header));
    return { ...header, hash: prev, signature, body };
  });
}

async function report(entries, seq, options) {
  const verifier = new Verifier({
    campaign: "hen-ogledd",
    jwks: { keys: [...log.jwks.keys, jwk] },
  });
  for (const entry of entries) await verifier.add(entry);
  const { status, checks } = await verifier.check(
    entries.find((entry) => entry.seq === seq),
    options,
  );
  const having = (wanted) => Object.keys(checks).filter((name) => checks[name].status === wanted);
  return { status, failed: having("failed"), unchecked: having("unchecked") };
}

const PASSED = { status: "passed", failed: [], unchecked: [] };
const lacking = (...unchecked) => ({ status: "incomplete", failed: [], unchecked });
const failures = async (...what) => (await report(...what)).failed;
const without = (seq) => log.entries.filter((entry) => entry.seq !== seq);

test("a sound log passes, in any order", async () => {
  assert.deepEqual(await report(log.entries.toReversed(), ROLL), PASSED);
  assert.deepEqual(await report(signedAnew(log.entries), PRIVATE_ROLL), PASSED);
});

test("a change to any signed value fails", async () => {
  function* leaves(value, path = []) {
    if (typeof value !== "object") yield path;
    else for (const name of Object.keys(value)) yield* leaves(value[name], [...path, name]);
  }
  const { explanation, voided_by, unsealed_by, countered_by, cited_by, ...signed } =
    log.entries[ROLL - 1];
  const verifier = new Verifier({ campaign: "hen-ogledd", jwks: log.jwks });
  for (const path of leaves(signed)) {
    const entry = structuredClone(signed);
    const holder = path.slice(0, -1).reduce((value, name) => value[name], entry);
    const old = holder[path.at(-1)];
    holder[path.at(-1)] = typeof old === "string" ? `A${old}` : old - 1;
    assert.equal((await verifier.check(entry)).status, "failed", path.join("."));
  }
});

test("a signature is good only from its own entry, key and campaign", async () => {
  const swapped = changed(ROLL, (entry, [first]) => (entry.signature = first.signature));
  assert.deepEqual(await failures(swapped, ROLL), ["signature"]);
  const elsewhere = signedAnew(changed(ROLL, (entry) => (entry.campaign = "other")));
  assert.ok((await failures(elsewhere, ROLL)).includes("signature"));
  const impostor = new Verifier({
    campaign: "hen-ogledd",
    jwks: { keys: [{ ...jwk, kid: log.entries[0].kid }] },
  });
  assert.equal(await impostor.knowsSigner(log.entries[0]), false);
});

test("only a sealed body may be withheld", async () => {
  const withheld = (seq) => changed(seq, (entry) => (entry.body = null));
  assert.deepEqual(await failures(withheld(ROLL), ROLL), ["body"]);
  assert.deepEqual(await report(withheld(PRIVATE_ROLL), PRIVATE_ROLL), lacking("body", "dice"));
  assert.deepEqual(await report(withheld(HIDDEN_SEED), PRIVATE_ROLL), lacking("dice"));
});

test("what rests on an entry that is missing or forged is unchecked", async () => {
  assert.deepEqual(await report(without(ROLL - 1), ROLL), lacking("chain", "dice"));
  assert.deepEqual(await report(without(1), ROLL), lacking("dice"));
  assert.deepEqual(await report(without(PUBLIC_SEED), ROLL), lacking("dice"));
  const forged = changed(ROLL - 1, (entry) => (entry.signature = "A".repeat(86)));
  assert.deepEqual(await report(forged, ROLL), lacking("chain", "dice"));
});

test("a check that needs the whole log is left out until that has been read", async () => {
  const { campaign } = log.entries[0];
  const again = { ...log.entries[ROLL - 1], at: log.entries.at(-1).at };
  const reported = async (entries, entry) => {
    const verifier = new Verifier({ campaign, jwks: { keys: [jwk] } });
    for (const each of entries) await verifier.add(each);
    const { checks } = await verifier.check(entry);
    return ["form", "key", "history"].map((name) => checks[name]?.status);
  };
  const entries = signedAnew([...log.entries, again]);
  const [roll, repeat] = [entries[ROLL - 1], entries.at(-1)];
  assert.deepEqual(await reported(entries, roll), ["passed", "passed", "passed"]);
  assert.deepEqual(await reported(entries.slice(ROLL - 1), roll), ["passed", undefined, undefined]);
  assert.deepEqual(await reported(entries.slice(ROLL - 1), repeat), [
    "passed",
    undefined,
    "failed",
  ]);
  const keysWithheld = entries.map((it) => (it.kind === "key_issued" ? { ...it, body: null } : it));
  assert.deepEqual(await reported(keysWithheld, roll), ["passed", undefined, undefined]);
});

test("a broken chain, a clock set back and a fork each fail", async () => {
  const other = signedAnew(log.entries);
  assert.deepEqual(await failures([...log.entries.slice(0, 3), other[3]], ROLL), ["chain"]);
  assert.deepEqual(await failures(signedAnew(log.entries, "1".repeat(64)), 1), ["chain"]);
  const backdated = signedAnew(changed(ROLL, (entry) => (entry.at = "2020-01-01T00:00:00.000Z")));
  assert.deepEqual(await failures(backdated, ROLL), ["chain"]);
  assert.deepEqual(await failures([...log.entries, other[ROLL - 1]], ROLL), ["chain"]);
});

test("a service that cheats with its dice is caught", async () => {
  const cheats = {
    "chooses the faces": ({ body }) => (body.dice[0].faces = [6, 6, 6, 6]),
    "draws from another nonce": ({ body }) => (body.draw.nonce = "second-roll"),
    "has dice from nowhere": ({ body }) => (body.dice[0].source = "oracle"),
    "uses a seed that it had not committed to": (_, [{ body }]) =>
      (body.commitments.public = "0".repeat(64)),
    "rolls a die with no sides": ({ body }) => (body.dice[0].sides = 0),
    "reveals the seed first": (_, entries) => {
      const { body } = entries[PUBLIC_SEED - 1];
      Object.assign(entries[2], { kind: "seed_revealed", body: { ...body, ...entries[0].body } });
    },
  };
  for (const [name, cheat] of Object.entries(cheats)) {
    assert.ok((await failures(signedAnew(changed(ROLL, cheat)), ROLL)).includes("dice"), name);
  }
});

test("revealing another seed fails, and proves no dice", async () => {
  for (const [seed, roll] of [
    [PUBLIC_SEED, ROLL],
    [HIDDEN_SEED, PRIVATE_ROLL],
  ]) {
    const entries = signedAnew(changed(seed, ({ body }) => (body.seed = "ab".repeat(32))));
    assert.deepEqual(await failures(entries, seed), ["seed"]);
    assert.deepEqual(await report(entries, roll), lacking("dice"));
  }
});

test("the nonce must be the one that was sent", async () => {
  assert.deepEqual(await report(log.entries, ROLL, { nonce: "first-roll" }), PASSED);
  assert.deepEqual(await failures(log.entries, ROLL, { nonce: "mine" }), ["nonce"]);
});

test("physical dice, and whatever is newer than the client, are unchecked", async () => {
  const after = (change) => report(signedAnew(changed(ROLL, change)), ROLL);
  const entered = { group: "more", sides: 6, faces: [6], source: "physical" };
  assert.deepEqual(await after(({ body }) => body.dice.push(entered)), lacking("dice"));
  assert.deepEqual(await after(({ body }) => (body.dice = [entered])), lacking("dice"));
  assert.deepEqual(await after((entry) => (entry.kind = "card_drawn")), lacking("kind"));
  assert.deepEqual(
    await after((entry) => (entry.format = 2)),
    lacking("signature", "body", "chain", "dice"),
  );
});

test("where there is no Ed25519, a signature is unchecked", async (t) => {
  t.mock.method(crypto.subtle, "verify", () =>
    Promise.reject(new DOMException("", "NotSupportedError")),
  );
  assert.deepEqual(await report(log.entries, ROLL), lacking("signature"));
});

test("a deletion is the admin's, and nothing comes after it", async () => {
  const last = log.entries.at(-1);
  const body = { salt: "ab".repeat(16), by: { name: "admin", role: "gm" } };
  const deletion = { ...last, kind: "campaign_deleted", author: "admin", sealed: false, body };
  const end = log.entries.length + 1;
  assert.deepEqual(await report(signedAnew([...log.entries, deletion]), end), PASSED);
  const byTheGm = { ...deletion, author: last.author, body: { ...body, by: last.body.by } };
  assert.deepEqual(await failures(signedAnew([...log.entries, byTheGm]), end), ["key"]);
  for (const kind of ["campaign_deleted", "settings_changed", "card_drawn"]) {
    const entries = signedAnew([...log.entries, deletion, ...Array(2).fill({ ...deletion, kind })]);
    for (const seq of [end + 1, end + 2]) assert.deepEqual(await failures(entries, seq), ["history"]);
  }
});
