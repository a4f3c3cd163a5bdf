// What this browser makes of a chat message. A message's data says which entries to look at, and
// nothing in it is taken on trust.

import { cardText } from "../chat/card.js";
import { cardOf, citationsOf, citationsTakenOut, parsed, rollsOf } from "./citations.js";
import { checkEntry } from "./entries.js";
import { found, worstFirst } from "./findings.js";
import { compareRoll, diceLeftOut, unrecordedDice } from "./rolls.js";

/** @import { Roll as RollEntry } from "../../../functions/rollbook/web/console/log/reading.js" */
/** @import { Table } from "../table.js" */
/** @import { Finding } from "./findings.js" */

/** @typedef {{findings: Finding[], entries: RollEntry[]}} Verdict */

/** The module's own classes, which no message's own text has any reason to use. */
export const IMITATIONS = '[class*="rollbook-"]';

/** Its content and its flavor, as the author wrote them. @param {ChatMessage.Implementation} message */
const textOf = ({ flavor, content }) => [flavor ?? "", content].map(parsed);

/** @param {ChatMessage.Implementation} message */
export const imitates = (message) => textOf(message).some((it) => it.querySelector(IMITATIONS));

/**
 * @param {Table | null} table
 * @param {ChatMessage.Implementation} message
 * @returns {Promise<Verdict>}
 */
export async function checkMessage(table, message) {
  const [rolls, citations] = [rollsOf(message), citationsOf(message)];
  const findings = rolls.flatMap((roll) => [...unrecordedDice(roll)]);
  if (!message.isContentVisible) {
    // Foundry sends a hidden roll to every browser, so the findings' own words could give it away.
    const state = findings.length ? "unrecorded" : "hidden";
    return { findings: [found(state, "This roll is hidden from you.")], entries: [] };
  }
  const recorded = rolls.filter((roll) => unrecordedDice(roll).next().done);
  if (imitates(message)) findings.push(found("differs", "The message imitates Rollbook's badge."));
  for (const { seq } of citationsTakenOut(message)) {
    findings.push(found("differs", `The message used to show #${seq}.`));
  }
  if (citations.length) findings.push(...(await doubtsAbout(table)));

  const checks = table
    ? await Promise.all(citations.map((it) => checkEntry(table, message, it)))
    : [];
  const entries = checks.flatMap(({ entry }) => entry ?? []);
  findings.push(...checks.flatMap((check) => check.findings));
  if (entries.length === citations.length) {
    const bySeq = new Map(entries.map((entry) => [entry.seq, entry]));
    const card = bySeq.get(cardOf(message)?.seq ?? 0);
    const ofRolls = await Promise.all(recorded.map((roll) => compareRoll(roll, bySeq)));
    findings.push(
      ...ofRolls.flat(),
      ...diceLeftOut(recorded.length === rolls.length ? rolls : [], entries),
      ...(card ? compareCard(message, card) : compareText(message, rolls)),
    );
  }
  return { findings: worstFirst(findings), entries };
}

/** What keeps every message from passing. @param {Table | null} table */
async function doubtsAbout(table) {
  if (!table) return [found("unchecked", "Join Rollbook to check rolls: type /rb.")];
  const isAlarmed = (await table.client.alarms()).some(({ level }) => level === "alarm");
  return isAlarmed ? [found("unchecked", "This browser has an alarm. Type /rb to read it.")] : [];
}

/** @param {ChatMessage.Implementation} message @param {RollEntry} entry @returns {Generator<Finding>} */
function* compareCard({ content, flavor, rolls }, entry) {
  if (content !== cardText(entry) || flavor || rolls.length) {
    yield found("differs", "The message's text is not the entry's. The entry is shown instead.");
  }
}

/**
 * Foundry draws a message from its rolls, unless it has HTML of its own, and it makes HTML of any
 * links in plain text. No check can know what such a card means, but the totals in it can be read.
 * @param {ChatMessage.Implementation} message
 * @param {Roll.Any[]} rolls
 * @returns {Generator<Finding>}
 */
function* compareText(message, rolls) {
  const totals = [...message.rolls, ...rolls].map((roll) => Number(roll.total));
  const sum = message.rolls.reduce((all, roll) => all + Number(roll.total), 0);
  const isATotal = (/** @type {number} */ shown) =>
    [...totals, sum].some((total) => Math.abs(total - shown) < 0.01);
  const [flavor, content] = textOf(message);
  const isDrawnByFoundry = /^[-\d.\s]*$/.test(message.content);
  const places = [flavor, content].flatMap((it) => [
    ...it.querySelectorAll(".dice-total, .inline-result"),
  ]);
  for (const place of isDrawnByFoundry ? [...places, content] : places) {
    const shown = place.textContent.trim();
    if (/^-?[\d.]+$/.test(shown) && !isATotal(Number(shown))) {
      yield found("differs", `The text has a total of ${shown}, which no roll came to.`);
    }
  }
  if (!isDrawnByFoundry) {
    yield found("partial", "The message has text of its own, which is not checked.");
  }
  if (message.rolls.some(({ dice }) => !dice.length) && rolls.length) {
    yield found("partial", "The message also has a total with no dice, which is not checked.");
  }
}
