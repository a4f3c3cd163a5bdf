// One roller in pip combat: a sheet to roll now, or a part that was rolled earlier.

import { h } from "../shared/dom.js";
import { isOpenPart } from "../log/entry-actions.js";
import { list, modifiers, record, select, stepper, text } from "../shared/fields.js";
import { successes, titled } from "../shared/wording.js";

function sheetFor(role, name) {
  const isSide = role !== "helper";
  const words = {
    name: text("Name", { value: name }),
    trait: text("Trait", { placeholder: "Optional" }),
  };
  const numbers = {
    pips: stepper("Pips", { value: 3, min: 1, max: 6 }),
    hit_dice: stepper("Hit dice", { value: 1, min: 0 }),
    ...(isSide && { combat_dice: stepper("Combat dice", { value: 0, min: 0 }) }),
    ...(role === "defender" && { armor: stepper("Armor", { value: 0, min: 0 }) }),
  };
  const changes = isSide ? { modifiers: modifiers() } : {};
  const nodes = (fields) => Object.values(fields).map((field) => field.node);
  const node = h(
    "div.sheet-fields",
    h("div.row", nodes(words)),
    h("div.row.numbers", nodes(numbers)),
    nodes(changes),
  );
  return record({ ...words, ...numbers, ...changes }, node);
}

export function rollerForm(log, role, name = titled(role)) {
  const sheet = sheetFor(role, name);
  const source = select("Dice", []);
  const helpers = role === "helper" ? null : list("helper", () => rollerForm(log, "helper"));
  let offered, unshown;

  /** Brings the choice of parts up to date. `mayCite` is false for a part's own roller. */
  function refresh(mayCite = true) {
    const chosen = Number(source.get());
    // One that someone else has used meanwhile stays, to be refused: never quietly rolled anew.
    const fits = (entry) =>
      entry.seq === chosen || (isOpenPart(entry) && entry.body.request.part === role);
    offer(mayCite ? log.newestFirst().filter(fits) : []);
    helpers?.items().forEach((helper) => helper.refresh());
  }

  function offer(parts) {
    const options = parts.map(({ seq, body: { result } }) => [
      seq,
      `#${seq} ${result[role].name}: ${successes(result[role].successes)}`,
    ]);
    if (`${options}` !== offered) source.offer([["", "Roll them now"], ...options]);
    offered = `${options}`;
    source.node.hidden = !parts.length;
    sheet.node.hidden = Boolean(source.get());
  }

  function get() {
    const own = source.get() ? { rolled: Number(source.get()) } : sheet.get();
    // What the form has no field for, such as an `id`, lasts as long as the name does.
    const kept =
      own.name && own.name === unshown?.name ? { id: unshown.id, armor: unshown.armor } : {};
    return { ...kept, ...own, helpers: helpers?.get() };
  }

  function set(value) {
    unshown = value;
    offer(value?.rolled ? [log.get(value.rolled)] : []);
    source.set(value?.rolled);
    if (!value?.rolled) sheet.set(value);
    helpers?.set(value?.helpers);
    refresh();
  }

  const node = h(
    `fieldset.roller.${role}`,
    h("legend", titled(role)),
    source.node,
    sheet.node,
    helpers?.node,
  );
  const part = (field) => ({ helpers, rolled: source })[field] ?? sheet.part(field);
  return { node, get, set, part, refresh };
}
