// Hit dice and armor, which change with every hit: one tap to lower either, and one to save.

import { fill, h, whenChanged } from "../shared/dom.js";
import { nodesOf, record, stepper } from "../shared/fields.js";
import { toast } from "../shared/notices.js";
import { action } from "../shared/presses.js";
import { mayChangeSheet } from "../shared/rights.js";
import { sheetChanges } from "./sheets.js";

/** @import { Character } from "../../rollbook.js" */
/** @import { Table } from "../shell/table.js" */

/** @param {Table} table @param {Character} character */
export function woundsEditor({ client, log, characters }, { id, name, values }) {
  /** @type {Record<string, number>} */
  const before = { hit_dice: values?.hit_dice ?? 0, armor: values?.armor ?? 0 };
  const steppers = {
    hit_dice: stepper("Hit dice", { value: before.hit_dice, min: 0 }),
    armor: stepper("Armor", { value: before.armor, min: 0 }),
  };
  const fields = record(steppers);
  // Only what differs, so as not to undo what someone else has just changed.
  const changes = () =>
    Object.fromEntries(
      Object.entries(fields.get()).filter(([each, value]) => value !== before[each]),
    );

  async function save() {
    const after = { ...before, ...changes() };
    if (!Object.keys(changes()).length) return;
    await client.changeCharacter(id, { values: changes() });
    toast(
      `${name}: ${sheetChanges({ name, values: before }, { name, values: after }).join(", ")}.`,
    );
    log.poll();
    await characters.catchUp();
  }

  const trouble = h("div");
  const button = h("button.accent", { type: "button", disabled: true }, "Save");
  button.addEventListener("click", action(save, trouble, record({ values: fields })));
  const oninput = () => (button.disabled = !Object.keys(changes()).length);
  // It may stand inside a form that rolls, which Enter must not do here.
  const onkeydown = (/** @type {KeyboardEvent} */ event) => {
    if (event.key !== "Enter") return;
    event.preventDefault();
    button.click();
  };
  return h(
    "div.wounds",
    { role: "group", "aria-label": `${name}'s hit dice and armor`, oninput, onkeydown },
    h("div.row", nodesOf(steppers), button),
    trouble,
  );
}

/** For a card in the log: the defender's, if it was hit. @param {Table} table */
export function woundsAfterHit(table) {
  const node = h("div.after-hit");
  const draw = whenChanged(
    (/** @type {{struck?: Character, seq?: number}} */ { struck, seq = 0 }) =>
      fill(
        node,
        struck && [
          h(
            "p.hint",
            h("bdi", struck.name),
            struck.sheet > seq ? `, as changed in #${struck.sheet}` : ", not yet changed",
          ),
          woundsEditor(table, struck),
        ],
      ),
  );
  return {
    node,
    /** @param {import("../log/reading.js").Roll | null} roll */
    show(roll) {
      const { damage, defender } = roll?.body.result ?? {};
      const struck = damage?.dice && !roll?.voided_by && table.characters.get(defender?.character);
      draw(struck && mayChangeSheet(table, struck) ? { struck, seq: roll?.seq } : {});
    },
  };
}
