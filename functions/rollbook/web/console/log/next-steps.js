// The button on an entry that carries the game on, for those whose turn it is.

import { cancelCalls } from "../calls/calling.js";
import { h } from "../shared/dom.js";
import { icon } from "../shared/icons.js";
import { action } from "../shared/presses.js";
import { mayActAs, mayRollByHand } from "../shared/rights.js";
import { folded } from "../shared/wording.js";
import { counterattack, exchangeWith } from "./next-rolls.js";
import { asRoll, countersOf, isOpenPart } from "./reading.js";

/** @import { Entry } from "../../rollbook.js" */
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

/** With no sheet to say whose the defender is, go by its name. @param {Table} table @param {Roll} attack */
function isHerDefender(table, { author, body: { result, by } }) {
  const { log, you } = table;
  const part = result.defender?.rolled;
  if (part) return log.want(part)?.author === you.id;
  if (author === you.id) return false;
  const [attacker, defender] = [result.attacker, result.defender].map((side) =>
    playersOf(table, side?.name ?? ""),
  );
  // A stranger whom a monster attacks may be hers. One whom a player attacks is a monster.
  return (
    defender.includes(you.id) || (by.role === "gm" && !attacker.some(Boolean) && !defender.length)
  );
}

/** The keys that go by a name, with null for a sheet that has no player. @param {Table} table @param {string} name */
function playersOf({ log, you, characters }, name) {
  const rolls = log.rolls().filter(({ body }) => body.by.role === "player");
  return [
    { name: you.name, player: you.id },
    ...characters.items,
    ...rolls.map(({ explanation, author }) => ({ name: explanation?.actor ?? "", player: author })),
  ]
    .filter((each) => folded(each.name) === folded(name))
    .map(({ player }) => player);
}
