// Making invites. No code is stored: the request that made one is, and repeating it gives the code.

import { makeWorking } from "../shared/once.js";
import { seatKey, stored } from "../shared/storage.js";

/** @import { Invite, InviteRequest, Rollbook } from "../../rollbook.js" */

/** @typedef {{client: Rollbook, you: {id: string}}} Maker */
/** @typedef {{idempotencyKey: string}} Once */
/** @typedef {Once & Pick<Invite, "id" | "expires_at"> & {request: InviteRequest}} Made */

const MOST_KEPT = 50;

/** @param {Maker} maker */
const keptFor = ({ client, you }) =>
  stored("localStorage", `${seatKey({ id: `${client.campaign}`, you })} invites`);

/** The latest first. @param {Maker} maker @returns {Made[]} */
const madeBy = (maker) => keptFor(maker).read() ?? [];

/** @param {Maker} maker @param {InviteRequest} request @param {Once} once */
export function makeInvite(maker, request, once) {
  const send = async (/** @type {Once} */ { idempotencyKey }) => {
    const invite = await maker.client.invite(request, { idempotencyKey });
    const { id, expires_at, made_at } = invite;
    const others = madeBy(maker).filter((each) => each.id !== id && each.expires_at > made_at);
    const all = [{ id, expires_at, request, idempotencyKey }, ...others];
    keptFor(maker).write(all.slice(0, MOST_KEPT));
    return invite;
  };
  return makeWorking(once, send, ({ state }) => state === "open");
}

/**
 * A function that gives the invite with its code, if it was made here.
 * @param {Maker} maker
 * @param {string} id
 */
export function codeReader(maker, id) {
  const made = madeBy(maker).find((each) => each.id === id);
  return made && (() => maker.client.invite(made.request, { idempotencyKey: made.idempotencyKey }));
}

/**
 * Whoever has an earlier one could take the seat first, so only the newest stays open.
 * @param {Maker} maker
 * @param {{key: string, hours?: number}} request
 * @param {Once} once
 */
export async function inviteBack(maker, request, once) {
  const invite = await makeInvite(maker, request, once);
  for await (const { id, key } of maker.client.invites()) {
    if (key === request.key && id !== invite.id) await maker.client.withdrawInvite(id);
  }
  return invite;
}
