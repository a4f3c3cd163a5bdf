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

/**
 * `Voided in #9: Cocked die`. The reason is in that entry, which is fetched if it is not held.
 * @param {import("./log.js").Log} log
 * @param {import("../../rollbook.js").Entry | import("./reading.js").Roll} entry
 */
export function withdrawal(log, { voided_by, cancelled_by }) {
  const seq = voided_by ?? cancelled_by;
  if (!seq) return null;
  const where = `${voided_by ? "Voided" : "Cancelled"} in #${seq}`;
  const body = log.want(seq)?.body;
  if (body === null) return `${where}, for a reason that is sealed`;
  return body && "reason" in body ? `${where}: ${body.reason}` : where;
}
