// The page for someone with no seat: paste a link, or go back to a table.

import { handOf } from "../shared/dice.js";
import { h } from "../shared/dom.js";
import { panel, topBar } from "../shell/frame.js";
import { evidenceKept } from "./evidence-kept.js";
import { linkForm } from "./link-form.js";
import { yourTables } from "./tables.js";

/** @param {import("../shell/visits.js").Page} page @param {HTMLElement} [notice] */
export function welcomePage(page, notice) {
  document.title = "Rollbook";
  const form = linkForm(page, {
    label: "Join link or token",
    hint: "Paste the invite that your GM sent you. If you run this service, paste its admin token.",
    verb: "Join",
  });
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
      panel("Join a table", form),
    ),
  ];
}
