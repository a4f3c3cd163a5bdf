// Forgetting a table, which is never done unasked. An alarm may hold a private roll, so it goes too.

import { campaignOf } from "../../rollbook.js";
import { evidenceButton } from "../alarms/evidence.js";
import { alarmsAt, forgetRecord, recordOf } from "../alarms/memory.js";
import { agrees } from "../shared/dialogs.js";
import { h } from "../shared/dom.js";
import { countOf, isolated } from "../shared/wording.js";
import { forget, seatsAt } from "../shell/seats.js";
import { forgetJoin, joinsBackTo } from "./joining.js";

/** @import { Alarm } from "../../rollbook.js" */

const EVIDENCE =
  "This browser holds evidence of something odd at this table. Forgetting the table deletes it for good.";
const NO_WAY_BACK =
  "To have this seat again, you will need an invite back to it, from a GM or whoever runs the service.";
const STILL_LINKED =
  "This seat came from a link that will still sign anyone in, from this browser's history or " +
  "wherever it was sent. To end that link, ask a GM to invite you back to your seat, and open the " +
  "invite on your own device. Until then, delete the link from this browser's history.";

/** Like the others here, it gives whether she went through with it. @param {import("../shell/seats.js").RememberedSeat} seat */
export async function forgetSeat({ token, key, title, name, invite }) {
  const campaign = `${campaignOf(token)}`;
  const alarms = await alarmsAt(campaign);
  const question = {
    title: `Forget ${isolated(name)}'s seat at ${isolated(title)}?`,
    text: "Every tab of this browser is signed out of it, and its forms and unsent rolls are deleted.",
    warning: invite ? NO_WAY_BACK : STILL_LINKED,
    aside: alarms.length ? evidenceAside(campaign, alarms, h("p", EVIDENCE)) : undefined,
    verb: alarms.length ? "Forget it all" : "Forget",
    retreat: "Keep it",
  };
  if (!(await agrees(question))) return false;
  // A join that ended later, or while she was asked, would leave the seat here with another token.
  for (const { code } of joinsBackTo(token)) forgetJoin(code);
  forget(seatsAt(campaign).find((seat) => seat.key === key)?.token ?? token);
  // Without an alarm it holds no body, and another seat there still has use for it.
  if (alarms.length || !seatsAt(campaign).length) await forgetRecord(campaign);
  return true;
}

/** For a table at which this browser has no seat left. @param {string} campaign */
export async function forgetEvidence(campaign) {
  const question = {
    title: "Forget the evidence?",
    text: EVIDENCE,
    aside: evidenceAside(campaign, await alarmsAt(campaign)),
    verb: "Forget it all",
    retreat: "Keep it",
  };
  if (!(await agrees(question))) return false;
  await forgetRecord(campaign);
  return true;
}

/** @param {import("./joining.js").Join} join */
export async function abandonJoin({ code }) {
  const question = {
    title: "Give up joining?",
    text: "The invite may have given you a seat already. If you forget it here, you may need a new invite.",
    verb: "Forget",
    retreat: "Keep it",
  };
  if (!(await agrees(question))) return false;
  forgetJoin(code);
  return true;
}

/** @param {string} campaign @param {Alarm[]} alarms @param {HTMLElement} [lead] */
function evidenceAside(campaign, alarms, lead) {
  const open = alarms.filter(({ acknowledged }) => !acknowledged).length;
  const unseen = `${countOf(open, "alarm has", "alarms have")} not been acknowledged.`;
  const save = h("div", evidenceButton(recordOf(campaign)));
  return h("div.stack", lead, open > 0 && h("p.notice", unseen), save);
}
