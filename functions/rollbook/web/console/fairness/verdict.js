// One of three verdicts on a whole log, which says no more than its checks have shown.

import { asRoll, drawnDice } from "../log/reading.js";
import { countOf } from "../shared/wording.js";

/** @import { Alarm, Campaign, Entry, Report } from "../../rollbook.js" */

/** @typedef {{entry: Entry, report: Report}} Checked */
/** @typedef {{campaign: Campaign, alarms: Alarm[], readsAll: boolean}} Context */
/** @typedef {{verdict: "passed" | "failed" | "incomplete", headline: string, points: string[]}} Verdict */

const MOST_NAMED = 10;
const REPORT_IT = "Save the evidence, export the log, and show both to whoever runs the service.";

/**
 * What became of a roll's dice. `none`: the service drew none, so there is nothing to redraw.
 * @param {Checked} checked
 * @param {Context} context
 */
function fateOf({ entry, report }, { campaign, readsAll }) {
  const roll = asRoll(entry);
  const status = report.checks.dice?.status;
  if (status === "passed") return "redrawn";
  if (!entry.body) return "sealed";
  if (!roll || report.status === "failed" || report.checks.signature.status !== "passed")
    return "other";
  if (roll.body.dice.every(({ source }) => source === "physical")) return "none";
  if (entry.sealed && !readsAll) return "hidden";
  if (Object.values(campaign.commitments).includes(roll.body.draw.commitment)) return "waiting";
  // The verifier redraws what it can of such a roll, and would have failed it.
  const physical = roll.body.dice.filter(({ source }) => source === "physical");
  return physical.length && physical.length + drawnDice(roll).length === roll.body.dice.length
    ? "redrawn"
    : "other";
}

/** `#4, #9 and 3 more`. @param {Checked[]} checked */
function named(checked) {
  const seqs = checked.slice(0, MOST_NAMED).map(({ entry }) => `#${entry.seq}`);
  const more = checked.length - seqs.length;
  return seqs.join(", ") + (more ? ` and ${more} more` : "");
}

/** @param {Checked[]} checked Every entry, in order, up to the head. @param {Context} context @returns {Verdict} */
export function verdictOn(checked, context) {
  const { campaign, alarms } = context;
  const rolls = checked.filter(({ entry }) => entry.kind === "roll");
  const fates = new Map(rolls.map((each) => [each, fateOf(each, context)]));
  const count = (/** @type {ReturnType<typeof fateOf>} */ fate) =>
    rolls.filter((each) => fates.get(each) === fate).length;
  const drawn = countOf(rolls.length - count("none"), "roll");
  const headline = `redrew ${count("redrawn")} of ${drawn}, in the log up to #${campaign.head.seq}.`;

  const failed = checked.filter(({ report }) => report.status === "failed");
  const open = alarms.filter(({ level, acknowledged }) => level === "alarm" && !acknowledged);
  const faults = [
    failed.length > 0 && `Failed a check: ${named(failed)}.`,
    checked.at(-1)?.entry.hash !== campaign.head.hash &&
      "The log does not end with the entry that the service names as its last.",
    !failed.length &&
      open.some(({ kind }) => kind !== "restored") &&
      "This browser has an open alarm about this log.",
  ].flatMap((fault) => fault || []);
  if (faults.length) return { verdict: "failed", headline, points: [...faults, REPORT_IT] };

  const sealed = checked.filter(({ entry }) => !entry.body);
  const others = checked.filter(
    (each) =>
      fates.get(each) === "other" ||
      (each.entry.body &&
        Object.entries(each.report.checks).some(
          ([name, { status }]) => name !== "dice" && status === "unchecked",
        )),
  );
  const gaps = [
    count("waiting") > 0 &&
      `The seed of ${countOf(count("waiting"), "roll")} is still in use. Once it is revealed, check again.`,
    count("hidden") > 0 &&
      `The seed of ${countOf(count("hidden"), "hidden roll")} is sealed. The GM or an auditor can check those.`,
    sealed.length > 0 &&
      `You may not read ${countOf(sealed.length, "sealed entry", "sealed entries")}. The GM or an auditor can check those.`,
    others.length > 0 && `Not wholly checked: ${named(others)}. Details on each says why.`,
    open.length > 0 && "Entries that this browser saw were lost in a restore.",
    rolls.length === count("none") && "Rollbook has drawn no dice yet. Check again once it has.",
  ].flatMap((gap) => gap || []);
  const notes = [
    count("none") > 0 &&
      `That leaves out ${countOf(count("none"), "roll")} with physical dice alone, or none.`,
    alarms.some(({ level, acknowledged }) => level === "alarm" && acknowledged) &&
      "This is the log as it now is. The alarms that were acknowledged are listed below.",
  ].flatMap((note) => note || []);
  if (gaps.length)
    return { verdict: "incomplete", headline, points: ["No check failed.", ...gaps, ...notes] };
  const next =
    "To check each outcome against the rules too, export the log and run “rollbook verify”.";
  return { verdict: "passed", headline, points: [...notes, next] };
}
