// Foundry's roll modes, as Rollbook's visibilities.

/** @import { Visibility } from "../../functions/rollbook/web/rollbook.js" */

/** @type {[RegExp, Visibility][]} */
const COMMANDS = [
  [/^\/(publicroll|pr)\s/i, "public"],
  [/^\/(gmr(oll)?|s(elf)?r(oll)?|w(hisper)?|reply|gm)\s/i, "private"],
  [/^\/b(lind)?r(oll)?\s/i, "blind"],
];

/** @type {Visibility | null} */
let typed = null;

/** The mode that is chosen under the chat log, by version 14's names: `public`, `gm`, `self`... */
export function chatMode() {
  // The types are of version 13, and know no `messageMode`.
  const name = /** @type {"rollMode"} */ (
    game.release.generation < 14 ? "rollMode" : "messageMode"
  );
  return String(game.settings.get("core", name)).replace(/roll$/, "");
}

/** A mode that some other module has added is taken to be hidden. @returns {Visibility} */
export function chatVisibility() {
  const mode = chatMode();
  if (mode === "blind") return "blind";
  return ["public", "ic"].includes(mode) ? "public" : "private";
}

/** @param {ChatMessage.Implementation} message @returns {Visibility} */
export function visibilityOf({ whisper, blind }) {
  if (!whisper.length) return "public";
  return blind ? "blind" : "private";
}

/** Foundry tells a die nothing of the command that rolls it, so it is noted here. @param {string} line */
export function noteTypedMode(line) {
  const named = COMMANDS.find(([command]) => command.test(line))?.[1];
  typed = named ?? (/^\/r(oll)?\s/i.test(line) ? chatVisibility() : null);
  // A command with a bad formula posts nothing, and must not make a later roll public.
  if (typed === "public") setTimeout(() => typed === "public" && forgetTypedMode());
}

export function forgetTypedMode() {
  typed = null;
}

/** That of the chat command which is being carried out, if there is one. */
export const typedVisibility = () => typed;
