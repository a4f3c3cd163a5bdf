// The panel for someone with no seat here: linking the room, waiting for that, or joining.

import { campaignOf, inviteIn } from "../../functions/rollbook/web/rollbook.js";
import { handOf } from "../../functions/rollbook/web/console/shared/dice.js";
import { h } from "../../functions/rollbook/web/console/shared/dom.js";
import { HOME } from "../../functions/rollbook/web/console/shared/storage.js";
import { topBar } from "../../functions/rollbook/web/console/shell/frame.js";
import { addressIn, readLink } from "../../functions/rollbook/web/console/shell/links.js";
import { evidenceKept } from "../../functions/rollbook/web/console/welcome/evidence-kept.js";
import { linkForm } from "../../functions/rollbook/web/console/welcome/link-form.js";
import { yourTables } from "../../functions/rollbook/web/console/welcome/tables.js";
import { adviceNotice } from "../../functions/rollbook/web/console/welcome/troubles.js";
import { forgetfulNotice } from "./forgetful.js";
import { consoleLink, unlinkButton } from "./views.js";

/** @import { Page } from "../../functions/rollbook/web/console/shell/visits.js" */
/** @import { Room } from "./room.js" */

/** @param {string} title @param {unknown} lead @param {...unknown} content */
export const doorway = (title, lead, ...content) => [
  topBar({ title: h("p.brand", "Rollbook") }),
  h("main.doorway", handOf([6, 3, 3, 5]), h("h1", title), h("p.muted", lead), content),
];

/** @param {Room} room @param {Page} page @param {HTMLElement} [notice] */
export function doorPage(room, page, notice) {
  const { campaign, isGm } = room.facts;
  const evidence = evidenceKept(page.signal);
  const notices = [notice, evidence.node];
  if (campaign) {
    return doorway(
      "Take your seat",
      ["Table: ", h("strong", campaign)],
      notices,
      yourTables(page, evidence.refresh, { only: campaign, title: "Your seat" }),
      pasting(page, "Paste your invite, or your seat's link.", "Join"),
      isGm && unlinkButton(room),
    );
  }
  if (!isGm) {
    const lead = "Your GM has yet to link this room to a campaign. This panel changes once they do.";
    return doorway("Waiting for your GM", lead, notices);
  }
  return doorway(
    "Link this room",
    "Do it once, and everyone here can join your campaign.",
    notices,
    yourTables(page, evidence.refresh, { verb: "Link" }),
    pasting(page, "Paste a GM's invite to the campaign, or your seat's link.", "Link the room"),
    h("p.hint.centred", "Make a GM's invite under GM, in ", consoleLink("the console"), "."),
  );
}

/** @param {Page} page @param {string} hint @param {string} verb */
const pasting = (page, hint, verb) => [
  h("section.card", linkForm(page, { label: "Invite or link", hint, verb })),
  forgetfulNotice(),
];

/**
 * An invite and a token each name their campaign, so one for another is refused unspent. Nor may
 * this service be shown a secret that was meant for another.
 * @param {Room} room
 * @param {string} text As it was pasted.
 */
export function refusalIn(room, text) {
  const { code = "", token, fault } = readLink(text);
  if (fault) return;
  const { campaign, isGm } = room.facts;
  const named = token ? campaignOf(token) : inviteIn(code)?.campaign;
  if (!named) {
    return adviceNotice(
      "That is not an invite, or a seat's link.",
      "Paste the whole link that you were sent. The admin token works only in the console.",
    );
  }
  const address = addressIn(text) ?? HOME;
  if (address !== HOME) {
    return adviceNotice(
      `That link is for ${address}, but this panel is from ${HOME}.`,
      "It has not been used. If they are the same Rollbook, paste only what follows the last = sign.",
    );
  }
  if (!campaign || campaign === named) return;
  const next = isGm ? "To play there, unlink this room." : "Ask your GM for an invite to this one.";
  return adviceNotice("That link is for another campaign.", `It has not been used. ${next}`);
}
