// Where this user's seat is, and what their browser keeps of it.

import { Rollbook } from "../../functions/rollbook/web/rollbook.js";
import { Mistake } from "./notices.js";

/** @import { Key, Options } from "../../functions/rollbook/web/rollbook.js" */

/** @typedef {Pick<Key, "id" | "name" | "role"> & {token: string}} Seat */

/** The service that served the module wrote this into its manifest. */
export function address() {
  const written = foundry.utils.getProperty(game.modules.get("rollbook"), "flags.rollbook.address");
  if (typeof written === "string") return written;
  throw new Mistake("This copy of the module has no address. Install it from your Rollbook.");
}

/** The id of the campaign that the world is linked to, or "". */
export const linkedCampaign = () => game.settings.get("rollbook", "campaign");

/** @param {Partial<Options>} [options] */
export const clientWith = (options) =>
  new Rollbook({ url: address(), waitOutProxies: true, retryFor: 15_000, ...options });

/**
 * A value for this world and this user alone. None of Foundry's settings would do: a client's are
 * shared between worlds and users, and the others are sent to every browser.
 * @template Value
 * @param {string} name
 */
function kept(name) {
  const key = () => `rollbook.${name} ${address()} ${game.world.id} ${game.user.id}`;
  return {
    /** @returns {Value | null} */
    read: () => JSON.parse(localStorage.getItem(key()) ?? "null"),
    /** @param {Value} value */
    write: (value) => localStorage.setItem(key(), JSON.stringify(value)),
    drop: () => localStorage.removeItem(key()),
    /** @param {() => unknown} listener Called when another tab changes it. */
    watch: (listener) => addEventListener("storage", (event) => event.key === key() && listener()),
  };
}

/** @type {ReturnType<typeof kept<Seat>>} */
export const keptSeat = kept("seat");

/** @type {ReturnType<typeof kept<{code: string, name?: string, idempotencyKey: string}>>} */
export const unansweredJoin = kept("join");
