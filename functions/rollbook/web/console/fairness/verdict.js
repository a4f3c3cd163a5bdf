// One of three verdicts on a whole log, which says no more than its checks have shown.

import { isGrave } from "../alarms/alarm-notice.js";
import { asRoll, drawnDice, physicalDice } from "../log/reading.js";
import { countOf, rounded } from "../shared/wording.js";

/** @import { Alarm, Campaign, Entry, Report } from "../../rollbook.js" */

/** @typedef {{entry: Entry, report: Report}} Checked */
/** @typedef {{campaign: Campaign, alarms: Alarm[], readsAll: boolean}} Context */
/** @typedef {{verdict: "passed" | "failed" | "incomplete", headline: string, points: string[]}} Verdict */

const MOST_NAMED = 10;
const REPORT_IT = "Save the evidence, export the log, and show both to whoever runs the service.";
const NEXT =
  "To check each outcome against the rules too, export the log and run “rollbook verify”.";
const ASK_THE_GM = "The GM or an auditor can check what is sealed.";
const HER_PART_IS_DONE = "No check failed, and you have checked all that your link can.";

/** @param {Checked[]} checked Every entry, in order, up to the head. @param {Context} context @returns {Verdict} */
export function verdictOn(checked, context) {
  const rolls = checked.filter(({ entry }) => entry.kind === "roll");
  const redrawn = rolls.filter((each) => diceOf(each, context) === "redrawn").length;
  const headline = `redrew ${rounded(redrawn)} of ${countOf(rolls.length, "roll")}, in the log up to #${context.campaign.head.seq}.`;

  const faults = faultsIn(checked, context);
  if (faults.length) return { verdict: "failed", headline, points: [...faults, REPORT_IT] };
  const [gaps, notes] = [gapsIn(checked, context), notesOn(checked, context)];
  const secrets = secretsIn(checked, context);
  if (!gaps.length && !secrets.length) {
    return { verdict: "passed", headline, points: [...notes, NEXT] };
  }
  const lead = gaps.length ? "No check failed." : HER_PART_IS_DONE;
  return { verdict: "incomplete", headline, points: [lead, ...gaps, ...secrets, ...notes] };
}

/** @param {Checked[]} checked @param {Context} context */
function faultsIn(checked, { campaign, alarms }) {
  const failed = checked.filter(({ report }) => report.status === "failed");
  const isAlarmed = alarms.some((alarm) => isGrave(alarm) && !alarm.acknowledged);
  return sentences(
    failed.length > 0 && `Failed a check: ${named(failed)}.`,
    checked.at(-1)?.entry.hash !== campaign.head.hash &&
      "The log does not end with the entry that the service names as its last.",
    isAlarmed && !failed.length && "This browser has an open alarm about this log.",
  );
}

/** @param {Checked[]} checked @param {Context} context */
function gapsIn(checked, context) {
  const dice = checked.map((each) => diceOf(each, context));
  const waiting = dice.filter((own) => own === "waiting").length;
  const others = checked.filter(
    (each, place) => each.entry.body && (dice[place] === "unchecked" || hasOtherGap(each)),
  );
  return sentences(
    waiting > 0 &&
      `The seed of ${countOf(waiting, "roll")} is still in use. Once it is revealed, check again.`,
    others.length > 0 && `Not wholly checked: ${named(others)}. Details on each says why.`,
    context.alarms.some(({ kind, acknowledged }) => kind === "restored" && !acknowledged) &&
      "Entries that this browser saw were lost in a restore.",
    dice.every((own) => own === "none") && "Rollbook has drawn no dice. Check again once it has.",
  );
}

/** The gaps that are no fault, and that this key cannot close. @param {Checked[]} checked @param {Context} context */
function secretsIn(checked, context) {
  const hidden = checked.filter((each) => diceOf(each, context) === "hidden").length;
  const sealed = checked.filter(({ entry }) => !entry.body).length;
  return sentences(
    hidden > 0 && `The seed of ${countOf(hidden, "hidden roll")} is sealed.`,
    sealed > 0 &&
      `${countOf(sealed, "entry is", "entries are")} sealed from you. That is usual: hidden rolls, secret sheets and reveals all add some.`,
    hidden + sealed > 0 && ASK_THE_GM,
  );
}

/** @param {Checked[]} checked @param {Context} context */
function notesOn(checked, { alarms }) {
  const rolls = checked.flatMap(({ entry }) => asRoll(entry) ?? []);
  const typed = rolls.filter((roll) => physicalDice(roll).length).length;
  const diceless = rolls.filter(({ body }) => !body.dice.length).length;
  return sentences(
    typed > 0 && `${countOf(typed, "roll")} had physical dice, which are taken on trust.`,
    diceless > 0 && `${countOf(diceless, "roll")} had no dice to redraw.`,
    alarms.some(({ level, acknowledged }) => level === "alarm" && acknowledged) &&
      "This is the log as it now is. The alarms that were acknowledged are listed below.",
  );
}

/**
 * What became of the dice that the service drew for an entry, if it drew any.
 * @param {Checked} checked
 * @param {Context} context
 */
function diceOf({ entry, report: { status, checks } }, { campaign, readsAll }) {
  if (entry.kind !== "roll") return "none";
  if (checks.dice?.status === "passed") return "redrawn";
  const roll = asRoll(entry);
  if (!roll || status === "failed" || checks.signature.status !== "passed") return "unchecked";
  const [drawn, typed] = [drawnDice(roll).length, physicalDice(roll).length];
  if (drawn + typed < roll.body.dice.length) return "unchecked";
  if (!drawn) return "none";
  if (entry.sealed && !readsAll) return "hidden";
  if (Object.values(campaign.commitments).includes(roll.body.draw.commitment)) return "waiting";
  // Beside physical dice the verifier redraws the rest, though it passes no such roll.
  return typed ? "redrawn" : "unchecked";
}

/** @param {Checked} checked */
const hasOtherGap = ({ report }) =>
  Object.entries(report.checks).some(([name, it]) => name !== "dice" && it.status === "unchecked");

/** `#4, #9 and 3 more`. @param {Checked[]} checked */
function named(checked) {
  const seqs = checked.slice(0, MOST_NAMED).map(({ entry }) => `#${entry.seq}`);
  const more = checked.length - seqs.length;
  return seqs.join(", ") + (more ? ` and ${more} more` : "");
}

/** @param {...(string | false)} all */
const sentences = (...all) => all.flatMap((each) => each || []);
