// The client against a real service.

import assert from "node:assert/strict";
import { test } from "node:test";
import { dieTerms, inviteIn, Rollbook, Verifier } from "../../functions/rollbook/web/rollbook.js";

const admin = new Rollbook({
  url: process.env.ROLLBOOK_URL,
  token: process.env.ROLLBOOK_ADMIN_TOKEN,
});
const FROLON = { system: "three-rule", actor: "Frolon", gimmick: 4 };

async function openTable() {
  const gm = admin.with({ token: (await admin.openCampaign({ name: "Hen Ogledd" })).key.token });
  const key = await gm.issueKey({ name: "Ana", role: "player" });
  return { gm, key, ana: gm.with({ token: key.token }) };
}

async function all(items) {
  const found = [];
  for await (const item of items) found.push(item);
  return found;
}

function losingAnAnswer(client) {
  let calls = 0;
  return client.with({
    async fetch(...request) {
      const response = await fetch(...request);
      if (calls++ === 0) throw new TypeError("fetch failed");
      return response;
    },
  });
}

test("a public roll's dice are checked once the seeds are rotated", async () => {
  const { gm, ana } = await openTable();
  const request = { system: "notation", expression: "9d6x + 4dF + 3d10000r<5000" };
  const entries = [await ana.roll(request), ...(await ana.rollBatch([FROLON, request]))];
  for (const entry of entries)
    assert.equal((await ana.verify(entry)).checks.dice.status, "unchecked");
  await gm.rotateSeeds();
  for (const entry of entries) {
    const { status, checks } = await ana.verify(entry);
    assert.equal(status, "passed");
    assert.deepEqual(Object.keys(checks), [
      ...["signature", "body", "chain", "dice", "form", "key", "history"],
      ...["request", "author", "position", "nonce"],
    ]);
  }
});

test("sheets are kept, rolls are called for, and every new entry verifies", async () => {
  const { gm, ana, key } = await openTable();
  const values = { Prowess: 3, Lore: 2, hit_dice: 1 };
  await gm.putCharacter("karl", { name: "Karl", player: key.id, values });
  await gm.putCharacter("orc", { name: "Orc", secret: true, defends_with: "Prowess", values });
  const changed = await gm.changeCharacter("karl", { values: { Lore: null, armor: 1 } });
  assert.deepEqual(changed.values, { Prowess: 3, hit_dice: 1, armor: 1 });
  assert.deepEqual(await all(ana.characters()), [changed, await ana.character("orc")]);

  const sides = { attacker: { character: "karl" }, defender: { character: "orc" } };
  const request = { system: "pip-combat", ...sides, tags: ["ambush"] };
  const [first, second] = await gm.call([{ request }, { request }]);
  const answer = await ana.answer(first.seq, { trait: "Prowess" });
  assert.deepEqual([answer.body.request.call, answer.body.result.attacker.pool], [first.seq, 4]);
  assert.equal((await ana.verify(answer)).checks.nonce.status, "passed");
  assert.deepEqual(await all(ana.calls()), [second]);
  const sum = await ana.roll({ system: "notation", expression: "19+5", tags: ["sums"] });
  const { players } = await gm.review({ tag: "sums" });
  assert.deepEqual(players[0].findings[0].seqs, [sum.seq]);
  await gm.cancel(second.seq, "The orc flees");
  await assert.rejects(ana.answer(second.seq), { name: "ConflictError", code: "cancelled" });
  assert.equal((await all(ana.rolls({ character: "karl" })))[0].seq, answer.seq);
  assert.equal((await ana.stats({ tag: "ambush" })).rolls, 1);

  assert.ok((await gm.retireCharacter("orc")).retired_at);
  await gm.rotateSeeds();
  for await (const entry of gm.entries()) {
    if (entry.seq === sum.seq) continue; // It has no dice to check.
    const report = await gm.verify(entry);
    assert.equal(report.status, "passed", JSON.stringify(report));
  }
});

test("a blind roll is checked only as far as it has been unsealed", async () => {
  const { gm, ana } = await openTable();
  const { seq } = await ana.roll({ ...FROLON, visibility: "blind" });
  const seen = async () => {
    const { body, dice } = (await ana.verify(await ana.entry(seq))).checks;
    return [body.status, dice.status];
  };
  const [, hidden] = await gm.rotateSeeds();
  assert.deepEqual(await seen(), ["unchecked", "unchecked"]);
  await gm.unseal(seq);
  assert.deepEqual(await seen(), ["passed", "unchecked"]);
  await gm.unseal(hidden.seq, { confirm: true });
  assert.deepEqual(await seen(), ["passed", "passed"]);
});

