// The page for someone with no seat: paste a link, or go back to a table.

import { handOf } from "../shared/dice.js";
import { h } from "../shared/dom.js";
import { text } from "../shared/fields.js";
import { panel, topBar } from "../shell/frame.js";
import { evidenceKept } from "./evidence-kept.js";
import { yourTables } from "./tables.js";

/** @param {import("../shell/main.js").Page} page @param {HTMLElement} [notice] */
export function welcomePage(page, notice) {
  document.title = "Rollbook";
  const link = text("Join link or token", {
    type: "password",
    required: true,
    hint: "Paste the invite that your GM sent you. If you run this service, paste its admin token.",
  });
  const onsubmit = (/** @type {Event} */ event) => {
    event.preventDefault();
    page.follow(link.get() ?? "");
  };
  const evidence = evidenceKept(page.signal);
  return [
    topBar({ title: h("p.brand", "Rollbook") }),
    h(
      "main.doorway",
      handOf([6, 3, 3, 5]),
      h("h1", "Dice you need not take on trust"),
      h("p.muted", "Every roll is signed, kept in order, and checked in your own browser."),
      notice,
      evidence.node,
      yourTables(page, evidence.refresh),
      panel("Join a table", h("form.stack", { onsubmit }, link.node, h("button.primary", "Join"))),
    ),
  ];
}
