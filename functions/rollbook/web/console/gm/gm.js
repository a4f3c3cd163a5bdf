// The GM's view: who has a key, the table's rules, and the seeds.

import { confirmThen } from "../shared/dialogs.js";
import { fill, h } from "../shared/dom.js";
import { exportButton } from "../shared/export.js";
import { checkbox, record, select, text } from "../shared/fields.js";
import { panel } from "../shell/frame.js";
import { keysPanel } from "./keys.js";
import { action, toast } from "../shared/notices.js";
import { titled } from "../shared/wording.js";

export function gmView(table) {
  const keys = keysPanel(table);
  const node = h(
    "section.halves",
    { "aria-label": "GM" },
    h("div.stack", keys.node, recordPanel(table)),
    settingsPanel(table),
  );
  return { node, onShow: keys.reload };
}

function houseRules({ title, house_rules }) {
  const fields = Object.entries(house_rules).map(([name, { values, description }]) => {
    const options = values.map((value) => [value, titled(value)]);
    return [name, select(titled(name), options, { hint: description })];
  });
  const rows = h(
    "div.row",
    fields.map(([, field]) => field.node),
  );
  return record(Object.fromEntries(fields), h("fieldset", h("legend", title), rows));
}

function settingsPanel({ client, log, systems }) {
  const ruled = systems.filter((system) => Object.keys(system.house_rules).length);
  const bySystem = Object.fromEntries(ruled.map((system) => [system.id, houseRules(system)]));
  const stacked = (parts) =>
    record(
      parts,
      h(
        "div.stack",
        Object.values(parts).map((part) => part.node),
      ),
    );
  const fields = stacked({
    name: text("Campaign name", { required: true }),
    players_enter_faces: checkbox("Players may enter physical dice"),
    house_rules: stacked(bySystem),
  });
  const save = async () => {
    await client.changeSettings(fields.get());
    log.poll();
    toast("Saved. It applies from the next roll.");
  };
  const trouble = h("div");
  const show = () => fields.set(log.settings);
  log.on("settings", show);
  show();
  const buttons = h("div.buttons.start", h("button.primary", "Save"));
  return panel(
    "House rules",
    h("form.stack", { onsubmit: action(save, trouble) }, fields.node, trouble, buttons),
  );
}

function recordPanel({ client, log, campaign }) {
  const commitment = h("code");
  const question = {
    title: "Rotate the seeds?",
    text: "Everyone can then check the public dice rolled so far. Private and blind rolls stay hidden.",
    verb: "Rotate",
  };
  const rotate = async () => {
    for (const entry of await client.rotateSeeds()) await log.wrote(entry);
    toast("The seed is revealed, and a new one is in use.");
  };
  const show = (commitments) => commitments && fill(commitment, commitments.public);
  log.on("arrived", ({ body }) => show(body?.commitments));
  show(campaign.commitments);
  return panel(
    "The record",
    h(
      "p.muted",
      "Dice are drawn from a secret seed that was fixed beforehand. Rotate when the game ",
      "ends for the night: the seed is revealed, and each browser redraws the dice to check them.",
    ),
    h("p.hint", "Commitment to the seed in use: ", commitment),
    h(
      "div.buttons.start",
      h("button", { onclick: () => confirmThen(question, rotate) }, "Rotate seeds"),
      exportButton(client),
    ),
  );
}
