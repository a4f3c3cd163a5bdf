// Compares one of Foundry's rolls with the entries that its dice are said to come from.

import { DICE_ALONE, facesFor, formulaOf, sourceOf, suits, unlabelled } from "../dice/sources.js";
import { found } from "./findings.js";
import { replay, workingOf } from "./replay.js";

/** @import { Roll as RollEntry } from "../../../functions/rollbook/web/console/log/reading.js" */
/** @import { DiceTerm } from "../dice/sources.js" */
/** @import { Finding } from "./findings.js" */

const OBSTACLES = new Map([
  ["unjoined", "The roller has not joined Rollbook."],
  ["blind", "Foundry cannot make a player's blind roll without showing their browser the dice."],
  ["unreachable", "Rollbook did not answer. If the request did arrive, its entry was not used."],
  ["refused", "Rollbook refused the roll."],
]);

/** What needs no entry to see. @param {Roll.Any} roll @returns {Generator<Finding>} */
export function* unrecordedDice(roll) {
  for (const term of roll.dice.filter(({ results }) => results.length)) {
    const { draws, obstacle } = sourceOf(term);
    if (draws.length && !obstacle) continue;
    const why = OBSTACLES.get(obstacle ?? "") ?? "";
    yield found(
      "unrecorded",
      `The dice of ${term.expression} are not from Rollbook. ${why}`.trim(),
    );
  }
}

/**
 * @param {Roll.Any} roll One whose dice all have a source.
 * @param {Map<number, RollEntry>} entries All that its message cites.
 * @returns {Promise<Finding[]>}
 */
export async function compareRoll(roll, entries) {
  const terms = roll.dice.filter(({ results }) => results.length);
  const seqs = new Set(terms.flatMap((term) => sourceOf(term).draws.map(({ seq }) => seq)));
  const bodies = [...seqs].flatMap((seq) => entries.get(seq)?.body ?? []);
  const shown = unlabelled(roll.toJSON().formula);
  const otherFormulas = bodies
    .flatMap(({ request }) => request.metadata?.formula ?? [])
    .filter((recorded) => !isSame(recorded, shown))
    .map((recorded) => found("differs", `The dice were drawn for ${recorded}.`));

  if (bodies.length === 1 && worksOut(bodies[0], shown)) {
    const again = await replay(shown, bodies[0].dice);
    return [...otherFormulas, ...compareWhole(roll, again, bodies[0])];
  }
  return [
    ...terms.flatMap((term) => [...compareDice(term, entries)]),
    ...otherFormulas,
    found("partial", "Rollbook drew the dice, but did not work out the total."),
  ];
}

/** @param {RollEntry["body"]} body @param {string} formula */
const worksOut = ({ request, result }, formula) =>
  result.exact &&
  !request.label?.startsWith(DICE_ALONE) &&
  isSame(request.expression ?? "", formula);

/**
 * @param {Roll.Any} roll
 * @param {Roll.Any | null} again What Foundry makes of the entry.
 * @param {RollEntry["body"]} body
 * @returns {Generator<Finding>}
 */
function* compareWhole(roll, again, { request, result }) {
  if (!again) return yield found("differs", "Foundry cannot work it out from the recorded dice.");
  if (`${roll.dice.map(workingOf)}` !== `${again.dice.map(workingOf)}`) {
    yield found("differs", "Its dice are not those that Rollbook drew, or do not count the same.");
  }
  // Foundry leaves a modifier that it does not know off the term, but not out of the formula.
  if (![request.expression ?? "", formulaOf(again)].some((it) => isSame(it, formulaOf(roll)))) {
    yield found("differs", "Its terms are not its formula's.");
  }
  const [numerator, denominator = 1] = `${result.exact}`.split("/").map(Number);
  const isTheTotal = (/** @type {unknown} */ it) =>
    Math.abs(Number(it) - Number(roll.total)) < 1e-9;
  if (!isTheTotal(again.total)) {
    yield found("differs", `The message has ${roll.total}, but the dice come to ${again.total}.`);
  } else if (!isTheTotal(numerator / denominator)) {
    const text = `Foundry reads the formula differently. Rollbook makes it ${result.exact}.`;
    yield found("partial", text);
  }
}

/**
 * Every group of dice that was drawn must be shown, and only once.
 * @param {Roll.Any[]} rolls
 * @param {RollEntry[]} entries
 * @returns {Generator<Finding>}
 */
export function* diceLeftOut(rolls, entries) {
  const draws = rolls.flatMap((roll) => roll.dice.flatMap((term) => sourceOf(term).draws));
  for (const { seq, body } of entries) {
    const shown = draws.filter((draw) => draw.seq === seq).map(({ group }) => group);
    const drawn = body.dice.map(({ group }) => group);
    if (shown.length && `${shown.sort()}` !== `${drawn.sort()}`) {
      yield found("differs", `The message does not show each die of #${seq} once.`);
    }
  }
}

/** @param {DiceTerm} term @param {Map<number, RollEntry>} entries @returns {Generator<Finding>} */
function* compareDice(term, entries) {
  const drawn = sourceOf(term).draws.flatMap(({ seq, group: name }) => {
    const group = entries.get(seq)?.body.dice.find((each) => each.group === name);
    return group && suits(group, term) ? facesFor(group, term) : [];
  });
  const shown = term.results.map(({ result }) => result);
  if (JSON.stringify(shown) !== JSON.stringify(drawn)) {
    yield found(
      "differs",
      `For ${term.expression}, Rollbook drew ${drawn.join(" ") || "no dice"}.`,
    );
  }
}

/** @param {string} formula */
const bare = (formula) => formula.replace(/\s/g, "").toLowerCase();

/** @param {string} one @param {string} other */
const isSame = (one, other) => bare(one) === bare(other);
