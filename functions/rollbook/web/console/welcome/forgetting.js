// Forgetting a table. An alarm may hold a private roll, so it goes too, but never unasked.

import { campaignOf } from "../../rollbook.js";
import { titleOf } from "../alarms/alarm-notice.js";
import { evidenceButton } from "../alarms/evidence.js";
import { campaignsRemembered, recordOf } from "../alarms/memory.js";
import { agrees } from "../shared/dialogs.js";
import { fill, h } from "../shared/dom.js";
import { iconButton } from "../shared/fields.js";
import { action } from "../shared/presses.js";
import { countOf } from "../shared/wording.js";
import { panel } from "../shell/frame.js";
import { forget, rememberedSeats } from "../shell/seats.js";

/** @param {string} campaign */
const seatsAt = (campaign) =>
  rememberedSeats().filter(({ token }) => campaignOf(token) === campaign);

/** The alarms and notices that say something of the service. @param {string} campaign */
async function alarmsAt(campaign) {
  const { alarms } = await recordOf(campaign).evidence();
  return alarms.filter(({ kind }) => !["key_replaced", "memory_failed"].includes(kind));
}

/**
 * Whether the user went through with it.
 * @param {string} campaign
 * @param {string} [token] The link to forget, if one is left.
 */
export async function forgetTable(campaign, token) {
  const alarms = await alarmsAt(campaign);
  const open = alarms.filter(({ acknowledged }) => !acknowledged).length;
  const question = {
    title: "Forget the evidence too?",
    text: "This browser holds evidence of something odd at this table. Forgetting the table deletes it for good.",
    warning: open > 0 && `${countOf(open, "alarm has", "alarms have")} not been acknowledged.`,
    aside: h("div", evidenceButton(recordOf(campaign))),
    verb: "Forget it all",
    retreat: "Keep it",
  };
  if (alarms.length && !(await agrees(question))) return false;
  forget(token);
  // Without an alarm it holds no body, and another seat there still has use for it.
  if (alarms.length || !seatsAt(campaign).length) await recordOf(campaign).forget();
  return true;
}

/** The evidence stays in reach when a table will not open, or its link has stopped working. */
export function evidenceKept() {
  const node = h("div");

  /** @param {string} campaign */
  async function row(campaign) {
    const alarms = await alarmsAt(campaign);
    const [seat] = seatsAt(campaign);
    const open = new Set(alarms.filter(({ acknowledged }) => !acknowledged).map(titleOf));
    if (!open.size && (seat || !alarms.length)) return [];
    const drop = action(async () => (await forgetTable(campaign)) && refresh());
    const what = [...open].join(". ") || "Its alarms have been acknowledged";
    return h(
      "li",
      h("div", h("strong", seat?.title ?? campaign), h("p.muted", `${what}.`)),
      evidenceButton(recordOf(campaign)),
      !seat && iconButton("close", `Forget ${campaign}`, drop),
    );
  }
  async function refresh() {
    const rows = (await Promise.all(campaignsRemembered().map(row))).flat();
    node.hidden = !rows.length;
    fill(node, rows.length > 0 && panel("Alarms", h("ul.roster", rows)));
  }
  node.hidden = true;
  refresh();
  return node;
}
