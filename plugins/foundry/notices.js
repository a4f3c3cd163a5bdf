// Foundry reads a notification as HTML, and ours may quote what a user typed.

import { RollbookError } from "../../functions/rollbook/web/rollbook.js";

/** A mistake of the user's, whose message says how to put it right. */
export class Mistake extends Error {
  name = "Mistake";
}

/** @param {"info" | "warn" | "error"} level @param {string} text */
export function notify(level, text, { permanent = false } = {}) {
  ui.notifications[level](foundry.utils.escapeHTML(text), { permanent });
}

/** Does what a user asked for, and tells them if it was refused. @param {() => unknown} work */
export async function attempt(work) {
  try {
    await work();
  } catch (error) {
    if (!(error instanceof Mistake || error instanceof RollbookError)) throw error;
    notify("error", error.message);
  }
}
