// The verifier against docs/failing-logs.jsonl.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { Rollbook, Verifier } from "../../functions/rollbook/web/rollbook.js";

const text = readFileSync(new URL("../../docs/failing-logs.jsonl", import.meta.url), "utf8");
const cases = text.trim().split("\n").map(JSON.parse);

// A Verifier is given entries, and these faults are in none of them.
const NOT_IN_AN_ENTRY = {
  ends_before_its_head: "The head is in an export's first line, which it never reads.",
  another_head: "The head is in an export's first line, which it never reads.",
  link_that_nothing_made: "Links are not signed, and it checks none.",
  link_denied: "Links are not signed, and it checks none.",
  cut_short: "The receipt is for `Rollbook.verify`, below.",
  rewritten: "The receipt is for `Rollbook.verify`, below.",
  unsigned_receipt: "The receipt is for `Rollbook.verify`, below.",
};

async function firstFailure([{ campaign, jwks }, ...entries]) {
  const verifier = new Verifier({ campaign, jwks });
  for (const entry of entries) await verifier.add(entry);
  for (const [index, entry] of entries.entries()) {
    if ((await verifier.check(entry)).status === "failed") return index + 1;
  }
  return null;
}

for (const { name, seq, needs_rules, log } of cases) {
  test(`${name}. ${NOT_IN_AN_ENTRY[name] ?? ""}`, async () => {
    const failure = await firstFailure(log);
    if (name in NOT_IN_AN_ENTRY) assert.equal(failure, null);
    else if (needs_rules) assert.ok(failure === null || failure >= seq, `It failed ${failure}.`);
    else assert.equal(failure, seq);
  });
}

test("every case that is excused is there", () => {
  const excused = cases.filter(({ check }) => ["head", "links", "receipts"].includes(check));
  assert.deepEqual(excused.map(({ name }) => name).sort(), Object.keys(NOT_IN_AN_ENTRY).sort());
});

for (const { name, log, receipts } of cases.filter((each) => each.receipts)) {
  test(`${name}: a client that is served this log fails the receipt`, async () => {
    const [{ campaign, jwks }, ...entries] = log;
    const fetch = async (url) => {
      const items = entries.slice(new URL(url).searchParams.get("after"));
      return Response.json({ items, next: null });
    };
    const table = new Rollbook({ url: "http://localhost", campaign, jwks, fetch });
    assert.equal((await table.verify(entries[1])).status, "passed");
    assert.equal((await table.verify(receipts[0])).status, "failed");
  });
}
