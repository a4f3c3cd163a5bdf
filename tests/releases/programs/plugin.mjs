// A program written against the first release's JavaScript client, which calls all of it.
// Its argument is the path of the client.

import assert from "node:assert/strict";
import { argv, env } from "node:process";
import { pathToFileURL } from "node:url";

const client = await import(pathToFileURL(argv[2]));

const CLIMB = { system: "three-rule", actor: "Frolon", gimmick: 4 };
const DAMAGE = { system: "notation", expression: "2d6+3" };
const ATTACK = {
  system: "pip-combat",
  attacker: { name: "Karl", pips: 3, hit_dice: 1 },
  defender: { name: "Dragon", pips: 4, hit_dice: 8 },
};

async function all(items) {
  const found = [];
  for await (const item of items) found.push(item);
  return found;
}

const url = env.ROLLBOOK_URL;
const admin = new client.Rollbook({ url, token: env.ROLLBOOK_ADMIN_TOKEN, retryFor: 0 });
assert((await admin.systems()).some((system) => system.id === "pip-combat"));
const { campaign, key: gmKey } = await admin.openCampaign({ name: "Hen Ogledd" });
assert((await all(admin.campaigns())).some(({ id }) => id === campaign.id));
assert.equal(client.campaignOf(gmKey.token), campaign.id);

const gm = admin.with({ token: gmKey.token });
assert.equal((await gm.changeSettings({ name: "Rheged" })).name, "Rheged");
const key = await gm.issueKey({ name: "Ana", role: "player" });
const ana = gm.with({ token: (await gm.replaceToken(key.id)).token });
assert.equal((await ana.getCampaign()).you.name, "Ana");
await assert.rejects(gm.with({ token: key.token }).getCampaign(), client.UnauthenticatedError);

const idempotencyKey = client.newIdempotencyKey();
const climb = await ana.roll(CLIMB, { idempotencyKey });
assert.deepEqual(await ana.roll(CLIMB, { idempotencyKey }), climb);
assert.deepEqual(await gm.entry(climb.seq), climb);
assert.deepEqual((await gm.follow({ after: climb.seq - 1 }).next()).value, climb);
assert.deepEqual(await all(gm.rolls({ actor: "frolon", since: new Date(0) })), [climb]);
assert.match(climb.explanation.summary, /Frolon/);
assert.equal(client.dieTerms(climb)[0].number, 4);

const asAna = admin.with({ campaign: campaign.id, actingAs: key.id });
const [blind, attack] = await asAna.rollBatch([{ ...DAMAGE, visibility: "blind" }, ATTACK]);
assert.deepEqual([blind.body, attack.body.by.via], [null, "admin"]);
assert.equal((await gm.unseal(blind.seq)).body.body.request.expression, "2d6+3");
assert.equal((await gm.void(attack.seq, "Too soon")).body.seq, attack.seq);
assert.equal((await ana.odds(CLIMB)).outcomes.failure.fraction, "13/81");
assert.equal((await ana.stats({ actor: "Frolon" })).dice[0].rolled, 4);

const [{ body: revealed }] = await gm.rotateSeeds();
const { draw, dice } = climb.body;
assert.equal((await ana.verify(climb)).status, "passed");
assert.equal(await client.commitmentTo(revealed.seed), draw.commitment);
const stream = { ...draw, campaign: campaign.id, author: key.id };
const redrawn = await client.drawDice(revealed.seed, stream, [{ sides: 6, count: 4 }]);
assert.deepEqual(redrawn, [dice[0].faces]);
assert.equal(await client.digest(JSON.parse(client.canonical(climb.body))), climb.body_hash);
assert.equal(await client.thumbprint((await gm.jwks()).keys[0]), climb.kid);

await assert.rejects(ana.roll({ ...CLIMB, gimmick: -1 }), client.InvalidRequestError);
await assert.rejects(ana.void(climb.seq, "No"), client.ForbiddenError);
await assert.rejects(ana.entry(9999), client.NotFoundError);
await assert.rejects(gm.void(attack.seq, "Again"), client.ConflictError);

// Sheets and calls came after the first release.
if (gm.putCharacter) {
  await gm.putCharacter("frolon", { name: "Frolon", player: key.id, values: { Climbing: 3 } });
  const sheet = await gm.changeCharacter("frolon", { values: { Climbing: 4 } });
  assert.deepEqual(await ana.character("frolon"), sheet);
  assert.deepEqual(await all(ana.characters()), [sheet]);
  const request = { system: "three-rule", character: "frolon" };
  const [first, second] = await gm.call([{ request }, { request }]);
  assert.equal((await ana.answer(first.seq, { trait: "Climbing" })).body.result.pool, 4);
  assert.deepEqual(await all(ana.calls()), [second]);
  const sum = await ana.roll({ system: "notation", expression: "19+5" });
  const findings = (await gm.review()).players.flatMap((player) => player.findings);
  assert(findings.some(({ seqs }) => seqs.includes(sum.seq)));
  assert.equal((await gm.cancel(second.seq, "Too late")).body.seq, second.seq);
  assert((await gm.retireCharacter("frolon")).retired_at);
}

assert((await gm.revokeKey(key.id)).revoked_at);
assert.equal((await all(gm.keys())).length, 2);

// A log that holds everything new: the verifier fails none of it, and draws its dice again.
const newest = admin.with({ campaign: env.ROLLBOOK_CAMPAIGN });
const [first, ...entries] = (await all(newest.export())).map((line) => JSON.parse(line));
assert.deepEqual(await all(newest.entries()), entries);
assert.equal(client.whyCannotVerify(), null);
const verifier = new client.Verifier({ campaign: first.campaign });
verifier.trust(first.jwks);
for (const entry of entries) await verifier.add(entry);
for (const entry of entries) {
  const report = await verifier.check(entry);
  assert(await verifier.knowsSigner(entry));
  assert.notEqual(report.status, "failed", JSON.stringify(report));
  const groups = entry.kind === "roll" ? entry.body.dice : [];
  if (groups.length && groups.every(({ source }) => source === "service")) {
    assert.equal(report.checks.dice.status, "passed", JSON.stringify(report));
  }
}
