// Writing a character's sheet: a new one, a copy, or a change.

import { agrees, confirmThen, showDialog } from "../shared/dialogs.js";
import { h } from "../shared/dom.js";
import { action } from "../shared/presses.js";
import { plainWords } from "../shared/wording.js";
import { sheetFields } from "./editor-fields.js";
import { valueKey } from "./sheets.js";

/** @import { Character, Sheet, SheetChange } from "../../rollbook.js" */
/** @import { Table } from "../shell/table.js" */

const LONGEST_STEM = 50;

/**
 * @param {Table} table
 * @param {string} title
 * @param {ReturnType<typeof sheetFields>} fields
 * @param {(sheet: Sheet) => Promise<unknown>} write It gives nothing if the user thought again.
 * @param {unknown} [more] Other buttons.
 */
function sheetDialog({ log, characters }, title, fields, write, more) {
  async function save() {
    if (!(await write(fields.get()))) return;
    log.poll();
    await characters.catchUp();
    dialog.close();
  }
  const trouble = h("div");
  const cancel = h("button", { type: "button", onclick: () => dialog.close() }, "Cancel");
  const buttons = h("div.buttons", cancel, h("button.primary", "Save"));
  const foot = h("div.stack.foot", trouble, buttons);
  const onsubmit = action(save, trouble, fields);
  const dialog = showDialog(
    title,
    h("form.stack", { novalidate: true, onsubmit }, fields.node, more, foot),
  );
  return dialog;
}

/** @param {Table} table @param {Character} [model] One to copy. */
export function addCharacter(table, model) {
  const { client, characters } = table;
  const fields = sheetFields(table, model);
  /** @type {string | undefined} Kept once it may have been written, so that Save again makes no twin. */
  let id;
  sheetDialog(table, "Add a character", fields, async (sheet) => {
    if (!id) await characters.reload();
    id ??= freeId(table, sheet.name);
    if (model?.secret && !sheet.secret && !(await agrees(publishing(model)))) return null;
    return client.putCharacter(id, sheet).catch((error) => {
      if (error.status === 422) id = undefined;
      throw error;
    });
  });
}

/** @param {Table} table @param {Character} character */
export function editCharacter(table, character) {
  /** @param {string} label @param {(table: Table, character: Character) => void} work */
  const button = (label, work) => {
    const onclick = () => {
      dialog.close();
      work(table, character);
    };
    return h("button.small", { type: "button", onclick }, label);
  };
  const write = async (/** @type {Sheet} */ sheet) => {
    if (character.secret && !sheet.secret && !(await agrees(publishing(character)))) return null;
    return table.client.changeCharacter(character.id, differences(character, sheet));
  };
  const more = h(
    "div.buttons.start",
    table.isGm && button("Copy", addCharacter),
    button("Retire", retire),
  );
  const dialog = sheetDialog(
    table,
    `Edit ${character.name}`,
    sheetFields(table, character),
    write,
    more,
  );
}

/** @param {Character} character */
const publishing = ({ name }) => ({
  title: `Show ${name}'s sheet to everyone?`,
  text: "It is secret now. Once its numbers are in the log for all to read, they stay there.",
  verb: "Show it",
});

/** @param {Table} table @param {Character} character */
function retire({ client, log, characters }, { id, name }) {
  const question = {
    title: `Retire ${name}?`,
    text: "The sheet can no longer be rolled from. Its rolls stay in the log.",
    verb: "Retire",
  };
  confirmThen(question, async () => {
    await client.retireCharacter(id);
    log.poll();
    await characters.catchUp();
  });
}

/** A PUT to an id that is in use would replace that character. @param {Table} table @param {string} name */
function freeId({ characters }, name) {
  const letters = plainWords(name).filter((word) => /^[a-z0-9]+$/.test(word));
  const stem = letters.join("-").slice(0, LONGEST_STEM) || "character";
  let id = stem;
  for (let count = 2; characters.get(id); count++) id = `${stem}-${count}`;
  return id;
}

/**
 * Only what the user changed, so as not to undo a hit that was entered meanwhile.
 * @param {Character} before
 * @param {Sheet} after
 * @returns {SheetChange}
 */
function differences(before, { values = {}, ...after }) {
  /** @param {object} now @param {object} old */
  const changed = (now, old) =>
    Object.entries(now).filter(([name, value]) => value !== Reflect.get(old, name));
  const kept = Object.keys(values).map(valueKey);
  const removed = Object.keys(before.values ?? {}).filter((name) => !kept.includes(valueKey(name)));
  return {
    ...Object.fromEntries(changed(after, before)),
    values: Object.fromEntries([
      ...changed(values, before.values ?? {}),
      ...removed.map((name) => [name, null]),
    ]),
  };
}
