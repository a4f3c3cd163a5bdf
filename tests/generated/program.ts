// check_typescript.py compiles this beside the generated api.d.ts and given.ts, and runs it.

import { answer, api, params, roll } from "./client.js";
import { requests } from "./given.js";
import { isIn, type Schemas } from "./narrowing.js";
import { callForRolls, rollFromSheets } from "./sheets.js";

function askOdds(body: Schemas["RollRequest"]) {
  return answer(api.POST("/v1/campaigns/{campaign}/odds", { params, body }));
}

function outcomeOf(entry: Schemas["Entry"]): string | null {
  return entry.kind === "roll" && entry.body ? entry.body.result.outcome : null;
}

const systems = [];
for (const request of requests) {
  const entry = await roll(request);
  systems.push({ seq: entry.seq, outcome: outcomeOf(entry), odds: await askOdds(request) });
}

const certain = { system: "notation", expression: "3d1 + 4" } as const;
const [entry, odds] = [await roll(certain), await askOdds(certain)];
if (entry.kind !== "roll" || !entry.body || !isIn(entry.body, "notation")) throw new Error("roll");
if (odds.system !== "notation") throw new Error("odds");
const narrowed: number[] = [entry.body.result.total, odds.mean.value];
// @ts-expect-error: a notation roll has no `successes`.
entry.body.result.successes;
// @ts-expect-error: nor do its odds.
odds.successes;

// No field that has a default is given here.
const bryn = { name: "Bryn", pips: 2, hit_dice: 2 };
const helper = await roll({ system: "pip-combat", part: "helper", helper: bryn });
const attacker = await roll({ system: "pip-combat", part: "attacker", attacker: bryn });
const exchange = await roll({
  system: "pip-combat",
  attacker: { rolled: attacker.seq, helpers: [{ rolled: helper.seq }, { ...bryn, name: "Cai" }] },
  defender: { ...bryn, name: "Dragon", modifiers: [2, { dice: -1, reason: "Asleep" }] },
});
({}) satisfies Schemas["Unsealing"];
({ house_rules: { "pip-combat": { ties: "defender" } } }) satisfies Schemas["SettingsChange"];
({ players_roll: "own_characters" }) satisfies Schemas["SettingsChange"];
// @ts-expect-error: `expression` has no default.
({ system: "notation" }) satisfies Schemas["RollRequest"];

const sheets = await rollFromSheets();
const calls = await callForRolls();

const page = await answer(
  api.GET("/v1/campaigns/{campaign}/entries", { params: { ...params, query: { limit: 500 } } }),
);
const log = page.items.map((each) => [each.kind, outcomeOf(each)]);

console.log(JSON.stringify({ systems, narrowed, exchange: exchange.seq, sheets, calls, log }));
