// Form fields. Each is `{node, get, set}`, and they nest as a request's JSON does.
// A blank field gives `undefined`. Judging values is left to the service, which says why.

import { fill, h, newId } from "./dom.js";
import { icon } from "./icons.js";

// A number field reports garbled text as blank, which would quietly roll with the default.
const isGarbled = (input) => input.type === "number" && input.validity.badInput;
const NOT_A_NUMBER = "?";

function labelled(label, input, { hint, around = input } = {}) {
  input.id = newId();
  const note = hint && h("p.hint", { id: newId() }, hint);
  if (note) input.setAttribute("aria-describedby", note.id);
  return {
    node: h("div.field", h("label", { for: input.id }, label), around, note),
    input,
    get: () => (isGarbled(input) ? NOT_A_NUMBER : input.value.trim() || undefined),
    set: (value) => (input.value = value ?? input.defaultValue ?? ""),
  };
}

/** Tells the form of a change that no one typed. */
export const changed = (node) => node.dispatchEvent(new Event("input", { bubbles: true }));

export function iconButton(name, label, onclick, more) {
  const attributes = { type: "button", "aria-label": label, title: label, onclick, ...more };
  return h("button.quiet.square", attributes, icon(name));
}

export function text(label, { hint, ...attributes } = {}) {
  return labelled(label, h("input", { autocomplete: "off", ...attributes }), { hint });
}

/** Text that is read as a list. */
export function words(label, separator, options) {
  const field = text(label, options);
  const get = () =>
    field
      .get()
      ?.split(separator)
      .map((word) => word.trim())
      .filter(Boolean);
  return { ...field, get, set: (value) => field.set(value?.join(", ")) };
}

export function stepper(label, attributes) {
  const input = h("input", { type: "number", ...attributes });
  // The arrow keys do the same, so the buttons are spared a stop each in the tab order.
  const step = (name, verb, by) => {
    const press = () => {
      input.stepUp(by);
      changed(input);
    };
    return iconButton(name, `${verb} ${label.toLowerCase()}`, press, { tabindex: -1 });
  };
  const around = h("div.stepper", step("minus", "Lower", -1), input, step("plus", "Raise", 1));
  const field = labelled(label, input, { around });
  return { ...field, get: () => (input.value === "" ? field.get() : input.valueAsNumber) };
}

/** `options` are pairs of a value and its label. `offer` replaces them. */
export function select(label, options, { hint } = {}) {
  const input = h("select");
  const offer = (pairs) => {
    const chosen = input.value;
    fill(
      input,
      pairs.map(([value, name]) => h("option", { value, selected: `${value}` === chosen }, name)),
    );
  };
  offer(options);
  const set = (value) => (input.value = value ?? input.options[0].value);
  return { ...labelled(label, input, { hint }), offer, set };
}

export function segments(legend, options) {
  const name = newId();
  const radios = options.map(([value], place) =>
    h("input", { type: "radio", name, value, checked: !place }),
  );
  const labels = options.map(([, label], place) => h("label", radios[place], h("span", label)));
  return {
    node: h("fieldset.segments", h("legend.unseen", legend), labels),
    get: () => radios.find((radio) => radio.checked).value,
    set: (value) => ((radios.find((radio) => radio.value === value) ?? radios[0]).checked = true),
  };
}

export function checkbox(label, checked = false) {
  const input = h("input", { type: "checkbox", checked });
  return {
    node: h("label.checkbox", input, label),
    input,
    get: () => input.checked,
    set: (value) => (input.checked = value ?? checked),
  };
}

/** Fields by name, as an object. A field that is hidden gives nothing. */
export function record(parts, node) {
  const entries = Object.entries(parts);
  return {
    node:
      node ??
      h(
        "div.row",
        entries.map(([, part]) => part.node),
      ),
    part: (name) => parts[name],
    get: () => {
      const shown = entries.filter(([, part]) => !part.node.hidden);
      const values = shown.map(([name, part]) => [name, part.get()]);
      return Object.fromEntries(values.filter(([, value]) => value !== undefined));
    },
    set: (values) => entries.forEach(([name, part]) => part.set(values?.[name])),
  };
}

/** Any number of what `make` gives, as an array. */
export function list(noun, make) {
  let items = [];
  const rows = h("div.rows");
  const add = (value) => {
    const item = make();
    const remove = () => {
      items = items.filter((other) => other !== item);
      row.remove();
      button.focus();
      changed(rows);
    };
    const closer = iconButton("close", `Remove this ${noun}`, remove);
    const row = h("div.list-row", { role: "group", "aria-label": noun }, item.node, closer);
    items.push(item);
    rows.append(row);
    item.set(value);
    return row;
  };
  const onclick = () => {
    add().querySelector(".field:not([hidden]) :is(input, select)").focus();
    changed(rows);
  };
  const button = h("button.quiet.small", { type: "button", onclick }, icon("plus"), `Add ${noun}`);
  return {
    node: h("div.list", rows, button),
    part: (index) => items[index],
    items: () => items,
    get: () => (items.length ? items.map((item) => item.get()) : undefined),
    set: (values = []) => {
      items = [];
      fill(rows);
      values.forEach(add);
    },
  };
}

export function modifiers() {
  return list("modifier", () =>
    record({ dice: stepper("Dice", { value: 1 }), reason: text("Reason") }),
  );
}

/** The input that a refusal's JSON pointer names, if there is one. */
export function inputAt(field, pointer) {
  const steps = pointer.split("/").slice(1);
  return steps.reduce((found, step) => found?.part?.(step) ?? found, field)?.input;
}
