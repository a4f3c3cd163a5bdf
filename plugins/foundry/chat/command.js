// The `/rb` command.

import { readLink } from "../../../functions/rollbook/web/console/shell/links.js";
import { api } from "../api.js";
import { parsed } from "../checks/citations.js";
import { noteTypedMode } from "../modes.js";
import { attempt, Mistake, notify } from "../notices.js";
import { seatedTable } from "../table.js";
import { callsWindow } from "../windows/calls.js";
import { joinAndGreet, seatWindow } from "../windows/seat.js";
import { readRequest } from "./request.js";

const COMMAND = /^\/(?:rb|rollbook)(?:\s+(.*))?$/is;

/** @type {Record<string, (rest: string) => unknown>} */
const VERBS = {
  "": openWindow,
  help: openWindow,
  join: (link) => (link ? joinAndGreet(link) : openWindow()),
  invite: () => seatWindow().showInvite(),
  calls: showCalls,
  answer,
  reveal,
};

/** @type {import("../../../functions/rollbook/web/rollbook.js").System[] | undefined} */
let systems;

/** Gives `false` if Foundry is not to post the line. @param {string} typed */
export function onChatLine(typed) {
  // Version 14's chat box gives HTML.
  const line = (typed.startsWith("<p>") ? parsed(typed).textContent : typed).trim();
  const command = COMMAND.exec(line);
  if (command) {
    attempt(() => carryOut(command[1] ?? ""));
  } else if (holdsASecret(typed)) {
    notify(
      "warn",
      "That was not posted, since it holds an invite or a token. To use it, type /rb.",
    );
  } else {
    noteTypedMode(line);
    return true;
  }
  return false;
}

/** Even a whisper reaches every browser. @param {string} text */
function holdsASecret(text) {
  const { code, token } = readLink(text);
  return Boolean(code || token?.startsWith("rbk."));
}

/** @param {string} text */
async function carryOut(text) {
  // Whatever else was typed, a link must not end up in the log as a roll's comment.
  if (holdsASecret(text) || /\brb[ki]\./.test(text)) return joinAndGreet(text);
  const [, verb = "", rest = ""] = /^(\S*)\s*(.*)$/s.exec(text) ?? [];
  if (Object.hasOwn(VERBS, verb.toLowerCase())) return VERBS[verb.toLowerCase()](rest);
  systems ??= await seatedTable().client.systems();
  return api.roll(readRequest(text, systems));
}

function openWindow() {
  return seatWindow().render({ force: true });
}

async function showCalls() {
  if ((await api.calls()).length) await callsWindow().render({ force: true });
  else notify("info", "No call is waiting for you.");
}

/** @param {string} text A call's number, and perhaps a trait. */
function answer(text) {
  const [, seq, trait] = /^#?(\d+)(?:\s+(.+))?$/s.exec(text) ?? [];
  if (!seq) throw new Mistake("Give the call's number, as in /rb answer 12. /rb calls lists them.");
  return api.answer(Number(seq), { trait });
}

async function reveal() {
  const { length } = await api.reveal();
  notify(
    "info",
    length ? "The seed is revealed." : "Nothing has been rolled since the last reveal.",
  );
}