test("the end of a log is enough to pass its rolls", async () => {
  const { gm, ana } = await openTable();
  const [rotation] = await gm.rotateSeeds();
  const rolls = await ana.rollBatch([FROLON, FROLON]);
  await gm.rotateSeeds();
  const verifier = new Verifier({ campaign: gm.campaign, jwks: await gm.jwks() });
  for await (const entry of gm.entries({ after: rotation.seq - 1 })) await verifier.add(entry);
  for (const roll of rolls) assert.equal((await verifier.check(roll)).status, "passed");
});

test("with keys pinned, the service's own are not trusted", async () => {
  const { gm } = await openTable();
  const entry = await gm.roll(FROLON);
  const signature = async (jwks) => (await gm.with({ jwks }).verify(entry)).checks.signature.status;
  assert.equal(await signature(await gm.jwks()), "passed");
  assert.equal(await signature({ keys: [] }), "failed");
});

test("a receipt shows up a log that was cut short", async () => {
  const { gm } = await openTable();
  const receipt = await gm.roll(FROLON);
  const withoutIt = async (...request) => {
    const answer = await (await fetch(...request)).json();
    return Response.json({ ...answer, items: answer.items?.slice(0, -1) });
  };
  const { status, checks } = await gm.with({ fetch: withoutIt }).verify(receipt);
  assert.deepEqual(
    [status, checks.signature.status, checks.chain.status],
    ["failed", "passed", "failed"],
  );
});

test("a follower gets every entry once while others roll", async () => {
  const { gm, ana } = await openTable();
  const rolling = Promise.all(Array.from({ length: 12 }, () => ana.roll(FROLON)));
  const seqs = [];
  for await (const { seq } of gm.follow({ interval: 5 })) if (seqs.push(seq) === 15) break;
  await rolling;
  assert.deepEqual(
    seqs,
    Array.from({ length: 15 }, (_, place) => place + 1),
  );
  assert.equal((await all(gm.rolls({ actor: "frolon", limit: 5 }))).length, 12);
});

test("a backend acts as a key, and never as the admin by accident", async () => {
  const { gm, key } = await openTable();
  const as = (actingAs) => admin.with({ campaign: gm.campaign, actingAs });
  const { body } = await as(key.id).roll(FROLON);
  assert.deepEqual(body.by, { name: "Ana", role: "player", via: "admin" });
  await assert.rejects(as(undefined).roll(FROLON), { name: "UnauthenticatedError" });
});

test("an invite is made once and spent once, though both answers are lost", async () => {
  const { gm } = await openTable();
  const { code, ...invite } = await losingAnAnswer(gm).invite({ role: "viewer" });
  assert.deepEqual(await all(gm.invites()), [invite]);
  assert.deepEqual(inviteIn(code), { code, campaign: gm.campaign, form: "open" });

  const stranger = new Rollbook({ url: gm.url });
  await assert.rejects(stranger.join({ code }), { name: "InvalidRequestError" });
  await assert.rejects(stranger.join({ code: code.slice(0, -1), name: "Bo" }), TypeError);
  const link = `${gm.url}/#invite=${code}`;
  const { token } = await losingAnAnswer(stranger).join({ code: link, name: "Bo" });
  const { you } = await stranger.with({ token }).getCampaign();
  assert.deepEqual([you.name, you.role, (await all(gm.keys())).length], ["Bo", "viewer", 3]);
  const refusal = { name: "UnauthenticatedError", reason: "invite_spent" };
  await assert.rejects(stranger.join({ code, name: "Cy" }), refusal);
});

test("an invite back replaces a token, unless it is withdrawn", async () => {
  const { gm, ana, key } = await openTable();
  const [first, second] = [await gm.invite({ key: key.id }), await gm.invite({ key: key.id })];
  assert.equal(inviteIn(first.code).form, "key");
  assert.equal(inviteIn(first.code.replace(".key.", ".novel.")).form, "open");
  assert.equal((await gm.withdrawInvite(first.id)).state, "withdrawn");
  await assert.rejects(ana.join(first), { reason: "invite_withdrawn" });
  assert.equal((await ana.join({ code: second.code })).id, key.id);
  await assert.rejects(ana.getCampaign(), { code: "unauthenticated", reason: "token_replaced" });
});

