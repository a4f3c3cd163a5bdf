// Redeeming an invite so that it gives one seat, whatever happens to the answer. A join is kept in
// the browser from before it is sent until its seat is, and any tab may finish it.

import { campaignOf, inviteIn, newIdempotencyKey } from "../../rollbook.js";
import { RollbookError, TemporaryError } from "../../rollbook.js";
import { inEveryTab, stored } from "../shared/storage.js";
import { folded } from "../shared/wording.js";
import { newClient } from "../shell/client.js";
import { remember, seatsAt, seatWith } from "../shell/seats.js";

/** @typedef {{code: string, campaign: string, name?: string, idempotencyKey: string}} Join */

/** @typedef {Pick<import("../../rollbook.js").Key, "id" | "name" | "role"> & {token: string}} JoinedKey */

const kept = stored("localStorage", "joins");
/** @type {Map<string, Promise<JoinedKey>>} By idempotency key. */
const sending = new Map();
const sends = new EventTarget();

/** A join may outlast the page that began it. @param {() => unknown} listener @param {AbortSignal} signal */
export const onJoinEnded = (listener, signal) => sends.addEventListener("end", listener, { signal });

/** Those that were sent, and have had no answer. @returns {Join[]} */
export const pendingJoins = () => kept.read() ?? [];

/** @param {string} code */
export const pendingJoin = (code) => pendingJoins().find((each) => each.code === code);

/** Those that may replace this token: a code does not say which key it is for. @param {string} token */
export const joinsBackTo = (token) =>
  pendingJoins().filter(
    ({ code, campaign }) => campaign === campaignOf(token) && inviteIn(code)?.form === "key",
  );

/** @param {string} code */
function dropJoin(code) {
  const others = pendingJoins().filter((each) => each.code !== code);
  kept.write(others.length ? others : null);
}

/** Gives up a join, and any seat that it has spent. It takes the code. */
export const forgetJoin = inEveryTab("forget join", dropJoin);

/** Throws only if one has still had no answer. @param {Join[]} joins */
export async function finishJoins(joins) {
  const unlessRefused = (/** @type {unknown} */ error) => {
    if (error instanceof TemporaryError) throw error;
  };
  await Promise.all(joins.map((each) => finish(each).catch(unlessRefused)));
}

/**
 * Remembers the seat, and gives its key. It is safe to call again: an earlier attempt with no answer
 * is finished, under the name that it had, and one that this browser has finished is not repeated.
 * @param {string} codeOrLink
 * @param {string} [name]
 * @returns {Promise<JoinedKey>}
 */
export async function join(codeOrLink, name) {
  const invite = inviteIn(codeOrLink);
  if (!invite) throw new Error("That is not a whole invite.");
  const { code, campaign } = invite;
  const earlier = pendingJoin(code);
  if (earlier) return finish(earlier);
  const taken = keyFrom({ code, campaign, name });
  if (taken) return taken;
  const pending = { code, campaign, name, idempotencyKey: newIdempotencyKey() };
  kept.write([...pendingJoins(), pending]);
  return finish(pending);
}

/** With one request for all who wait on it in this tab. @param {Join} pending */
function finish(pending) {
  const { idempotencyKey } = pending;
  const end = () => {
    sending.delete(idempotencyKey);
    sends.dispatchEvent(new Event("end"));
  };
  const sent = sending.get(idempotencyKey) ?? send(pending).finally(end);
  sending.set(idempotencyKey, sent);
  return sent;
}

/** @param {Join} pending @returns {Promise<JoinedKey>} */
async function send(pending) {
  const { code, campaign, name, idempotencyKey } = pending;
  let key;
  try {
    key = await newClient().join({ code, name }, { idempotencyKey });
  } catch (error) {
    if (error instanceof RollbookError && !(error instanceof TemporaryError)) dropJoin(code);
    throw error;
  }
  // Another tab may have finished it, or forgotten it.
  if (pendingJoin(code)?.idempotencyKey === idempotencyKey) {
    const title = seatsAt(campaign)[0]?.title ?? campaign; // Until the table has been opened.
    remember(key.token, { id: campaign, name: title, you: key }, idOf(code));
    dropJoin(code);
  }
  if (!seatWith(key.token)) throw new Error("That seat has been forgotten on this device.");
  return key;
}

/** The key that an invite has given this browser. @param {Omit<Join, "idempotencyKey">} join */
function keyFrom({ code, campaign, name }) {
  const seat = seatsAt(campaign).find(
    (each) => each.invite === idOf(code) && (!name || folded(name) === folded(each.name)),
  );
  return seat && { id: seat.key.split(".")[1], name: seat.name, role: seat.role, token: seat.token };
}

/** @param {string} code */
export const idOf = (code) => code.split(".")[3];
