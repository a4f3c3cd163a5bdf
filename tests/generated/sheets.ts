// The part of program.ts that keeps characters and calls for rolls.

import { answer, api, gm, params, roll } from "./client.js";
import { campaign, player } from "./given.js";
import { isIn, type Schemas } from "./narrowing.js";

const CHARACTER = "/v1/campaigns/{campaign}/characters/{character}";
const CALLS = "/v1/campaigns/{campaign}/calls";

function named(character: string) {
  return { path: { campaign, character } };
}

export async function rollFromSheets() {
  const sheet = { name: "Owain", defends_with: "Guile", values: { Prowess: 3, Guile: 2, Luck: 1 } };
  await answer(gm.PUT(CHARACTER, { params: named("owain"), body: { ...sheet, player } }));
  await answer(gm.PUT(CHARACTER, { params: named("wyrm"), body: { ...sheet, secret: true } }));
  const change = { values: { armor: 1, Luck: null } };
  const changed = await answer(api.PATCH(CHARACTER, { params: named("owain"), body: change }));
  const cast = await answer(api.GET("/v1/campaigns/{campaign}/characters", { params }));

  const attack = await roll({
    system: "pip-combat",
    attacker: {
      character: "owain",
      trait: "Prowess",
      helpers: [{ character: "bryn", trait: "Prowess" }],
    },
    defender: { character: "wyrm" },
  });
  // @ts-expect-error: only the service says which sheets were used.
  ({ system: "three-rule", character: "owain", sheets: {} }) satisfies Schemas["RollRequest"];
  await answer(gm.DELETE(CHARACTER, { params: named("wyrm") }));

  const seen = Object.fromEntries(cast.items.map((each) => [each.id, each.values !== null]));
  return { changed: changed.values, used: changed.sheet, seen, attack: attack.seq };
}

export async function callForRolls() {
  const call = { request: { system: "three-rule", character: "owain" } } as const;
  await answer(gm.POST(CALLS, { params, body: { calls: [call, call] } }));
  const open = (await answer(api.GET(CALLS, { params }))).items.map((each) => each.seq);

  const rolled = await answer(
    api.POST("/v1/campaigns/{campaign}/entries/{seq}/answer", {
      params: { path: { campaign, seq: open[0] }, header: { "Idempotency-Key": "hers" } },
      body: { trait: "Guile" },
    }),
  );
  if (rolled.kind !== "roll" || !rolled.body || !isIn(rolled.body, "three-rule")) {
    throw new Error("answer");
  }
  const cancellation = await answer(
    gm.POST("/v1/campaigns/{campaign}/entries/{seq}/cancel", {
      params: { path: { campaign, seq: open[1] } },
      body: { reason: "Too late" },
    }),
  );
  const answers = rolled.body.request.call;
  return { open, roll: rolled.seq, answers, cancellation: cancellation.seq };
}
