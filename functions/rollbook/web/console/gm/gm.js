// The GM's view: who has a key, the table's rules, and the seeds.

import { playersRollField } from "../rules/settings.js";
import { select } from "../shared/choices.js";
import { confirmThen } from "../shared/dialogs.js";
import { fill, h } from "../shared/dom.js";
import { exportButton } from "../shared/export.js";
import { checkbox, nodesOf, record, stacked, text } from "../shared/fields.js";
import { panel } from "../shell/frame.js";
import { keysPanel } from "./keys.js";
import { toast } from "../shared/notices.js";
import { action } from "../shared/presses.js";
import { titled } from "../shared/wording.js";

/** @import { Table } from "../shell/table.js" */

/** @param {Table} table */
export function gmView(table) {
  const node = h(
    "section.halves",
    { "aria-label": "GM" },
    h("div.stack", keysPanel(table), recordPanel(table)),
    settingsPanel(table),
  );
  return { node };
}

/** @param {import("../../rollbook.js").System} system */
function houseRules({ title, house_rules }) {
  const fields = Object.entries(house_rules).map(([name, { values, description }]) => {
    const options = values.map((value) => [value, titled(value)]);
    return [name, select(titled(name), options, { hint: description })];
  });
  const parts = Object.fromEntries(fields);
  return record(parts, h("fieldset", h("legend", title), h("div.row", nodesOf(parts))));
}

/**
 * Only what the GM changed, so as not to undo what this page has yet to hear of.
 * @param {Record<string, any>} before
 * @param {Record<string, any>} after
 * @returns {Record<string, any>}
 */
function changesTo(before, after) {
  const changes = Object.entries(after)
    .filter(([name, value]) => JSON.stringify(value) !== JSON.stringify(before[name]))
    .map(([name, value]) => [
      name,
      typeof value === "object" ? changesTo(before[name], value) : value,
    ]);
  return Object.fromEntries(changes);
}

/** @param {Table} table */
function settingsPanel({ client, log, systems }) {
  const ruled = systems.filter((system) => Object.keys(system.house_rules).length);
  const bySystem = Object.fromEntries(ruled.map((system) => [system.id, houseRules(system)]));
  const fields = stacked({
    name: text("Campaign name", { required: true }),
    players_roll: playersRollField(),
    players_enter_faces: checkbox("Players may enter physical dice"),
    house_rules: stacked(bySystem),
  });
  let shown = {};
  const save = async () => {
    await client.changeSettings(changesTo(shown, fields.get()));
    log.poll();
    toast("Saved. It applies from the next roll.");
  };
  const trouble = h("div");
  const show = () => {
    fields.set({ players_roll: "anything", ...log.settings });
    shown = fields.get();
  };
  log.on("settings", show);
  show();
  const buttons = h("div.buttons.start", h("button.primary", "Save"));
  return panel(
    "House rules",
    h("form.stack", { onsubmit: action(save, trouble, fields) }, fields.node, trouble, buttons),
  );
}

/** @param {Table} table */
function recordPanel({ client, log, seeds }) {
  const commitment = h("code", seeds.commitments.public);
  const question = {
    title: "Rotate the seeds?",
    text: "Everyone can then check the public dice rolled so far. Private and blind rolls stay hidden.",
    verb: "Rotate",
  };
  const rotate = async (/** @type {{idempotencyKey: string}} */ once) => {
    for (const entry of await client.rotateSeeds(once)) await log.wrote(entry);
    toast("The seed is revealed, and a new one is in use.");
  };
  log.on("arrived", () => fill(commitment, seeds.commitments.public));
  return panel(
    "The record",
    h(
      "p.muted",
      "Dice are drawn from a secret seed that was fixed beforehand. It is revealed and replaced ",
      "when the table has been quiet for three minutes, and each browser redraws the dice to ",
      "check them. Rotating does that at once.",
    ),
    h("p.hint", "Commitment to the seed in use: ", commitment),
    h(
      "div.buttons.start",
      h("button", { onclick: () => confirmThen(question, rotate) }, "Rotate seeds"),
      exportButton(client),
    ),
  );
}
