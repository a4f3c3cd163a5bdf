// Where a term's dice came from. It is noted in the term's options, which Foundry keeps with the
// roll in its message. Anyone can forge such a note, so it says only where to look.

/** @import { DiceGroup } from "../../../functions/rollbook/web/rollbook.js" */

/** @typedef {foundry.dice.terms.DiceTerm} DiceTerm */
/** @typedef {"unjoined" | "blind" | "unreachable" | "refused"} Obstacle */
/** @typedef {{seq: number, group: string}} Draw */
/** @typedef {{campaign?: string, draws: Draw[], obstacle?: string}} Source */

/** How an entry's label starts if Rollbook gave the dice, and the sum of them means nothing. */
export const DICE_ALONE = "Dice for ";

/** @param {DiceTerm} term @returns {Source} */
export function sourceOf(term) {
  const { campaign, draws, obstacle } = Object(term.options).rollbook ?? {};
  const isDraw = (/** @type {Draw} */ it) => Number.isSafeInteger(it?.seq) && it.seq > 0;
  return { campaign, obstacle, draws: Array.isArray(draws) ? draws.filter(isDraw) : [] };
}

/** @param {DiceTerm} term @param {Partial<Source>} change */
export function noteSource(term, change) {
  // A new object, since terms may share their options.
  term.options = Object.assign({}, term.options, { rollbook: { ...sourceOf(term), ...change } });
}

// The letter is not enough: some game systems have a `df` or a `dc` of their own.
const isFate = (/** @type {DiceTerm} */ term) => term.denomination === "f" && term.faces === 3;
const isCoin = (/** @type {DiceTerm} */ term) => term.denomination === "c" && term.faces === 2;

/** Rollbook has no coins, so it rolls a d2 for one. @param {DiceTerm} term */
export const dieOf = (term) => (isFate(term) ? "dF" : `d${term.faces}`);

/** @param {DiceGroup} group @param {DiceTerm} term */
export const suits = ({ sides, fate }, term) => dieOf(term) === (fate ? "dF" : `d${sides}`);

/** The faces as Foundry has them: a coin shows 0 or 1. @param {DiceGroup} group @param {DiceTerm} term */
export const facesFor = ({ faces }, term) => faces.map((face) => (isCoin(term) ? face - 1 : face));

/** Without labels, which may hold secrets and which Foundry moves about. @param {string} formula */
export const unlabelled = (formula) => formula.replace(/\[[^\]]*\]/g, "").trim();

/** A game system may override `Roll#formula` with something for people to read. @param {Roll.Any} roll */
export const formulaOf = (roll) => unlabelled(Roll.getFormula(roll.terms));
