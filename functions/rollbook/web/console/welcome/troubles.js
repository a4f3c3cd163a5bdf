// Why a link, an invite or a seat does not work, and what to do next.

import { campaignOf } from "../../rollbook.js";
import { h } from "../shared/dom.js";
import { seatWith } from "../shell/seats.js";

/** @import { UnauthenticatedError } from "../../rollbook.js" */

const ASK_AGAIN = "Ask your GM for a new invite.";
const INVITE_BACK = "ask your GM to invite you back to your seat.";

const TROUBLES = {
  cut: [
    "This link has been cut short.",
    "Copy the whole of it, or open it where it was sent. If it is short there too, ask for it again.",
  ],
  no_link: ["That is not a link or a token.", "Paste the whole link that your GM sent you."],
  unknown_link: [
    "Rollbook does not know this link.",
    "It may be mistyped, so copy it again. If it is right, ask your GM whether the campaign has been deleted.",
  ],
  unknown_seat: [
    "Rollbook no longer knows your seat.",
    `The campaign may have been deleted. If it goes on, ${INVITE_BACK}`,
  ],
  token_replaced: [
    "This seat's link has been replaced.",
    `Use the newest link that you were sent, or the device that has the seat now. If you have neither, ${INVITE_BACK}`,
  ],
  key_revoked: [
    "This seat has been revoked.",
    "A GM has taken it off the table. To play again, ask your GM for a new invite.",
  ],
  wrong_admin_token: [
    "That is not this service's admin token.",
    "If you run the service, copy the token again: it may have been replaced. If you are a player, paste the whole link that your GM sent you.",
  ],
  invite_spent: [
    "This invite has been used up.",
    `If you joined with it, use the device that you joined on, or ${INVITE_BACK} If not, ask for a new invite.`,
  ],
  invite_expired: ["This invite has expired.", ASK_AGAIN],
  invite_withdrawn: ["This invite has been withdrawn.", ASK_AGAIN],
  unknown_invite: [
    "Rollbook does not know this invite.",
    "It may be mistyped, so copy it again. If it is right, ask your GM for a new one.",
  ],
  signed_out: ["You have been signed out in another tab.", "This tab had the same seat, so it has left too."],
  deleted: ["That campaign has been deleted.", "Its log is gone, and its id cannot be used again."],
  admin_in_history: [
    "The admin token is now in this browser's history.",
    "Anyone who opens that link is the admin, even after you leave. Replace the token with “rollbook replace-admin-token”. From then on, paste it into the welcome page, and never into a link.",
  ],
};

/** @param {keyof typeof TROUBLES} trouble */
export function troubleNotice(trouble) {
  const [what, advice] = TROUBLES[trouble];
  return adviceNotice(what, advice, ["signed_out", "deleted", "admin_in_history"].includes(trouble));
}

/** @param {string} what @param {string} advice */
export function adviceNotice(what, advice, isCalm = false) {
  return h(
    isCalm ? "div.notice" : "div.notice.bad",
    { role: isCalm ? "status" : "alert" },
    h("p", h("strong", what)),
    h("p", advice),
  );
}

/** @param {UnauthenticatedError} error @param {keyof typeof TROUBLES} otherwise */
function refusal({ code, reason }, otherwise) {
  if (code === "key_revoked") return troubleNotice(code);
  return troubleNotice(reason && Object.hasOwn(TROUBLES, reason) ? reason : otherwise);
}

/** @param {UnauthenticatedError} error @param {string} token */
export function refusalOfToken(error, token) {
  if (!campaignOf(token)) return troubleNotice("wrong_admin_token");
  return refusal(error, seatWith(token) ? "unknown_seat" : "unknown_link");
}

/** @param {UnauthenticatedError} error */
export const refusalOfInvite = (error) => refusal(error, "unknown_invite");
