// Who has a seat at the table, and taking one away.

import { confirmThen } from "../shared/dialogs.js";
import { fill, h, whenChanged } from "../shared/dom.js";
import { action } from "../shared/presses.js";
import { isolated, ROLES, when } from "../shared/wording.js";
import { panel } from "../shell/frame.js";
import { newLink } from "./new-link.js";

/** @import { Key } from "../../rollbook.js" */
/** @import { OpenInvites } from "../invites/open-invites.js" */
/** @import { Table } from "../shell/table.js" */

/** @param {Table} table @param {OpenInvites} invites */
export function keysPanel(table, invites) {
  const { log, keys } = table;
  const roster = h("ul.roster");
  const draw = whenChanged((/** @type {Key[]} */ items) => {
    const inOrder = items.toSorted((one, other) =>
      `${one.issued_at}`.localeCompare(`${other.issued_at}`),
    );
    fill(
      roster,
      inOrder.map((key) => keyRow(table, invites, key)),
    );
  });
  log.on("change", () => draw(keys.items));
  draw(keys.items);
  return panel("At the table", roster);
}

/** @param {Table} table @param {OpenInvites} invites @param {Key} key */
function keyRow(table, invites, key) {
  const facts = [
    ROLES[key.role] ?? key.role,
    key.id === table.you.id && "you",
    key.revoked_at && `revoked ${when(key.revoked_at)}`,
  ];
  /** @param {string} label @param {typeof newLink} work */
  const button = (label, work) =>
    h(
      "button.small",
      { onclick: action(() => work(table, invites, key)), "aria-label": `${label}: ${key.name}` },
      label,
    );
  return h(
    key.revoked_at ? "li.revoked" : "li",
    h("div", h("strong", key.name), h("p.muted", facts.filter(Boolean).join(" · "))),
    !key.revoked_at && [button("New link", newLink), button("Revoke", revoke)],
  );
}

/** @param {Table} table @param {OpenInvites} invites @param {Key} key */
async function revoke({ client, log, you, keys }, invites, { id, name, role }) {
  await keys.complete();
  const isYours = id === you.id;
  const isLastGm =
    role === "gm" &&
    !keys.items.some((key) => key.id !== id && key.role === "gm" && !key.revoked_at);
  const mayRejoin = !isYours && invites.items().some((it) => !it.name && it.made_by !== id);
  const warnings = [
    isLastGm && "No other GM is left. Only whoever runs this service could then let a GM in.",
    mayRejoin && "An invite is open, so with its link they could join again. Withdraw it too.",
  ];
  const question = {
    title: `Revoke ${isolated(name)}'s key?`,
    text: isYours
      ? "This is your own key, so you will be locked out. To end only your old link, press New link instead."
      : "They are signed out for good. Their rolls stay in the log.",
    warning: warnings.filter(Boolean).join("\n"),
    verb: "Revoke",
  };
  confirmThen(question, async () => {
    await client.revokeKey(id);
    log.poll();
  });
}
