// What stands beside any entry: its number and time, and short notes.

import { h } from "../shared/dom.js";
import { when } from "../shared/wording.js";

/** @param {{seq: number, at: string}} entry */
export const stamp = ({ seq, at }) => [`#${seq} · `, h("time", { datetime: at }, when(at))];

/** Blank notes are left out. @param {unknown[]} notes */
export function chips(notes) {
  const items = notes.filter(Boolean).map((note) => h("li", note));
  return items.length > 0 && h("ul.chips", items);
}
