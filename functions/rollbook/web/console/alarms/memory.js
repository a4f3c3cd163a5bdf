// Where the client keeps what it remembers of each campaign: in localStorage, for every tab.

import { Memory, memoryKey } from "../../memory.js";
import { campaignOf, Rollbook } from "../../rollbook.js";
import { HOME, inEveryTab, keysIn, removeFrom } from "../shared/storage.js";
import { currentSeat, seatsAt } from "../shell/seats.js";

const PREFIX = memoryKey({ url: HOME, campaign: "" });

const raised = new EventTarget();

/** One for the page's life, so that where storage is refused an alarm still outlasts a visit. */
const memory = new Memory(
  // Merely naming `localStorage` throws where it is refused.
  {
    getItem: (key) => localStorage.getItem(key),
    setItem(key, value) {
      // An answer that was on its way must not bring back a table that has been forgotten.
      const isWanted = localStorage.getItem(key) !== null || hasSeatAt(key.slice(PREFIX.length));
      if (isWanted) localStorage.setItem(key, value);
    },
    removeItem: (key) => removeFrom("localStorage", key),
  },
  { onAlarm: (alarm) => raised.dispatchEvent(new CustomEvent("alarm", { detail: alarm })) },
);

/** @param {string} campaign */
function hasSeatAt(campaign) {
  const { token = "", campaign: entered = campaignOf(token) } = currentSeat();
  return entered === campaign || seatsAt(campaign).length > 0;
}

/** @type {Set<string>} Where storage is refused, it cannot list them. */
const visited = new Set();

/** @param {string} campaign */
export function memoryFor(campaign) {
  visited.add(campaign);
  return memory;
}

/** A client with no token, for what is remembered of a campaign. @param {string} campaign */
export const recordOf = (campaign) => new Rollbook({ url: HOME, campaign, memory });

export const forgetRecord = inEveryTab("forget record", (campaign) => recordOf(campaign).forget());

/** The alarms and notices that say something of the service. @param {string} campaign */
export async function alarmsAt(campaign) {
  const { alarms } = await recordOf(campaign).evidence();
  return alarms.filter(({ kind }) => !["key_replaced", "memory_failed"].includes(kind));
}

export function campaignsRemembered() {
  const kept = keysIn("localStorage", PREFIX).map((key) => key.slice(PREFIX.length));
  return [...new Set([...kept, ...visited])];
}

/**
 * Calls `listener` with each alarm that this tab raises, and with none when another tab has written.
 * @param {Rollbook} client
 * @param {AbortSignal} signal
 * @param {(alarm?: import("../../rollbook.js").Alarm) => unknown} listener
 */
export function watchMemory(client, signal, listener) {
  const onStorage = (/** @type {StorageEvent} */ { key }) =>
    [memoryKey(client), null].includes(key) && listener();
  addEventListener("storage", onStorage, { signal });
  raised.addEventListener("alarm", (/** @type {any} */ event) => listener(event.detail), {
    signal,
  });
}