test("a deletion whose answer was lost gives its entry, which ends an export", async () => {
  const { gm } = await openTable();
  const { campaign: confirm } = gm;
  const owner = admin.with({ campaign: confirm });
  const [{ head, jwks }, ...entries] = (await all(owner.export())).map((it) => JSON.parse(it));
  await assert.rejects(owner.deleteCampaign({ confirm, last: 1 }), { code: "log_moved_on" });
  const entry = await losingAnAnswer(owner).deleteCampaign({ confirm, last: head.seq });
  const verifier = new Verifier({ campaign: confirm, jwks });
  for (const each of entries) await verifier.add(each);
  assert.equal((await verifier.check(entry)).status, "passed");
  await assert.rejects(owner.getCampaign(), { name: "CampaignDeletedError", status: 410, entry });
  await assert.rejects(gm.getCampaign(), { name: "UnauthenticatedError", reason: null });

  const proxied = owner.with({ retryFor: 0, fetch: () => Response.json({ entry }, { status: 410 }) });
  await assert.rejects(proxied.deleteCampaign({ confirm }), { name: "UnavailableError" });
});

test("a campaign whose answer was lost is opened once, and its token works", async () => {
  const name = crypto.randomUUID();
  const { key } = await losingAnAnswer(admin).openCampaign({ name });
  assert.equal((await admin.with({ token: key.token }).getCampaign()).name, name);
  assert.equal((await all(admin.campaigns())).filter((each) => each.name === name).length, 1);
});

test("die terms carry Foundry's marks, and count no added die", async () => {
  const { gm, ana } = await openTable();
  const entry = await gm.roll({
    system: "notation",
    expression: "2d20kh + 2d6r1x + 1dF + 2d10cs>=7df=1",
    faces: { 0: [4, 17], 1: [1, 6, 3, 2], 2: [-1], 3: [8, 1] },
  });
  const on = (result, mark) => ({ result, active: true, ...(mark && { [mark]: true }) });
  const off = (result, mark) => ({ ...on(result, mark), active: false });
  assert.deepEqual(
    dieTerms(entry).map((term) => [term.class, term.number, term.faces, term.results]),
    [
      ["Die", 2, 20, [off(4, "discarded"), on(17)]],
      ["Die", 2, 6, [off(1, "rerolled"), on(6, "exploded"), on(3), on(2)]],
      ["FateDie", 1, 3, [on(-1)]],
      ["Die", 2, 10, [{ ...on(8, "success"), count: 1 }, { ...on(1, "failure"), count: -1 }]],
    ],
  );
  const compounded = { system: "notation", expression: "/r 2W6!!kh fire", faces: { 0: [6, 5, 2] } };
  const [{ number, results }] = dieTerms(await gm.roll(compounded));
  assert.deepEqual([number, results], [2, [on(6, "exploded"), off(5, "discarded"), on(2)]]);
  assert.deepEqual(dieTerms(await ana.roll({ ...FROLON, visibility: "blind" })), []);
});

test("die terms add up, as Foundry's tooltips do, to what their dice count as", async () => {
  const { gm } = await openTable();
  const notation = (expression, ...faces) => ({ system: "notation", expression, faces: { ...faces } });
  const side = (name) => ({ name, pips: 3, hit_dice: 0 });
  const cases = [
    [notation("4d10cs>=7", [7, 1, 10, 4]), [2]],
    [notation("2d10>=7 + 2d6", [3, 4], [3, 4]), [0, 7]],
    [notation("4d6cf<=2", [1, 2, 5, 6]), [2]],
    [notation("3d6df=1", [1, 2, 5]), [6]],
    [notation("3d6min2max5", [1, 3, 6]), [10]],
    [notation("2d10cs>=8x", [10, 3, 9]), [10]],
    [notation("2d10xcs>=8", [10, 3, 9]), [2]],
    [notation("3d6!!cs>=8", [6, 6, 5, 1, 2]), [1]],
    [notation("3dFcs=-1", [-1, -1, 1]), [2]],
    [notation("[[/r round(1d8[2d6cs]/2) + (1+1)W6CS>4]]", [5], [5, 2]), [5, 1]],
    [{ ...FROLON, gimmick: 5, faces: { pool: [6, 3, 3, 1, 5] } }, [2]],
    [{ system: "shadowrun", inputs: { dice: 3 }, faces: { pool: [5, 6, 4] } }, [2]],
    [{ system: "pf2e", inputs: { bonus: 0, target: 9 }, faces: { d20: [20] } }, [20]],
    [
      {
        system: "pip-combat",
        attacker: side("Karl"),
        defender: side("Troll"),
        faces: { attacker: [2, 3, 6], defender: [4, 5, 6], damage: [4] },
      },
      [2, 0, 4],
    ],
  ];
  const total = ({ results }) =>
    results.reduce((sum, die) => sum + (die.active ? (die.count ?? die.result) : 0), 0);
  for (const [request, totals] of cases) {
    assert.deepEqual(dieTerms(await gm.roll(request)).map(total), totals, JSON.stringify(request));
  }
});
