// What a card says of its checks without being opened, beyond the badge.

import { h } from "../shared/dom.js";
import { forPlayers, listed } from "../shared/wording.js";
import { asRoll, drawnDice, rollersIn } from "./reading.js";

/** @import { Entry, Report } from "../../rollbook.js" */

const HIDDEN =
  "Hidden dice come from a seed that only the GM and auditors see, unless the GM unseals it.";

/** What was odd about the user's own request. It stays when its alarm has gone. @param {Report} report */
export function flagNotices({ checks: { answer, commitment } }) {
  return [
    answer?.status === "failed" && h("p.notice.bad", forPlayers(answer.detail)),
    commitment && commitment.status !== "passed" && h("p.notice", forPlayers(commitment.detail)),
  ];
}

/**
 * Why a roll's dice are not checked, unless a reveal is all that it takes.
 * @param {import("../shell/table.js").Table} table
 * @param {Entry} entry
 * @param {Report} report
 */
export function whyUnchecked({ seeds, readsAll }, entry, { status, checks }) {
  const isDoubted = checks.dice?.status === "unchecked" && checks.signature.status === "passed";
  if (status === "failed" || !isDoubted) return null;
  const roll = asRoll(entry);
  if (roll && !drawnDice(roll).length) {
    return roll.body.dice.length ? "No one can check physical dice." : "It has no dice of its own.";
  }
  if (entry.sealed && !readsAll) return HIDDEN;
  return seeds.isWaiting(entry) ? null : checks.dice?.detail;
}

/**
 * An exchange's card scores both sides, but its check of the dice is of its own entry's alone.
 * @param {import("../shell/table.js").Table} table
 * @param {Entry} entry
 * @param {Report} report
 */
export function diceLeftOut({ log, readsAll }, entry, { checks }) {
  if (readsAll || checks.dice?.status !== "passed") return null;
  const parts = rollersIn(asRoll(entry)?.body.result ?? {})
    .filter(({ rolled }) => log.want(rolled)?.sealed)
    .map(({ rolled }) => `#${rolled}`);
  return parts.length ? `That leaves out the hidden dice of ${listed(parts)}.` : null;
}
