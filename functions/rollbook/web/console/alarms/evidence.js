// Saving what this browser remembers of a campaign, for `rollbook verify` or for whoever must be shown.

import { download, h } from "../shared/dom.js";
import { action } from "../shared/presses.js";

/** @param {import("../../rollbook.js").Rollbook} client */
export function evidenceButton(client) {
  const save = async () => {
    const text = `${JSON.stringify(await client.evidence(), null, 2)}\n`;
    download(`${client.campaign}-evidence.json`, [text], "application/json");
  };
  return h("button.small", { type: "button", onclick: action(save) }, "Save the evidence");
}
