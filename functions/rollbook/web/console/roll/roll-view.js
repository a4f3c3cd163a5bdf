// Rolling by hand: a form for each system, whose numbers are typed.

import { oneOf } from "../shared/choices.js";
import { h } from "../shared/dom.js";
import { stacked } from "../shared/fields.js";
import { mayRoll, mayRollByHand } from "../shared/rights.js";
import { notationForm } from "./form-notation.js";
import { pipCombatForm } from "./form-pip-combat.js";
import { threeRuleForm } from "./form-three-rule.js";
import { rollCard } from "./roll-card.js";

/** @import { Table } from "../shell/table.js" */
/** @import { Form } from "./roll-card.js" */

/**
 * A system's form is a field that gives a request without its `system`. It may have the rest of a `Form`.
 * @type {{value: string, label: string, make: (table: Table) => import("../shared/fields.js").Field & Partial<Form>}[]}
 */
const SYSTEMS = [
  { value: "three-rule", label: "Three Rule", make: threeRuleForm },
  { value: "pip-combat", label: "Pip combat", make: pipCombatForm },
  { value: "notation", label: "Any dice", make: notationForm },
];

/** @param {Table} table @returns {Form} */
function handForm(table) {
  const system = oneOf("System", SYSTEMS);
  system.node.className = "segments";
  system.heading.className = "unseen";
  const forms = Object.fromEntries(SYSTEMS.map(({ value, make }) => [value, make(table)]));
  const fields = stacked({ system, ...forms });
  // A player who is held to her sheet rolls the two pool games from there.
  const onlyNotation = () => mayRoll(table) && !mayRollByHand(table);
  const chosen = () => (onlyNotation() ? "notation" : (system.get() ?? SYSTEMS[0].value));
  const form = () => forms[chosen()];
  return {
    ...fields,
    isTyped: true,
    get: () => ({ system: chosen(), ...form().get() }),
    part: (name) => form().part?.(name),
    check: () => form().check?.(),
    rolled: () => form().rolled?.(),
    refresh() {
      system.node.hidden = onlyNotation();
      for (const each of Object.values(forms)) each.node.hidden = each !== form();
      form().refresh?.();
    },
    prepare(suggestion, continues) {
      system.set(suggestion.request.system);
      form().prepare?.(suggestion, continues);
    },
  };
}

/** @param {Table} table */
export function rollView(table) {
  const card = rollCard(table, "roll", handForm(table));
  return {
    ...card,
    node: h("section", { "aria-label": "Roll" }, h("h2.unseen", "Roll"), card.node),
  };
}
