// The views that only the panel has: the GM's players, and everyone's room.

import { invitesPanel } from "../../functions/rollbook/web/console/gm/inviting.js";
import { keysPanel } from "../../functions/rollbook/web/console/gm/keys.js";
import { openInvites } from "../../functions/rollbook/web/console/invites/open-invites.js";
import { confirmThen } from "../../functions/rollbook/web/console/shared/dialogs.js";
import { h } from "../../functions/rollbook/web/console/shared/dom.js";
import { checkbox } from "../../functions/rollbook/web/console/shared/fields.js";
import { HOME } from "../../functions/rollbook/web/console/shared/storage.js";
import { panel } from "../../functions/rollbook/web/console/shell/frame.js";
import { showSeatLink } from "./forgetful.js";
import { muted } from "./news.js";

/** @import { Table } from "../../functions/rollbook/web/console/shell/table.js" */
/** @import { Room } from "./room.js" */

const HOW_TO_INVITE =
  "Send an invite by your group's own chat. Players paste it into this panel: one who opens it " +
  "as a link is seated in the console instead.";
const UNLINK = {
  title: "Unlink this room?",
  text:
    "Everyone's panel leaves the table until you link the room again. The campaign, its log and " +
    "its seats stay as they are.",
  verb: "Unlink",
};

/** @param {Table} table */
export function playersView(table) {
  const node = h("section.stack", { "aria-label": "Players" }, h("p.hint", HOW_TO_INVITE));
  const invites = openInvites(table, node);
  node.append(invitesPanel(table, invites), keysPanel(table, invites));
  return { node };
}

/** @param {Room} room @param {Table} table */
export function roomView(room, { campaign, isGm }) {
  const notices = checkbox("Tell me when others roll", !muted.read());
  notices.input.addEventListener("input", () => muted.write(notices.get() ? null : true));
  const rest = isGm ? "Settings, the review and fairness are" : "Fairness is";
  const node = h(
    "section.stack",
    { "aria-label": "Room" },
    panel(
      "This room",
      h("p.muted", "It is linked to ", h("strong", campaign.id), "."),
      notices.node,
      room.facts.isGm && h("div.buttons.start", unlinkButton(room)),
    ),
    panel(
      "Your seat",
      h("p.muted", "Your seat's link brings you back here on any device, and signs you in to the console."),
      h("div.buttons.start", h("button", { onclick: showSeatLink }, "Show my link")),
      h("p.muted", `${rest} in the console: `, consoleLink(HOME)),
    ),
  );
  return { node };
}

/** It holds no token, which would stay in the browser's history. @param {string} text */
export const consoleLink = (text) => h("a", { href: HOME, target: "_blank" }, text);

/** @param {Room} room */
export const unlinkButton = (room) =>
  h("button", { onclick: () => confirmThen(UNLINK, () => room.link()) }, "Unlink this room");
