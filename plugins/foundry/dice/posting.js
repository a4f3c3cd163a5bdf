// Once a roll has been posted its mode is known, and its entries may be more or less hidden.

import { citationsOf } from "../checks/citations.js";
import { visibilityOf } from "../modes.js";
import { attempt, notify } from "../notices.js";
import { currentTable } from "../table.js";

/** @import { RollEntry } from "../../../functions/rollbook/web/rollbook.js" */

/**
 * Whether each entry is sealed, by campaign and number. It holds only what this page has drawn, so
 * no message can talk a GM's browser into unsealing anything else.
 * @type {Map<string, boolean>}
 */
const drawn = new Map();

/** @param {RollEntry} entry */
export const awaitPosting = ({ campaign, seq, sealed }) => drawn.set(`${campaign} ${seq}`, sealed);

/** @param {ChatMessage.Implementation} message One of this user's, which is new or has changed. */
export function afterPosting(message) {
  const table = currentTable();
  const posted = visibilityOf(message);
  for (const { campaign, seq } of citationsOf(message)) {
    const id = `${campaign} ${seq}`;
    if (!table || campaign !== table.campaign || !drawn.has(id)) continue;
    const [isSealed, isGM] = [drawn.get(id), table.seat.role === "gm"];
    if (!isSealed && posted !== "public") {
      drawn.delete(id);
      const warning =
        `That roll was hidden only after its dice were drawn, so everyone can read entry ${seq} ` +
        "in Rollbook. To keep a roll secret, set the chat's roll mode before you roll.";
      notify("warn", warning, { permanent: true });
    } else if (isSealed && posted === "public" && isGM) {
      drawn.delete(id);
      attempt(async () => table.log.catchUp((await table.client.unseal(seq)).seq));
    }
  }
}
