// Saving the log, as this key sees it, for `rollbook verify`.

import { download, h } from "./dom.js";
import { action } from "./presses.js";

export function exportButton(client) {
  const save = async () => {
    const lines = [];
    for await (const line of client.export()) lines.push(line);
    download(`${client.campaign}.jsonl`, lines, "application/jsonl");
  };
  return h("button", { onclick: action(save) }, "Export the log");
}
