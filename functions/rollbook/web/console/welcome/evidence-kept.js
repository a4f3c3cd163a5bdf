// The evidence stays in reach when a table will not open, or its link has stopped working.

import { evidenceButton } from "../alarms/evidence.js";
import { alarmsAt, campaignsRemembered, recordOf } from "../alarms/memory.js";
import { titleOf } from "../alarms/wording.js";
import { fill, h, whenChanged } from "../shared/dom.js";
import { iconButton } from "../shared/fields.js";
import { action } from "../shared/presses.js";
import { onOtherTabs } from "../shared/storage.js";
import { panel } from "../shell/frame.js";
import { seatsAt } from "../shell/seats.js";
import { forgetEvidence } from "./forgetting.js";

/** @typedef {{campaign: string, title?: string, what: string}} Kept It has a title if it has a seat. */

/** @param {AbortSignal} signal */
export function evidenceKept(signal) {
  const node = h("div", { hidden: true });

  /** @param {Kept} kept */
  function row({ campaign, title, what }) {
    const drop = action(async () => (await forgetEvidence(campaign)) && refresh());
    return h(
      "li",
      h("div", h("strong", title ?? campaign), h("p.muted", `${what}.`)),
      evidenceButton(recordOf(campaign)),
      !title && iconButton("close", `Forget ${campaign}`, drop),
    );
  }
  const draw = whenChanged((/** @type {Kept[]} */ all) => {
    node.hidden = !all.length;
    fill(node, all.length > 0 && panel("Alarms", h("ul.roster", all.map(row))));
  });
  const refresh = async () => draw((await Promise.all(campaignsRemembered().map(keptAt))).flat());
  refresh();
  onOtherTabs(refresh, signal);
  return { node, refresh };
}

/** @param {string} campaign @returns {Promise<Kept[]>} */
async function keptAt(campaign) {
  const alarms = await alarmsAt(campaign);
  const [seat] = seatsAt(campaign);
  const open = new Set(alarms.filter(({ acknowledged }) => !acknowledged).map(titleOf));
  if (!open.size && (seat || !alarms.length)) return [];
  const what = [...open].join(". ") || "Its alarms have been acknowledged";
  return [{ campaign, title: seat?.title, what }];
}
