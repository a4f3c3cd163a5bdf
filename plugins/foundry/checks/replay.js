// Has Foundry work a recorded formula out again from the recorded dice. An honest message is the
// same as that, even where Foundry's rules are not Rollbook's.

import { facesFor, suits } from "../dice/sources.js";

/** @import { DiceGroup } from "../../../functions/rollbook/web/rollbook.js" */
/** @import { DiceTerm } from "../dice/sources.js" */

/**
 * Gives nothing if Foundry cannot work it out, or wants dice that were not drawn.
 * @param {string} formula
 * @param {DiceGroup[]} groups
 * @returns {Promise<Roll.Any | null>}
 */
export async function replay(formula, groups) {
  try {
    const roll = new Roll(formula);
    for (const [place, term] of roll.dice.entries()) {
      const group = groups.find((each) => each.group === `${place}`);
      feed(term, group && suits(group, term) ? facesFor(group, term) : []);
    }
    return await roll.evaluate({ allowInteractive: false });
  } catch {
    return null;
  }
}

/** In place of every method of fulfillment, so that nothing is drawn. @param {DiceTerm} term @param {number[]} faces */
function feed(term, faces) {
  term["_roll"] = async () => {
    if (!faces.length) throw new RangeError("No more dice were drawn.");
    return faces.shift();
  };
}

/** Its dice and what each counts as. A minus sign may be the term's or the formula's. @param {DiceTerm} term */
export const workingOf = ({ number, faces, modifiers, total, results }) =>
  JSON.stringify([
    [number, faces, total].map((each) => Math.abs(Number(each))),
    modifiers,
    results.map(({ result, active, discarded, count }) => [result, !active, !discarded, count]),
  ]);
