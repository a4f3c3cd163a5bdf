// Giving a key a new token: by a link back to its seat, on this device, or bare for a program.

import { TemporaryError } from "../../rollbook.js";
import { showInvite, showToken } from "../invites/handing-over.js";
import { inviteBack } from "../invites/making.js";
import { oneOf } from "../shared/choices.js";
import { confirmThen } from "../shared/dialogs.js";
import { h } from "../shared/dom.js";
import { checkbox } from "../shared/fields.js";
import { isolated } from "../shared/wording.js";
import { currentSeat } from "../shell/seats.js";
import { join } from "../welcome/joining.js";

/** @import { IssuedKey, Key, Rollbook } from "../../rollbook.js" */
/** @import { OpenInvites } from "../invites/open-invites.js" */
/** @import { Table } from "../shell/table.js" */

/** A join whose answer was lost can be finished only until its invite expires. */
const LONGEST_HOURS = 720;

/** @param {Table} table @param {OpenInvites} invites @param {Key} key */
export function newLink(table, invites, key) {
  if (key.id === table.you.id) return newLinkForYou(table, invites);
  const { client, log } = table;
  const field = checkbox("Sign out the old device now, in case it was stolen", true);
  const onclick = () => {
    dialog.close();
    newToken(table, key);
  };
  const question = {
    title: `Make ${isolated(key.name)} a new link?`,
    text:
      "It leads back to the same seat, with its rolls and sheets. Any earlier link stops " +
      "working, at the latest when this one is used.",
    field,
    aside: h("div", h("button.small", { type: "button", onclick }, "It is a plugin or bot")),
    verb: "Make the link",
  };
  const dialog = confirmThen(question, async (once) => {
    // No one keeps this token: it only ends the old one. Made later, it would withdraw the invite.
    if (field.get()) await client.replaceToken(key.id, once);
    log.poll();
    const invite = await inviteBack(table, { key: key.id }, once).finally(invites.refresh);
    return () => showInvite(invite);
  });
}

/**
 * By an invite too, since a join can be repeated without the token that it ends.
 * @param {Table} table
 * @param {OpenInvites} invites
 */
function newLinkForYou(table, invites) {
  const key = table.you.id;
  const field = oneOf("Your seat", [
    { value: "here", label: "Stays on this device" },
    { value: "elsewhere", label: "Moves to another" },
  ]);
  const question = {
    title: "Replace your own link?",
    text:
      "One device keeps your seat, and any other is signed out. Your old link and the invites " +
      "that you have made then stop working.",
    field,
    verb: "Replace",
  };
  /** @type {string | undefined} Kept, because once it is used this page's token can make no other. */
  let code;
  confirmThen(question, async (once) => {
    if (field.get() === "elsewhere" && !code) {
      const invite = await inviteBack(table, { key }, once).finally(invites.refresh);
      return () => showInvite(invite);
    }
    code ??= (await inviteBack(table, { key, hours: LONGEST_HOURS }, once)).code;
    const { token } = await join(code).catch((error) => {
      if (!(error instanceof TemporaryError)) code = undefined;
      throw error;
    });
    // Unless she has left. The page may be reopening by itself, which would sweep away the news.
    if (!table.signal.aborted || currentSeat().token === token) await table.go({ token });
  });
}

/** @param {Table} table @param {Key} key */
function newToken({ client, log }, { id, name }) {
  const question = {
    title: `Replace ${isolated(name)}'s token?`,
    text: "The old token stops working at once. The key and its rolls stay as they are.",
    verb: "Replace",
  };
  confirmThen(question, async (once) => {
    const token = await tokenOf(client, await client.replaceToken(id, once));
    log.poll();
    return () => showToken(name, token);
  });
}

/**
 * A token is sent once. If that answer was lost on the way, only a new token will do.
 * @param {Rollbook} client
 * @param {IssuedKey} key
 * @returns {Promise<string>}
 */
export async function tokenOf(client, key) {
  return key.token ?? tokenOf(client, await client.replaceToken(key.id));
}
