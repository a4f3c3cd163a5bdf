// Hit dice and armor, which change with every hit: one tap to lower either, and one to save.

import { arrange, fill, h, whenChanged } from "../shared/dom.js";
import { nodesOf, record, stepper } from "../shared/fields.js";
import { toast } from "../shared/notices.js";
import { action } from "../shared/presses.js";
import { mayChangeSheet } from "../shared/rights.js";
import { unsavedIn } from "../shared/unsaved.js";
import { sheetChanges } from "./sheets.js";

/** @import { Character } from "../../rollbook.js" */
/** @import { Table } from "../shell/table.js" */

/** @param {Character} character */
const woundsOf = ({ values }) => ({ hit_dice: values?.hit_dice ?? 0, armor: values?.armor ?? 0 });

/** @param {Table} table */
export function woundsEditor({ client, log, characters }) {
  const steppers = {
    hit_dice: stepper("Hit dice", { min: 0 }),
    armor: stepper("Armor", { min: 0 }),
  };
  const fields = record(steppers);
  const unsaved = unsavedIn(fields);
  /** @type {Character | undefined} */
  let shown;

  async function save() {
    if (!shown || !unsaved.any()) return;
    const { id, name } = shown;
    const before = { name, values: woundsOf(shown) };
    const after = { name, values: { ...before.values, ...fields.get() } };
    await unsaved.save((values) => client.changeCharacter(id, { values }));
    offerSave();
    toast(`${name}: ${sheetChanges(before, after).join(", ")}.`);
    log.poll();
    await characters.catchUp();
  }

  const trouble = h("div");
  const button = h("button.accent", { type: "button" }, "Save");
  button.addEventListener("click", action(save, trouble, record({ values: fields })));
  const offerSave = () => (button.disabled = !unsaved.any());
  // It may stand inside a form that rolls, which Enter must not do here.
  const onkeydown = (/** @type {KeyboardEvent} */ event) => {
    if (event.key !== "Enter") return;
    event.preventDefault();
    button.click();
  };
  const node = h(
    "div.wounds",
    { role: "group", oninput: offerSave, onkeydown },
    h("div.row", nodesOf(steppers), button),
    unsaved.note,
    trouble,
  );
  return {
    node,
    /** @param {Character} character */
    show(character) {
      const discard = character.id !== shown?.id;
      if (discard) fill(trouble);
      shown = character;
      node.setAttribute("aria-label", `${character.name}'s hit dice and armor`);
      unsaved.follow(woundsOf(character), { discard });
      offerSave();
      return node;
    },
  };
}

/** For a card in the log: the defender's, if it was hit. @param {Table} table */
export function woundsAfterHit(table) {
  const [node, hint] = [h("div.after-hit"), h("p.hint")];
  /** @type {ReturnType<typeof woundsEditor> | undefined} Most cards never need one. */
  let editor;
  const draw = whenChanged(
    (/** @type {{struck?: Character, seq?: number}} */ { struck, seq = 0 }) => {
      if (!struck) return fill(node);
      const since = struck.sheet > seq ? `, as changed in #${struck.sheet}` : ", not yet changed";
      editor ??= woundsEditor(table);
      arrange(node, [fill(hint, h("bdi", struck.name), since), editor.show(struck)]);
    },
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
