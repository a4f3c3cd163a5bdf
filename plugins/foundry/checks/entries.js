// Whether an entry is sound, and is the message's to show.

import {
  asRoll,
  physicalDice,
  secrecyOf,
} from "../../../functions/rollbook/web/console/log/reading.js";
import { forPlayers, isolated } from "../../../functions/rollbook/web/console/shared/wording.js";
import { visibilityOf } from "../modes.js";
import { isNonceOf } from "../nonces.js";
import { isRepeat } from "./citations.js";
import { found } from "./findings.js";
import { READ_BACK } from "./log.js";

/** @import { Roll as RollEntry } from "../../../functions/rollbook/web/console/log/reading.js" */
/** @import { Report } from "../../../functions/rollbook/web/rollbook.js" */
/** @import { Table } from "../table.js" */
/** @import { Citation } from "./citations.js" */
/** @import { Finding } from "./findings.js" */

/** Long enough for a sheet's dialogs, and for two servers' clocks to disagree a little. */
const MINUTES_TO_POST = 10;

/**
 * Gives the `entry` only if this user may read it.
 * @param {Table} table
 * @param {ChatMessage.Implementation} message
 * @param {Citation} citation
 * @returns {Promise<{entry?: RollEntry, findings: Finding[]}>}
 */
export async function checkEntry({ campaign, log }, message, citation) {
  const { seq } = citation;
  const unchecked = (/** @type {string} */ why) => ({ findings: [found("unchecked", why)] });
  if (citation.campaign !== campaign) return unchecked("It is from another campaign.");
  if (log.refusal) return unchecked(log.refusal.message);
  if (seq <= log.start) return unchecked(`Only the last ${READ_BACK} entries are checked in chat.`);
  const signed = log.entry(seq);
  if (!signed) return unchecked(`Rollbook has not shown #${seq} to this browser.`);
  if (signed.kind !== "roll") return { findings: [found("differs", `#${seq} is not a roll.`)] };

  const report = await log.reportOn(signed);
  const failures = Object.values(report.checks).filter(({ status }) => status === "failed");
  if (failures.length) {
    return { findings: failures.map(({ detail }) => found("failed", forPlayers(detail))) };
  }
  const entry = asRoll(signed);
  if (!entry) {
    const state = visibilityOf(message) === "public" ? "unchecked" : "hidden";
    return {
      findings: [found(state, `#${seq} is sealed, so you cannot compare it with the message.`)],
    };
  }
  return { entry, findings: [...claimTo(entry, message), proofOf(entry, report)] };
}

/** @param {RollEntry} entry @param {ChatMessage.Implementation} message @returns {Generator<Finding>} */
function* claimTo(entry, message) {
  const { seq, at, body } = entry;
  if (!isNonceOf(body.draw.nonce, message.author?.id)) {
    yield found("differs", `#${seq} is by ${isolated(body.by.name)}, and not this user's to post.`);
  }
  if (isRepeat(message, entry)) yield found("differs", `An earlier message has shown #${seq}.`);
  // Foundry's server sets this time. A message's `timestamp` is whatever its author says.
  const minutes = (Number(message._stats.createdTime) - Date.parse(at)) / 60_000;
  if (minutes > MINUTES_TO_POST) {
    yield found("differs", `#${seq} was rolled more than ${MINUTES_TO_POST} minutes earlier.`);
  } else if (minutes < -MINUTES_TO_POST) {
    // Some game systems do add rolls to an old card.
    yield found("partial", `#${seq} was rolled long after the message was posted.`);
  }
  if (entry.voided_by) yield found("voided", `The GM voided it, in #${entry.voided_by}.`);

  // These two are remarks: they take nothing from the check.
  const [posted, recorded] = [visibilityOf(message), secrecyOf(entry) ?? "public"];
  if (posted !== "public" && recorded === "public") {
    yield found("checked", "It is hidden here, but everyone can read it in Rollbook.");
  } else if (posted === "blind" && recorded === "private" && body.by.role !== "gm") {
    yield found("checked", "It is blind here, but its roller can read it in Rollbook.");
  }
}

/** @param {RollEntry} entry @param {Report} report One in which nothing failed. @returns {Finding} */
function proofOf(entry, { status, checks }) {
  if (physicalDice(entry).length) return found("unchecked", "Some of its dice were typed in.");
  if (checks.signature.status !== "passed") {
    return found("matches", `Its signature is not checked. ${checks.signature.detail}`);
  }
  if (status === "passed") {
    return found(
      "checked",
      "This browser has checked the signature, and drawn the same dice again.",
    );
  }
  const open = Object.values(checks).filter((check) => check.status === "unchecked");
  const text = ["Rollbook signed it.", ...open.map(({ detail }) => forPlayers(detail))].join(" ");
  // A reveal shows the hidden seed to GMs and auditors alone.
  const helps = !entry.sealed || game.user.isGM;
  return { state: "signed", text, awaitsReveal: helps && checks.dice?.status === "unchecked" };
}
