// Taking a seat from a pasted link, leaving it, and inviting others.

import { addressIn, readLink } from "../../functions/rollbook/web/console/shell/links.js";
import { campaignOf, inviteIn, newIdempotencyKey } from "../../functions/rollbook/web/rollbook.js";
import { Mistake } from "./notices.js";
import { address, clientWith, keptSeat, linkedCampaign, unansweredJoin } from "./seat.js";
import { currentTable, seatedTable, sitDown } from "./table.js";

/** @import { Seat } from "./seat.js" */

/** The first GM to join links the world to their campaign. @param {string} pasted */
export async function join(pasted) {
  const { code, token = "", fault } = readLink(pasted);
  const invite = code ? inviteIn(code) : null;
  const campaign = invite?.campaign ?? campaignOf(token);
  if (fault === "cut") throw new Mistake("That link is cut short. Copy the whole of it.");
  if (!campaign) throw new Mistake("Paste an invite link, or a token that starts with rbk.");
  refuseAnotherAddress(pasted);
  refuseAnotherCampaign(campaign);

  const { id, name, role, ...secret } = invite ? await redeem(invite) : await seatOf(token);
  keptSeat.write({ id, name, role, token: secret.token });
  unansweredJoin.drop();
  if (linkedCampaign()) sitDown();
  else await game.settings.set("rollbook", "campaign", campaign);
  return { id, name, role };
}

/** This browser forgets its token. The key stays, and the GM can invite its holder back. */
export function leave() {
  keptSeat.drop();
  sitDown();
}

export const unlink = () => game.settings.set("rollbook", "campaign", "");

/** A link with a seat for each of the world's players. */
export async function invite() {
  const uses = Math.max(game.users.filter((user) => !user.isGM).length, 1);
  const { code } = await seatedTable().client.invite({ role: "player", uses });
  return `${address()}/#invite=${code}`;
}

/** A secret that was meant for another service must not be shown to this one. @param {string} pasted */
function refuseAnotherAddress(pasted) {
  const [named, own] = [addressIn(pasted), new URL(`${address()}/`).href];
  if (!named || named === own) return;
  throw new Mistake(
    `That link is for ${named}, but this module came from ${own}. ` +
      "If they are the same Rollbook, paste only what follows the last = sign.",
  );
}

/** @param {string} campaign */
function refuseAnotherCampaign(campaign) {
  const linked = linkedCampaign();
  if (!linked && !game.user.isGM) {
    throw new Mistake("The GM has to join first, which links this world to a campaign.");
  }
  if (linked && linked !== campaign) {
    throw new Mistake(`That is for the campaign ${campaign}, but this world plays in ${linked}.`);
  }
}

/** @param {string} token @returns {Promise<Seat>} */
const seatOf = async (token) => ({ ...(await clientWith({ token }).getCampaign()).you, token });

/**
 * The attempt is kept from before it is sent, so that pasting the link again after a lost answer
 * gives the same seat.
 * @param {import("../../functions/rollbook/web/rollbook.js").InviteCode} invite
 * @returns {Promise<Seat>}
 */
function redeem({ code, form }) {
  const table = currentTable();
  if (table && !table.log.refusal) {
    throw new Mistake(`You have joined already, as ${table.seat.name}. Leave that seat first.`);
  }
  const earlier = unansweredJoin.read();
  const name = form === "open" ? game.user.name : undefined;
  const joining =
    earlier?.code === code ? earlier : { code, name, idempotencyKey: newIdempotencyKey() };
  unansweredJoin.write(joining);
  return clientWith().join(joining, { idempotencyKey: joining.idempotencyKey });
}
