// Asking before a campaign is deleted, and exporting it first.

import { TemporaryError } from "../../rollbook.js";
import { evidenceButton } from "../alarms/evidence.js";
import { alarmsAt, recordOf } from "../alarms/memory.js";
import { confirmThen } from "../shared/dialogs.js";
import { fill, h } from "../shared/dom.js";
import { saveExport } from "../shared/export.js";
import { changed, checkbox, record, text } from "../shared/fields.js";
import { Mistake } from "../shared/mistakes.js";
import { action } from "../shared/presses.js";
import { countOf, isolated } from "../shared/wording.js";
import { clearAway, expectDeletion } from "./deleted.js";

/** @import { CampaignSummary, Rollbook } from "../../rollbook.js" */

/** @typedef {{lines: string[], last: number}} Exported */

const MOVED_ON = "The log has moved on since your export, so nothing was deleted. Export it again.";
const EVIDENCE = "This browser holds evidence of something odd at this table. That is deleted too.";

/**
 * @param {Rollbook} admin
 * @param {CampaignSummary} campaign
 * @param {(deleted: import("./deleted.js").Deleted) => void} onDeleted
 */
export async function askToDelete(admin, { id, name }, onDeleted) {
  const client = admin.with({ campaign: id });
  const exporting = exportStep(client);
  const confirm = text("The campaign's id", {
    hint: `Type ${id} to confirm.`,
    autocapitalize: "none",
    autocorrect: "off",
    spellcheck: "false",
  });
  const hasEvidence = (await alarmsAt(id)).length > 0;
  const evidence = hasEvidence && h("div.notice", h("p", EVIDENCE), evidenceButton(recordOf(id)));
  const question = {
    title: `Delete ${isolated(name)}?`,
    text:
      "Its log, sheets, keys and invites are erased, everyone is signed out, and its id can never " +
      "be used again. This cannot be undone.",
    warning:
      "One signed entry stays, with no names. Backups keep the campaign until they lapse, and " +
      "players keep whatever they have exported.",
    field: record({ confirm }, h("div.stack", evidence, exporting.node, confirm.node)),
    verb: "Delete for good",
  };
  confirmThen(question, async () => {
    if (confirm.get() !== id) throw new Mistake("/confirm", `type ${id}, exactly so`);
    const exported = exporting.outcome();
    const dropExpectation = expectDeletion(id);
    const entry = await client
      .deleteCampaign({ confirm: id, last: exported?.last })
      .catch((error) => {
        if (!(error instanceof TemporaryError)) dropExpectation();
        if (error.code !== "log_moved_on") throw error;
        exporting.startAgain();
        throw new Error(MOVED_ON);
      });
    await clearAway(id);
    return () => onDeleted({ entry, name, exported });
  });
}

/**
 * It is a press of its own, since a page cannot tell whether a download was saved.
 * @param {Rollbook} client
 */
function exportStep(client) {
  const [status, trouble] = [h("div", { role: "status" }), h("div")];
  const progress = h("span.muted");
  const without = checkbox("Delete it without an export");
  /** @type {Exported | undefined} */
  let exported;

  function startAgain() {
    exported = undefined;
    without.set();
    without.node.hidden = false;
    fill(status);
  }

  async function save() {
    startAgain();
    changed(status);
    // A seed that has not been revealed is lost with the campaign, and its dice can never be checked.
    const rotated = Math.max(...(await client.rotateSeeds()).map(({ seq }) => seq));
    const onLine = (/** @type {number} */ count) =>
      count % 500 || fill(progress, countOf(count, "entry", "entries"), "…");
    const lines = await saveExport(client, onLine).finally(() => fill(progress));
    exported = { lines, last: lines.length - 1 };
    without.node.hidden = true;
    const saved = `${client.campaign}.jsonl holds all ${exported.last} entries. Make sure that you have the file.`;
    const late =
      "Someone is still playing, so its last dice cannot be checked. Export it again for those.";
    fill(status, h("p.notice.good", saved), exported.last > rotated && h("p.notice", late));
  }

  const button = h(
    "button.accent",
    { type: "button", onclick: action(save, trouble) },
    "Export it first",
  );
  const hint = h(
    "p.hint",
    "This reveals the seeds, so that every roll in the file can be checked.",
  );
  return {
    node: h(
      "div.stack",
      h("div.heading", h("div", button), progress),
      hint,
      trouble,
      status,
      without.node,
    ),
    startAgain,
    /** Nothing, if she has chosen to do without. */
    outcome() {
      if (exported || without.get()) return exported;
      throw new Error("Export it first, or choose to delete it without an export.");
    },
  };
}
