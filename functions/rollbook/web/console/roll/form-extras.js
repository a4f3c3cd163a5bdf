// What any roll may have: a label, tags, stakes, and faces read from physical dice.

import { h } from "../shared/dom.js";
import { nodesOf, record, text, words } from "../shared/fields.js";
import { titled } from "../shared/wording.js";
import { facesField } from "./faces.js";

/** @import { Request } from "../log/reading.js" */

export const OUTCOMES_BEST_FIRST = [
  ...["critical_success", "success", "failure", "critical_failure"],
  ...["critical_hit", "hit", "standoff", "defended"],
];

/** @param {Request} request */
function outcomesOf({ system, target, part }) {
  if (system === "three-rule") return OUTCOMES_BEST_FIRST.slice(0, 4);
  if (system === "notation") return target === undefined ? ["rolled"] : ["success", "failure"];
  return part ? ["rolled"] : OUTCOMES_BEST_FIRST.slice(4);
}

function stakesField() {
  const outcomes = [...OUTCOMES_BEST_FIRST, "rolled"];
  const parts = Object.fromEntries(outcomes.map((outcome) => [outcome, text(titled(outcome))]));
  const hint = h("p.hint", "Say what each outcome means before the dice fall.");
  const fields = record(
    parts,
    h("fieldset", h("legend", "Stakes"), hint, h("div.row", nodesOf(parts))),
  );
  return {
    ...fields,
    get: () => (Object.keys(fields.get()).length ? fields.get() : undefined),
    /** @param {Request | null} request */
    refresh(request) {
      const possible = request ? outcomesOf(request) : [];
      for (const outcome of outcomes) parts[outcome].node.hidden = !possible.includes(outcome);
    },
  };
}

/** @param {import("../shell/table.js").Table} table */
export function extrasForm(table) {
  const label = text("What it is for", { placeholder: "Pick the lock" });
  const tags = words("Tags", { placeholder: "act two, stealth" });
  const stakes = stakesField();
  const faces = facesField(table);
  const inUse = h("span.muted");
  const node = h(
    "details.extras",
    h("summary", "More options", inUse),
    h("div.stack", h("div.row", label.node, tags.node), stakes.node, faces.node),
  );
  const fields = record({ label, tags, stakes, faces }, node);
  return {
    ...fields,
    /** @param {Request | null} request */
    refresh(request) {
      stakes.refresh(request);
      faces.refresh(request);
      // Folded away, they would otherwise go out with the next roll unnoticed.
      const names = Object.keys(fields.get());
      inUse.textContent = names.length ? ` · ${names.join(", ")}` : "";
    },
    clearFaces: () => faces.set(),
    /** The rest belong to one roll, and tags to an evening. */
    clearAllButTags: () => fields.set({ tags: tags.get() }),
  };
}
