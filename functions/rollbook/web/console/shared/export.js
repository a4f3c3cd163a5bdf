// Saving the log, as this key sees it, for `rollbook verify`.

import { download, h } from "./dom.js";
import { action } from "./presses.js";

/** @import { Rollbook } from "../../rollbook.js" */

/** @param {string} campaign @param {string[]} lines */
export const saveLines = (campaign, lines) =>
  download(`${campaign}.jsonl`, lines, "application/jsonl");

/**
 * Gives the lines that it saved.
 * @param {Rollbook} client
 * @param {(count: number) => unknown} [onLine]
 */
export async function saveExport(client, onLine) {
  const lines = [];
  for await (const line of client.export()) {
    lines.push(line);
    onLine?.(lines.length);
  }
  saveLines(`${client.campaign}`, lines);
  return lines;
}

/** @param {Rollbook} client */
export const exportButton = (client) =>
  h("button", { onclick: action(() => saveExport(client)) }, "Export the log");
