// What follows a deletion: this browser forgets the campaign, and offers its last entry.

import { CampaignDeletedError } from "../../rollbook.js";
import { forgetRecord } from "../alarms/memory.js";
import { download, h } from "../shared/dom.js";
import { saveLines } from "../shared/export.js";
import { action } from "../shared/presses.js";
import { dropAllOf, stored } from "../shared/storage.js";
import { forget, seatsAt } from "../shell/seats.js";
import { forgetJoin, pendingJoins } from "../welcome/joining.js";

/** @import { DeletionEntry, Rollbook } from "../../rollbook.js" */
/** @import { Exported } from "./deleting.js" */

/** @typedef {{entry: DeletionEntry, name?: string, exported?: Exported}} Deleted */

/** The ids of those whose deletion was sent from here, and has had no answer. */
const kept = stored("localStorage", "deletions");

/** @returns {string[]} */
const expected = () => kept.read() ?? [];

/** @param {string} id */
function stopExpecting(id) {
  const others = expected().filter((each) => each !== id);
  kept.write(others.length ? others : null);
}

/** Gives a function for when it has been refused. @param {string} id */
export function expectDeletion(id) {
  kept.write([...new Set([...expected(), id])]);
  return () => stopExpecting(id);
}

/**
 * Finishes those that went through though their answers were lost. It deletes nothing itself.
 * @param {Rollbook} admin
 * @param {string[]} listed The ids of the campaigns that are still there.
 * @returns {Promise<Deleted[]>}
 */
export async function lostDeletions(admin, listed) {
  const found = [];
  for (const id of expected().filter((each) => !listed.includes(each))) {
    const answer = await admin
      .with({ campaign: id })
      .getCampaign()
      .catch((error) => error);
    if (!(answer instanceof CampaignDeletedError && answer.entry)) continue;
    await clearAway(id);
    found.push({ entry: answer.entry });
  }
  return found;
}

/** @param {string} id */
export async function clearAway(id) {
  for (const { code, campaign } of pendingJoins()) if (campaign === id) forgetJoin(code);
  for (const { token } of seatsAt(id)) forget(token);
  dropAllOf((seat) => seat.startsWith(`${id}.`));
  await forgetRecord(id);
  stopExpecting(id);
}

/** @param {Deleted} deleted */
export function deletedNotice({ entry, name = entry.campaign, exported }) {
  const line = `${JSON.stringify(entry)}\n`;
  const saveEntry = () =>
    download(`${entry.campaign}-${entry.seq}.json`, [line], "application/json");
  /** @param {string} label @param {() => void} save */
  const button = (label, save) => h("button.small", { onclick: action(save) }, label);
  return h(
    "div.notice.good",
    { role: "status", tabindex: -1 },
    h(
      "p",
      h("bdi", name),
      " has been deleted. Its signed last entry proves that, and closes an export of its log.",
    ),
    h(
      "div.buttons.start",
      button("Save the last entry", saveEntry),
      exported?.last === entry.seq - 1 &&
        button("Save the export with it", () =>
          saveLines(entry.campaign, [...exported.lines, line]),
        ),
    ),
  );
}
