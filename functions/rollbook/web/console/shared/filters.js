// Which rolls the log shows, and which the fairness figures count.

import { h, newId } from "./dom.js";
import { record, select, text } from "./fields.js";
import { titled } from "./wording.js";

const TYPING_MS = 250;

/** A day's bound at the user's own midnight. `until` is exclusive, so it takes the day after. */
function day(label, daysOn) {
  const field = text(label, { type: "date", max: "9999-12-30" });
  const get = () => {
    if (!field.get()) return undefined;
    const midnight = new Date(`${field.get()}T00:00`);
    midnight.setDate(midnight.getDate() + daysOn);
    return midnight;
  };
  return { ...field, get };
}

export function debounced(work) {
  let timer;
  return () => {
    clearTimeout(timer);
    timer = setTimeout(work, TYPING_MS);
  };
}

/** With `more`, the fields that only a search has. `query()` is null while nothing is set. */
export function scopeBar({ you, mayRoll }, onChange, more = {}) {
  const fields = record({
    actor: text("Character", { type: "search", placeholder: "Anyone" }),
    ...more,
    ...(mayRoll && {
      author: select("Rolled by", [
        ["", "Anyone"],
        [you.id, "Me"],
      ]),
    }),
    since: day("From", 0),
    until: day("To", 1),
  });
  const query = () => (Object.keys(fields.get()).length ? fields.get() : null);
  const apply = () => {
    const set = Object.keys(fields.get()).length;
    toggle.textContent = set ? `Filters (${set})` : "Filters";
    onChange();
  };
  const clear = () => {
    fields.set();
    apply();
  };
  const node = h(
    "form.card.filters",
    {
      id: newId(),
      hidden: true,
      oninput: debounced(apply),
      onsubmit: (event) => event.preventDefault(),
    },
    fields.node,
    h("button.quiet.small", { type: "button", onclick: clear }, "Clear filters"),
  );
  const onclick = () => toggle.setAttribute("aria-expanded", `${!node.toggleAttribute("hidden")}`);
  const attributes = { "aria-expanded": "false", "aria-controls": node.id, onclick };
  const toggle = h("button.small", attributes, "Filters");
  return { node, toggle, query };
}

export function filterBar(table, onChange) {
  const outcomes = new Set(table.systems.flatMap((system) => system.outcomes));
  return scopeBar(table, onChange, {
    system: select("System", [["", "Any"], ...table.systems.map(({ id, title }) => [id, title])]),
    outcome: select("Outcome", [["", "Any"], ...Array.from(outcomes, (id) => [id, titled(id)])]),
    tag: text("Tag", { type: "search", placeholder: "Any" }),
  });
}
