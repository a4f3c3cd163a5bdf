// What any roll may have: a label, tags, stakes, and faces read from physical dice.

import { arrange, h } from "../shared/dom.js";
import { record, text, words } from "../shared/fields.js";
import { titled } from "../shared/wording.js";

/** A field for each name on offer. One that is offered again has kept what was typed in it. */
function fieldsByName(legend, hint, make) {
  const made = new Map();
  let offered = {};
  const rows = h("div.row");
  return {
    node: h("fieldset", h("legend", legend), h("p.hint", hint), rows),
    offer(pairs) {
      const fieldFor = ([name, label]) => {
        if (!made.has(name)) made.set(name, make(label));
        made.get(name).node.querySelector("label").textContent = label;
        return [name, made.get(name)];
      };
      offered = Object.fromEntries(pairs.map(fieldFor));
      arrange(
        rows,
        Object.values(offered).map((field) => field.node),
      );
    },
    part: (name) => offered[name],
    get() {
      const values = record(offered, rows).get();
      return Object.keys(values).length ? values : undefined;
    },
    set: () => made.forEach((field) => field.set()),
  };
}

export function extrasForm({ log, isGm }) {
  const label = text("What it is for", { placeholder: "Pick the lock" });
  const tags = words("Tags", ",", { placeholder: "act two, stealth" });
  const stakes = fieldsByName("Stakes", "Say what each outcome means before the dice fall.", text);
  const faces = fieldsByName(
    "Physical dice",
    "Type the faces with spaces between. Rollbook rolls any left blank.",
    (name) => words(name, /[\s,]+/),
  );
  const inUse = h("span.muted");
  const node = h(
    "details.extras",
    h("summary", "More options", inUse),
    h("div.stack", h("div.row", label.node, tags.node), stakes.node, faces.node),
  );
  const fields = record({ label, tags, stakes, faces }, node);
  return {
    ...fields,
    refresh(form) {
      stakes.offer(form.outcomes().map((outcome) => [outcome, titled(outcome)]));
      faces.offer(form.groups());
      faces.node.hidden = !isGm && !log.settings.players_enter_faces;
      // Folded away, they would otherwise go out with the next roll unnoticed.
      const names = Object.keys(fields.get());
      inUse.textContent = names.length ? ` · ${names.join(", ")}` : "";
    },
    rolled: () => faces.set(),
  };
}
