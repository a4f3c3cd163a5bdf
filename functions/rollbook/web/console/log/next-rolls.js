// The roll that follows from an entry, ready for a form: a counterattack, or an exchange of parts.

import { attackTrait } from "../sheets/sheets.js";
import { asRoll, countersOf, isOpenPart, secrecyOf } from "./reading.js";

/** @import { Suggestion } from "../roll/roll-card.js" */
/** @import { Table } from "../shell/table.js" */
/** @import { Roll } from "./reading.js" */

/** @param {Table} table @param {Roll} attack @returns {Promise<Suggestion>} */
export async function counterattack(table, attack) {
  const [striker, struck] = await Promise.all([
    sideOf(table, attack, "defender"),
    sideOf(table, attack, "attacker"),
  ]);
  const trait = striker.character && attackTrait(table, striker.character, struck.trait);
  // A typed part is answered in parts, so that a secret sheet stays secret.
  const inParts = striker.isTypedPart || struck.isTypedPart;
  const isTyped = !striker.character && !struck.character;
  return {
    view: striker.character && struck.character ? "sheet" : "roll",
    note: `Counterattack to #${attack.seq}, with one more die.`,
    request: {
      system: "pip-combat",
      counter_to: attack.seq,
      part: inParts ? "attacker" : undefined,
      attacker: trait ? { ...striker.side, trait } : striker.side,
      defender: struck.side,
    },
    visibility: (inParts && striker.secrecy) || secrecyOf(attack) || "public",
    askOf: isTyped && !inParts ? privateAttacker(table, attack) : undefined,
  };
}

/**
 * One side of an attack, without its modifiers and helpers: those were for that exchange.
 * @param {Table} table
 * @param {Roll} attack
 * @param {"attacker" | "defender"} role
 */
async function sideOf({ client, characters }, attack, role) {
  const { name, rolled, character: id } = attack.body.result[role] ?? {};
  const source = rolled ? asRoll(await client.entry(rolled)) : attack;
  const given = source?.body.request[role] ?? { name };
  const character = characters.get(id);
  return {
    character,
    trait: given.trait,
    side: character ? { character: id } : { ...given, modifiers: undefined, helpers: undefined },
    isTypedPart: Boolean(rolled && !character),
    secrecy: character?.secret || !source ? "blind" : secrecyOf(source),
  };
}

/** @param {Table} table @param {Roll} part @returns {Promise<Suggestion>} */
export async function exchangeWith(table, part) {
  const role = part.body.request.part ?? "helper";
  const [attacker, defender] = /** @type {const} */ (["attacker", "defender"]).map((side) =>
    side === role ? part : onlyOpenPart(table, side),
  );
  const counters = attacker && countersOf(attacker);
  const attack = counters ? asRoll(await table.client.entry(counters)) : null;
  const struck = attack && (await sideOf(table, attack, "attacker"));
  return {
    view: "roll",
    note: "An exchange from parts. It shows their successes, and not their sheets.",
    request: {
      system: "pip-combat",
      attacker: attacker && { rolled: attacker.seq },
      defender: defender
        ? { rolled: defender.seq }
        : struck?.isTypedPart
          ? undefined
          : struck?.side,
      [role]: { rolled: part.seq },
    },
    addsPart: role,
    visibility: attack ? secrecyOf(attack) : undefined,
    askOf: attack ? privateAttacker(table, attack) : undefined,
  };
}

/** Another player's attack is never picked for her. @param {Table} table @param {"attacker" | "defender"} role */
function onlyOpenPart({ log, you, isGm }, role) {
  const open = log
    .rolls()
    .filter((roll) => isOpenPart(roll) && roll.body.request.part === role)
    .filter(({ author }) => isGm || role === "defender" || author === you.id);
  return open.length === 1 ? open[0] : undefined;
}

/**
 * A typed private roll is read by whoever rolls it. So the GM's reply to a player's private attack
 * reaches her only if he asks her to roll it.
 * @param {Table} table
 * @param {Roll} attack
 */
function privateAttacker({ isGm }, attack) {
  const { by, reader } = attack.body;
  return isGm && by.role === "player" && secrecyOf(attack) === "private" ? reader : undefined;
}
