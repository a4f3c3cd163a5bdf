// The entries that a message says that it shows, and which message said so first.

import { sourceOf } from "../dice/sources.js";

/** @typedef {{campaign: string | undefined, seq: number}} Citation */

/** Foundry keeps a secret section from the players, even in a public message. */
const INLINE_ROLLS = "a.inline-result[data-roll]:not(section.secret:not(.revealed) *)";

/** @type {Map<string, string | null>} A message's id. It stays when the message is deleted. */
const firstToCite = new Map();
/** @type {Map<string | null, Map<string, Citation>>} By a message's id, all that it has ever cited. */
const everCited = new Map();

/** @param {ChatMessage.Implementation} message @param {Citation} citation */
const keyOf = (message, { campaign, seq }) => `${message.author?.id} ${campaign} ${seq}`;

/** @param {ChatMessage.Implementation} message */
export function noteCitations(message) {
  for (const citation of citationsOf(message)) {
    const key = keyOf(message, citation);
    if (!firstToCite.has(key)) firstToCite.set(key, message.id);
    everCited.set(message.id, (everCited.get(message.id) ?? new Map()).set(key, citation));
  }
}

/** Those that an edit has removed, since this page was loaded. @param {ChatMessage.Implementation} message */
export function citationsTakenOut(message) {
  const gone = new Map(everCited.get(message.id));
  for (const citation of citationsOf(message)) gone.delete(keyOf(message, citation));
  return [...gone.values()];
}

/** @param {ChatMessage.Implementation} message @param {Citation} citation */
export const isRepeat = (message, citation) =>
  (firstToCite.get(keyOf(message, citation)) ?? message.id) !== message.id;

/** Each once. @param {ChatMessage.Implementation} message @returns {Citation[]} */
export function citationsOf(message) {
  const sources = rollsOf(message).flatMap((roll) => roll.dice.map(sourceOf));
  const ofDice = sources.flatMap(({ campaign, draws }) =>
    draws.map(({ seq }) => ({ campaign, seq })),
  );
  const all = [cardOf(message) ?? [], ofDice].flat();
  return [...new Map(all.map((each) => [keyOf(message, each), each])).values()];
}

/** The entry that it was posted for, if it is one of Rollbook's own rolls. @param {ChatMessage.Implementation} message */
export function cardOf(message) {
  const { campaign, seq } = message.flags.rollbook ?? {};
  return seq && Number.isSafeInteger(seq) ? { campaign, seq } : null;
}

/** Its rolls that have dice, with those that are inline in its text. @param {ChatMessage.Implementation} message */
export function rollsOf(message) {
  const anchors = message.content.includes("inline-result")
    ? parsed(message.content).querySelectorAll(INLINE_ROLLS)
    : [];
  // A game system may both attach a roll and show it inline.
  const attached = new Set(message.rolls.map((roll) => JSON.stringify(roll)));
  const inline = Array.from(anchors, inlineRoll).flat();
  const rolls = [...message.rolls, ...inline.filter((it) => !attached.has(JSON.stringify(it)))];
  return rolls.filter(({ dice }) => dice.some(({ results }) => results.length));
}

/** It runs no script, and loads nothing. @param {string} html */
export const parsed = (html) => new DOMParser().parseFromString(html, "text/html").body;

/** @param {Element} anchor */
function inlineRoll(anchor) {
  try {
    return [Roll.fromJSON(unescape(anchor.getAttribute("data-roll") ?? ""))];
  } catch {
    return []; // Then it is only text.
  }
}
