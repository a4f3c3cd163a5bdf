// What a character's sheet says.

import { leaderOf } from "../log/reading.js";
import { folded, isolated, titled } from "../shared/wording.js";

/** @import { Character } from "../../rollbook.js" */
/** @import { Table } from "../shell/table.js" */

/** The values that pip combat reads. Any other is a trait. */
export const COMBAT_VALUES = ["hit_dice", "armor", "attacking_dice", "blocking_dice"];

/** In place of a character's id, in what the GM calls for: each character that has a player. */
export const EVERYONE = "*";

const USUAL_ATTACK = "Prowess";
const MOST_PIPS = 6;

/** A value's name, as the service compares it. @param {string} name */
export const valueKey = (name) => folded(name.replace(/[-_]/g, " "));

/** @param {string} name */
export const valueLabel = (name) => (COMBAT_VALUES.includes(name) ? titled(name) : name);

/** Pairs of a name and a rating, in order of name. @param {Pick<Character, "values">} [character] */
export const traitsOf = (character) =>
  Object.entries(character?.values ?? {})
    .filter(([name]) => !COMBAT_VALUES.includes(name))
    .sort(([one], [other]) => one.localeCompare(other));

/** The sheet's own spelling of a trait, if it has it. @param {Character} character @param {string} [name] */
export const traitNamed = (character, name) =>
  traitsOf(character).find(([own]) => name && valueKey(own) === valueKey(name))?.[0];

/** @param {Character} character @returns {import("../shared/choices.js").Option[]} */
export const traitOptions = (character) =>
  traitsOf(character).map(([name, rating]) => ({ value: name, label: name, note: `${rating}` }));

/** Those that have a player. @param {Table} table */
export const partyAt = ({ characters }) => characters.items.filter(({ player }) => player);

/** The party first. @param {Table} table */
export const everyCharacter = ({ characters }) =>
  characters.items.toSorted(
    (one, other) =>
      Number(!one.player) - Number(!other.player) || one.name.localeCompare(other.name),
  );

/**
 * What to offer first in a fight: the trait that it last attacked with, or else the likeliest.
 * @param {Table} table
 * @param {Character} character
 * @param {string} [alongside] The trait that another is using in the same fight.
 */
export function attackTrait({ log }, character, alongside) {
  const last = log
    .rolls()
    .map(({ body }) => body.request.attacker && leaderOf(body.request))
    .find((side) => side?.character === character.id);
  const [best] = traitsOf(character)
    .filter(([, rating]) => rating <= MOST_PIPS)
    .sort(([, one], [, other]) => other - one);
  const likely = [last?.trait, alongside, USUAL_ATTACK, best?.[0]];
  return likely.map((name) => traitNamed(character, name)).find(Boolean);
}

/**
 * `Hit dice 8 → 7`, for each difference. With no sheet before, all that the sheet holds.
 * @typedef {{name: string, values?: Record<string, number> | null, defends_with?: string | null}} Written
 * @param {Written | null} before
 * @param {Written} after
 */
export function sheetChanges(before, after) {
  const lines = (/** @type {Written} */ { name, values, defends_with }) =>
    new Map([
      ["name", { label: "Name", value: before ? isolated(name) : undefined }],
      ...Object.entries(values ?? {}).map(
        ([each, value]) =>
          /** @type {const} */ ([
            `@${each}`,
            { label: isolated(valueLabel(each)), value: `${value}` },
          ]),
      ),
      [
        "defence",
        { label: "Defends with", value: defends_with ? isolated(defends_with) : undefined },
      ],
    ]);
  const [old, now] = [before ? lines(before) : new Map(), lines(after)];
  return [...new Map([...old, ...now])].flatMap(([key, { label }]) => {
    const [was, is] = [old.get(key)?.value, now.get(key)?.value];
    if (was === is) return [];
    return was === undefined ? `${label} ${is}` : `${label} ${was} → ${is ?? "none"}`;
  });
}
