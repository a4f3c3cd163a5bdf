// Who helps in an attack, and with which trait each does.

import { anyOf, select } from "../shared/choices.js";
import { arrange, h } from "../shared/dom.js";
import { attackTrait, everyCharacter, traitsOf } from "./sheets.js";

/** @import { Character } from "../../rollbook.js" */

/** @param {import("../shell/table.js").Table} table */
export function helpersField(table) {
  const chosen = anyOf("Helpers");
  const rows = h("div.row");
  const node = h("div.stack", chosen.node, rows);
  /** @type {Map<string, ReturnType<typeof select>>} */
  const selects = new Map();
  /** @type {Map<string, string | undefined>} By helper, the trait that the user picked. */
  let picked = new Map();

  /** @param {Character} helper @param {string} [alongside] */
  function traitField(helper, alongside) {
    const field = selects.get(helper.id) ?? select(`${helper.name} helps with`, []);
    selects.set(helper.id, field);
    field.input.oninput = () => picked.set(helper.id, field.get());
    const traits = traitsOf(helper);
    field.offer(traits.map(([name, rating]) => [name, `${name} ${rating}`]));
    const own = traits.find(([name]) => name === picked.get(helper.id));
    field.set(own?.[0] ?? attackTrait(table, helper, alongside));
    return field.node;
  }

  return {
    node,
    /**
     * @param {Character[] | null} sides The attacker first. Null if this is no fight.
     * @param {string} [alongside] The attacker's trait.
     */
    refresh(sides, alongside) {
      const able = everyCharacter(table)
        .filter((each) => sides && !sides.includes(each) && !each.secret && traitsOf(each).length)
        .filter(({ player }) => sides?.[0].player || !player); // The party helps no monster.
      chosen.offer(able.map(({ id, name }) => ({ value: id, label: name })));
      const helping = able.filter(({ id }) => chosen.get().includes(id));
      arrange(
        rows,
        helping.map((helper) => traitField(helper, alongside)),
      );
      node.hidden = !able.length;
    },
    get() {
      const helpers = chosen.get().map((id) => ({ character: id, trait: selects.get(id)?.get() }));
      return helpers.length ? helpers : undefined;
    },
    part: (/** @type {string} */ index) => selects.get(chosen.get()[Number(index)]),
    draft: () => ({ chosen: chosen.draft(), picked: [...picked] }),
    set(/** @type {any} */ draft = {}) {
      chosen.set(draft.chosen);
      picked = new Map(draft.picked);
    },
  };
}
