// What reaches a user whose eyes are on the map: Owlbear's notices, and the badge on the panel's button.

import { isGrave } from "../../functions/rollbook/web/console/alarms/alarm-notice.js";
import { titleOf } from "../../functions/rollbook/web/console/alarms/wording.js";
import { requestInWords } from "../../functions/rollbook/web/console/calls/call-wording.js";
import { secretDice } from "../../functions/rollbook/web/console/log/line-face.js";
import { openCallsIn } from "../../functions/rollbook/web/console/log/listed.js";
import { whenChanged } from "../../functions/rollbook/web/console/shared/dom.js";
import { stored } from "../../functions/rollbook/web/console/shared/storage.js";
import { isolated } from "../../functions/rollbook/web/console/shared/wording.js";

/** @import { CallEntry, Entry } from "../../functions/rollbook/web/rollbook.js" */
/** @import { Table } from "../../functions/rollbook/web/console/shell/table.js" */
/** @import { Room } from "./room.js" */

/** More rolls than this at once, as when a tab comes back into view, share one notice. */
const MOST_AT_ONCE = 4;
const MOST_ON_BADGE = 9;

/** Whether she wants no notices of rolls. Calls and alarms still come. */
export const muted = stored("localStorage", "muted");

/** @param {Room} room @param {Table} table */
export function tellOfNews(room, table) {
  const { log, alarms, calls, characters, you, signal } = table;
  /** @type {Entry[]} Only what comes after the log has opened, and each once. */
  const arrived = [];
  const alarmsTold = new Set();
  let unseen = 0;

  /** @param {Entry} entry */
  const isForHer = (entry) => entry.kind === "roll_called" && entry.body?.player === you.id;

  /** @param {Entry[]} entries */
  async function tellOfRolls(entries) {
    const rolls = [];
    for (const entry of entries) {
      // A secret side's dice are told in their exchange, and a false entry has its alarm.
      if (entry.kind !== "roll" || secretDice(table, entry)) continue;
      if ((await log.check(entry)).status !== "failed") rolls.push(entry);
    }
    if (signal.aborted) return;
    unseen += rolls.length;
    showBadge();
    if (muted.read()) return;
    const texts = rolls.length > MOST_AT_ONCE ? [`${rolls.length} new rolls.`] : rolls.map(rollInWords);
    for (const text of texts) room.notify(text, "DEFAULT");
  }

  /** @param {CallEntry[]} hers */
  async function tellOfCalls(hers) {
    if (hers.length) await characters.catchUp(); // A call may name one that has only just been made.
    if (signal.aborted) return;
    for (const call of hers) room.notify(callInWords(table, call), "INFO");
  }

  function tellOfAlarms() {
    for (const alarm of alarms.open.filter(isGrave)) {
      if (!alarmsTold.has(alarm.id)) room.notify(`${titleOf(alarm)}. Open Rollbook.`, "ERROR");
      alarmsTold.add(alarm.id);
    }
  }

  const setBadge = whenChanged((/** @type {string=} */ text) => room.setBadge(text));
  function showBadge() {
    if (signal.aborted) return;
    if (room.facts.isOpen) unseen = 0;
    const count = unseen > MOST_ON_BADGE ? `${MOST_ON_BADGE}+` : `${unseen}`;
    if (alarms.open.some(isGrave) || calls.items.some(isForHer)) setBadge("!");
    else setBadge(unseen ? count : undefined);
  }

  log.on("arrived", (entry) => entry.author !== you.id && arrived.push(entry));
  // After the poll, by when a secret side's exchange has come too, and any answer to a call.
  log.on("poll", (trouble) => {
    if (trouble) return;
    const entries = arrived.splice(0).map((entry) => log.get(entry.seq) ?? entry);
    tellOfRolls(entries);
    tellOfCalls(openCallsIn(entries).filter(isForHer));
  });
  log.on("change", showBadge);
  room.onChange("isOpen", showBadge, signal);
  signal.addEventListener("abort", () => setBadge(undefined));
  alarms.onChange(tellOfAlarms);
  tellOfAlarms();
  showBadge();
}

/**
 * Notices end when a seat does, which behind a closed panel looks like a table where no one rolls.
 * @param {Room} room
 * @param {AbortSignal} signal Of the page that says why.
 */
export function tellOfTrouble(room, signal) {
  if (room.facts.isOpen) return;
  room.notify("You are no longer at the table. Open Rollbook.", "ERROR");
  room.setBadge("!");
  room.onChange("isOpen", () => room.setBadge(), signal);
  signal.addEventListener("abort", () => room.setBadge());
}

// A notice is handed to Owlbear's page, and shown over a map that may be on a shared screen. So it
// gives nothing of a hidden entry away, even to someone who may read that in the panel.

/** @param {Entry} roll */
const rollInWords = ({ sealed, explanation }) =>
  sealed ? "A hidden roll was made." : (explanation?.summary ?? "A roll was made.");

/** @param {Table} table @param {CallEntry} call */
const callInWords = (table, { sealed, body }) =>
  sealed || !body
    ? "You are called on for a hidden roll."
    : `${isolated(body.by.name)} calls on you: ${requestInWords(table, body.request)}.`;
