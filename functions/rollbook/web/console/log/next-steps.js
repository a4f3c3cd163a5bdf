// The button on an entry that carries the game on, and what it puts in a form.

import { cancelCalls } from "../calls/calling.js";
import { h } from "../shared/dom.js";
import { icon } from "../shared/icons.js";
import { action } from "../shared/presses.js";
import { mayActAs, mayRollByHand } from "../shared/rights.js";
import { folded } from "../shared/wording.js";
import { attackTrait } from "../sheets/sheets.js";
import { asRoll, countersOf, isOpenPart, secrecyOf } from "./reading.js";

/** @import { Entry } from "../../rollbook.js" */
/** @import { Suggestion } from "../roll/roll-card.js" */
/** @import { Table } from "../shell/table.js" */
/** @import { Roll } from "./reading.js" */

/** @typedef {{kind: "counter" | "exchange" | "cancel", label: string}} Step */

/** @param {Table} table @param {Entry} entry @returns {Step | null} */
export function nextStep(table, entry) {
  if (entry.kind === "roll_called" && table.isGm && !entry.answered_by && !entry.cancelled_by) {
    return { kind: "cancel", label: "Cancel the call" };
  }
  const roll = asRoll(entry);
  if (roll && isOpenPart(roll) && mayRollByHand(table)) {
    return { kind: "exchange", label: "Use in an exchange" };
  }
  const isDue = roll?.body.result.may_counter && !roll.voided_by && !counteredBy(table, roll);
  return isDue && mayCounter(table, roll)
    ? { kind: "counter", label: `Counterattack as ${roll.body.result.defender?.name}` }
    : null;
}

/** @param {Table} table @param {Entry} entry @param {Step} step */
export function stepButton(table, entry, { kind, label }) {
  if (kind === "cancel") {
    return h("button.small", { onclick: () => cancelCalls(table, [entry.seq]) }, label);
  }
  const suggest = kind === "counter" ? counterattack : exchangeWith;
  const roll = /** @type {Roll} */ (asRoll(entry));
  const onclick = action(async () => table.prepare(await suggest(table, roll)));
  return h("button.accent.small", { onclick }, kind === "counter" && icon("counter"), label);
}

/**
 * A blind part claims an attack unseen, so to a player only the exchange shows that it is spent.
 * @param {Table} table
 * @param {Roll} attack
 */
export function counteredBy({ log, readsAll }, attack) {
  if (attack.countered_by || readsAll || !attack.body.result.may_counter)
    return attack.countered_by;
  return (
    log.rolls().find((roll) => countersOf(roll) === attack.seq && !roll.voided_by)?.seq ?? null
  );
}

/** @param {Table} table @param {Roll} attack */
function mayCounter(table, attack) {
  const { result } = attack.body;
  const ids = [result.attacker?.character, result.defender?.character];
  const [attacker, defender] = ids.map((id) => table.characters.get(id));
  if (ids.some((id) => id && !table.characters.get(id))) return false;
  if (defender) return mayActAs(table, defender) && (Boolean(attacker) || mayRollByHand(table));
  return table.isGm || (mayRollByHand(table) && isHerDefender(table, attack));
}

/** With no sheet to say whose the defender is, go by who has rolled for it. @param {Table} table @param {Roll} attack */
function isHerDefender({ log, you }, { author, body: { result, by } }) {
  const part = result.defender?.rolled;
  if (part) return log.want(part)?.author === you.id;
  const hers = log.rolls().filter((roll) => roll.author === you.id);
  const names = [you.name, ...hers.map((roll) => roll.explanation?.actor ?? "")].map(folded);
  const [attacker, defender] = [result.attacker, result.defender].map((side) =>
    names.includes(folded(side?.name ?? "")),
  );
  return author !== you.id && (defender || (by.role === "gm" && !attacker));
}

/** @param {Table} table @param {Roll} attack @returns {Promise<Suggestion>} */
async function counterattack(table, attack) {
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
async function exchangeWith(table, part) {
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
