// The form for dice notation. roll-view.js says what a system's form provides.

import { h } from "../shared/dom.js";
import { changed, record, text } from "../shared/fields.js";

const COMMON_DICE = [4, 6, 8, 10, 12, 20, 100];
const LABELS_AND_COMMENT = /\[[^\]]*\]|#.*/g;
// Not the second `d` of `4d6d1`, which drops a die.
const DICE_TERM = /(?<![\w%}!=<>])\d*d(?:\d+|%|f)/gi;

export function notationForm({ you }) {
  const actor = text("Character", { placeholder: you.name });
  const target = text("Target (optional)", { type: "number" });
  const expression = text("Dice", {
    value: "1d20",
    class: "expression",
    autocapitalize: "none",
    spellcheck: "false",
    hint: "As in Foundry: 2d6+3, 4d6kh3, 3d6x, 8d10cs>=7.",
  });

  /** A second tap on the same die adds another. */
  const pick = (sides) => () => {
    const same = new RegExp(`^(\\d*)d${sides}$`).exec(expression.get() ?? "");
    expression.set(`${same ? Number(same[1] || 1) + 1 : 1}d${sides}`);
    changed(expression.input);
  };
  const shortcuts = COMMON_DICE.map((sides) =>
    h("button.small", { type: "button", onclick: pick(sides) }, `d${sides}`),
  );
  const node = h(
    "div.stack",
    expression.node,
    h("div.shortcuts", { role: "group", "aria-label": "Common dice" }, shortcuts),
    h("div.row", actor.node, target.node),
  );
  return {
    ...record({ expression, actor, target }, node),
    outcomes: () => (target.get() ? ["success", "failure"] : ["rolled"]),
    groups: () => {
      const terms = expression.get()?.replace(LABELS_AND_COMMENT, "").match(DICE_TERM) ?? [];
      return terms.map((term, place) => [`${place}`, term]);
    },
  };
}
