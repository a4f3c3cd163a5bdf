// The GM's view: invites, who has a key, the table's rules, the seeds and the plugins.

import { openInvites } from "../invites/open-invites.js";
import { confirmThen } from "../shared/dialogs.js";
import { fill, h } from "../shared/dom.js";
import { exportButton } from "../shared/export.js";
import { toast } from "../shared/notices.js";
import { panel } from "../shell/frame.js";
import { invitesPanel } from "./inviting.js";
import { keysPanel } from "./keys.js";
import { settingsPanel } from "./settings-panel.js";
import { tabletopsPanel } from "./tabletops.js";

/** @import { Table } from "../shell/table.js" */

/** @param {Table} table */
export function gmView(table) {
  const node = h("section.halves", { "aria-label": "GM" });
  const invites = openInvites(table, node);
  node.append(
    h("div.stack", invitesPanel(table, invites), keysPanel(table, invites)),
    h("div.stack", settingsPanel(table), recordPanel(table), tabletopsPanel()),
  );
  return { node };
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
