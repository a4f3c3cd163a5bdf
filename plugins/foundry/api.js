// What macros and other modules find at `game.modules.get("rollbook").api`.

import { postEntry } from "./chat/card.js";
import { invite, join, leave } from "./joining.js";
import { chatVisibility } from "./modes.js";
import { newNonce } from "./nonces.js";
import { seatedTable } from "./table.js";

/** @import { Answer, AnyRequest, DefinedRequest, RollEntry } from "../../functions/rollbook/web/rollbook.js" */

/** @type {Map<string, {nonce: string, posting?: Promise<RollEntry>}>} By campaign and call. */
const answers = new Map();

/**
 * Rolls in one of Rollbook's own systems, and posts the entry to chat.
 * @param {AnyRequest | DefinedRequest | string} request Text is taken as notation.
 */
async function roll(request) {
  const table = seatedTable();
  const given = typeof request === "string" ? { system: "notation", expression: request } : request;
  // "Public" is left unsaid, so that a roll from a secret sheet, or a counterattack, stays hidden.
  const mode = chatVisibility();
  const asked = mode === "public" ? given : { visibility: mode, ...given };
  const entry = await table.client.roll(/** @type {AnyRequest} */ (asked), {
    idempotencyKey: newNonce(),
  });
  await postEntry(table, entry);
  return entry;
}

/**
 * However often it is asked for, a call is answered once and posted once.
 * @param {number} seq
 * @param {Answer} [choices]
 */
async function answer(seq, choices) {
  const table = seatedTable();
  const id = `${table.campaign} ${seq}`;
  const answering = answers.get(id) ?? { nonce: newNonce() };
  answers.set(id, answering);

  async function send() {
    const entry = await table.client.answer(seq, { ...choices, idempotencyKey: answering.nonce });
    await postEntry(table, entry);
    return entry;
  }
  try {
    return await (answering.posting ??= send());
  } catch (error) {
    answering.posting = undefined; // The nonce stays, since the answer may have landed.
    throw error;
  }
}

const calls = async () => seatedTable().calls.read();

/** Has the seeds revealed, so that every browser can draw the dice so far again. */
async function reveal() {
  const { client, log } = seatedTable();
  const entries = await client.with({ retryFor: 0 }).revealSeeds();
  log.catchUp();
  return entries;
}

export const api = Object.freeze({
  roll,
  calls,
  answer,
  reveal,
  join: (/** @type {unknown} */ pasted) => join(String(pasted ?? "")),
  leave,
  invite,
  /** The JavaScript client, with this user's token. */
  client: () => seatedTable().client,
});
