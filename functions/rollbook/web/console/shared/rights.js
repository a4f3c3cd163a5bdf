// What a key may do under the table's settings, so that no screen offers what would be refused.
// The service enforces all of it.

/** @import { Character } from "../../rollbook.js" */
/** @import { Table } from "../shell/table.js" */

/** @param {Table} table @param {string[]} settings */
const isPlayerUnder = ({ you, log }, ...settings) =>
  you.role === "player" && settings.includes(log.settings.players_roll ?? "anything");

/** Without being called on. @param {Table} table */
export const mayRoll = (table) => table.isGm || isPlayerUnder(table, "anything", "own_characters");

/** Type a side's numbers, roll parts, and name any actor. @param {Table} table */
export const mayRollByHand = (table) => table.isGm || isPlayerUnder(table, "anything");

/** @param {Table} table */
export const mayEnterFaces = ({ isGm, log }) => isGm || log.settings.players_enter_faces;

/** @param {Table} table @param {Character} character */
export const mayActAs = (table, { player }) =>
  table.isGm || (mayRoll(table) && player === table.you.id);

/** @param {Table} table @param {Character} character */
export const mayChangeSheet = (table, character) =>
  mayRollByHand(table) && mayActAs(table, character);

/** Why this key cannot roll, for one that cannot. @param {Table} table */
export const whyNotRoll = ({ you }) =>
  you.role === "player"
    ? "At this table you roll when the GM calls for it. Until then you can work out the odds."
    : "Your link lets you watch and work out odds, but not roll.";
