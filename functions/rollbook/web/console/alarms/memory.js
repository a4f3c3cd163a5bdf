// Where the client keeps what it remembers of each campaign: in localStorage, for every tab.

import { Memory, memoryKey } from "../../memory.js";
import { Rollbook } from "../../rollbook.js";
import { HOME, keysIn } from "../shared/storage.js";

const raised = new EventTarget();

/** One for the page's life, so that where storage is refused an alarm still outlasts a visit. */
const memory = new Memory(
  // Merely naming `localStorage` throws where it is refused.
  {
    getItem: (key) => localStorage.getItem(key),
    setItem: (key, value) => localStorage.setItem(key, value),
    removeItem: (key) => localStorage.removeItem(key),
  },
  { onAlarm: (alarm) => raised.dispatchEvent(new CustomEvent("alarm", { detail: alarm })) },
);

/** @type {Set<string>} Where storage is refused, it cannot list them. */
const visited = new Set();

/** @param {string} campaign */
export function memoryFor(campaign) {
  visited.add(campaign);
  return memory;
}

/** A client with no token, for what is remembered of a campaign. @param {string} campaign */
export const recordOf = (campaign) => new Rollbook({ url: HOME, campaign, memory });

export function campaignsRemembered() {
  const prefix = memoryKey({ url: HOME, campaign: "" });
  const kept = keysIn("localStorage", prefix).map((key) => key.slice(prefix.length));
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
