// The house rules, for anyone at the table to read.

import { showDialog } from "../shared/dialogs.js";
import { h } from "../shared/dom.js";
import { iconButton } from "../shared/fields.js";
import { settingsInWords } from "./settings.js";

/** @param {import("../shell/table.js").Table} table */
export function houseRulesButton({ systems, log }) {
  return iconButton("rules", "House rules", () => {
    const sections = settingsInWords(systems, log.settings).map(({ title, rules }) => [
      h("h3", title),
      h(
        "ul.roster",
        rules.map(({ name, value, meaning }) =>
          h("li", h("div", h("p.rule", `${name}: `, h("strong", value)), h("p.muted", meaning))),
        ),
      ),
    ]);
    const done = h("div.buttons.foot", h("button", { onclick: () => dialog.close() }, "Done"));
    const dialog = showDialog("House rules", h("div.stack", sections, done));
  });
}
