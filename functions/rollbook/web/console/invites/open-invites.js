// The invites that would still let someone in, kept up to date while they are on screen.

import { confirmThen } from "../shared/dialogs.js";
import { h } from "../shared/dom.js";
import { action } from "../shared/presses.js";
import { loader } from "../shared/refilling.js";
import { whileInSight } from "../shared/sight.js";
import { showInvite } from "./handing-over.js";
import { codeReader } from "./making.js";
import { factsOf, titleOf } from "./wording.js";

/** @import { Invite } from "../../rollbook.js" */

/** These may take a seat, or end the invites that a key made. */
const CHANGED_BY = ["key_issued", "key_revoked", "token_replaced"];

/** @typedef {ReturnType<typeof openInvites>} OpenInvites */

/**
 * @param {import("../shell/table.js").Table} table
 * @param {HTMLElement} view They are read only while this is in sight.
 */
export function openInvites(table, view) {
  const { client, log, signal } = table;
  const node = h("div");
  /** @type {Invite[]} */
  let items = [];
  let isStale = false;
  // Counted, so that a device whose clock is ahead does not ask again and again.
  let knownExpired = 0;
  const expired = () =>
    items.filter(({ expires_at }) => Date.parse(expires_at) <= Date.now()).length;

  const reload = loader(log, node, async (signal) => {
    const read = [];
    for await (const invite of client.invites({ signal })) read.push(invite);
    items = read;
    knownExpired = expired();
    if (!items.length) return h("p.muted", "No invite is open.");
    return h("ul.roster", { "aria-label": "Open invites" }, items.map(row));
  });
  const refresh = whileInSight(view, reload);

  /** @param {Invite} invite */
  function row(invite) {
    const title = titleOf(invite);
    const readCode = codeReader(table, invite.id);
    /** @param {string} label @param {(event: Event) => unknown} onclick */
    const button = (label, onclick) =>
      h("button.small", { onclick, "aria-label": `${label}: ${title}` }, label);
    return h(
      "li",
      h("div", h("strong", title), h("p.muted", factsOf(invite))),
      readCode &&
        button(
          "Show",
          action(async () => showAgain(await readCode())),
        ),
      button("Withdraw", () => withdraw(invite)),
    );
  }

  /** @param {import("../../rollbook.js").NewInvite} invite */
  function showAgain(invite) {
    if (signal.aborted) return;
    if (invite.state === "open") return showInvite(invite);
    refresh();
    throw new Error(`That invite is ${invite.state} by now.`);
  }

  /** @param {Invite} invite */
  function withdraw(invite) {
    const question = {
      title: `Withdraw ${invite.name ? titleOf(invite) : "this invite"}?`,
      text: "Its link stops working. Anyone who has joined by it stays.",
      verb: "Withdraw",
    };
    confirmThen(question, () => client.withdrawInvite(invite.id).finally(refresh));
  }

  log.on("arrived", ({ kind }) => (isStale ||= CHANGED_BY.includes(kind)));
  // After the poll, so that a burst of entries costs one request.
  log.on("poll", () => {
    if (!isStale && expired() === knownExpired) return;
    [isStale, knownExpired] = [false, expired()];
    refresh();
  });
  // An invite makes no entry, so the feed says nothing of those from other tabs and other GMs.
  document.addEventListener("visibilitychange", () => document.hidden || refresh(), { signal });
  return { node, refresh, items: () => items };
}
