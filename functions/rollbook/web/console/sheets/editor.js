// Writing a character's sheet: a new one, a copy, or a change.

import { charactersIn } from "../log/reading.js";
import { agrees, confirmThen } from "../shared/dialogs.js";
import { h } from "../shared/dom.js";
import { folded, plainWords } from "../shared/wording.js";
import { sheetFields } from "./editor-fields.js";
import { clashes, differences } from "./edits.js";
import { sheetChanges } from "./sheets.js";

/** @import { Character, Sheet } from "../../rollbook.js" */
/** @import { Table } from "../shell/table.js" */

const LONGEST_STEM = 50;

/**
 * @param {Table} table
 * @param {string} title
 * @param {ReturnType<typeof sheetFields>} fields
 * @param {(sheet: Sheet) => Promise<unknown>} write It gives nothing if the user thought again.
 * @param {HTMLElement} [more] Other buttons.
 */
function sheetDialog({ log, characters }, title, fields, write, more) {
  const question = { title, field: fields, novalidate: true, aside: more, verb: "Save" };
  return confirmThen(question, async () => {
    if (!(await write(fields.get()))) return false;
    log.poll();
    await characters.catchUp();
  });
}

/** @param {Table} table @param {Character} [model] One to copy. */
export async function addCharacter(table, model) {
  await table.keys.complete();
  const { client, characters } = table;
  const fields = sheetFields(table, model);
  /** @type {string | undefined} Kept once it may have been written, so that Save again makes no twin. */
  let id;
  sheetDialog(table, "Add a character", fields, async (sheet) => {
    if (!id) {
      await characters.reload();
      const namesake = characters.items.find(({ name }) => folded(name) === folded(sheet.name));
      if (namesake && !(await agrees(secondOfName(namesake)))) return null;
    }
    if (model?.secret && !sheet.secret && !(await agrees(publishing(model)))) return null;
    id ??= await freeId(table, sheet.name);
    return client.putCharacter(id, sheet).catch((error) => {
      if (error.status === 422) id = undefined;
      throw error;
    });
  });
}

/** @param {Table} table @param {Character} character */
export async function editCharacter(table, character) {
  await table.keys.complete();
  /** @param {string} label @param {(table: Table, character: Character) => void} work */
  const button = (label, work) => {
    const onclick = () => {
      dialog.close();
      work(table, character);
    };
    return h("button.small", { type: "button", onclick }, label);
  };
  const write = async (/** @type {Sheet} */ sheet) => {
    const change = differences(character, sheet);
    const current = await table.client.character(character.id);
    if (clashes(character, current, change) && !(await agrees(overwriting(character, current))))
      return null;
    if (current.secret && change.secret === false && !(await agrees(publishing(current))))
      return null;
    return table.client.changeCharacter(character.id, change);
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

/** @param {Character} namesake */
const secondOfName = ({ name }) => ({
  title: `${name} has a sheet already`,
  text: "Two characters of one name are hard to tell apart, as targets and in the log.",
  verb: "Add a second",
  retreat: "Go back",
});

/** @param {Character} opened @param {Character} current */
const overwriting = (opened, current) => ({
  title: `${opened.name} has changed since you pressed Edit`,
  text: [
    ...sheetChanges(opened, current),
    ...(opened.player === current.player ? [] : ["Who plays it"]),
  ].join(" · "),
  warning:
    opened.secret &&
    !current.secret &&
    "The sheet is no longer secret, so everyone would see your change.",
  verb: "Save mine anyway",
  retreat: "Go back",
});

/** @param {Table} table @param {Character} character */
function retire({ client, log, characters }, { id, name }) {
  const question = {
    title: `Retire ${name}?`,
    text: "The sheet can no longer be rolled from. Its rolls stay in the log.",
    verb: "Retire",
  };
  confirmThen(question, async (once) => {
    await client.retireCharacter(id, once);
    log.poll();
    await characters.catchUp();
  });
}

/**
 * A PUT would replace a character that has the id, or take over the rolls and calls of a retired one.
 * @param {Table} table
 * @param {string} name
 */
async function freeId({ client, characters, calls }, name) {
  await calls.complete();
  const isTaken = async (/** @type {string} */ id) =>
    characters.get(id) ||
    calls.items.some(({ body }) => body && charactersIn(body.request).includes(id)) ||
    !(await client.rolls({ character: id, limit: 1 }).next()).done;
  const letters = plainWords(name).filter((word) => /^[a-z0-9]+$/.test(word));
  const stem = letters.join("-").slice(0, LONGEST_STEM) || "character";
  let id = stem;
  for (let count = 2; await isTaken(id); count++) id = `${stem}-${count}`;
  return id;
}
