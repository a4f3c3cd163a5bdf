// What the verifier found, in words. It claims a check only where that check passed.

import { h } from "./dom.js";
import { icon } from "./icons.js";
import { action } from "./presses.js";
import { titled } from "./wording.js";

const VERDICTS = { passed: "checked", failed: "FAILED", unchecked: "not checked" };

export const RULES_NOTE =
  "The browser does not replay the rules, from the dice to the outcome. " +
  "“rollbook verify” does, on an export.";

export function proofBadge({ checks }) {
  const having = (status) => Object.keys(checks).filter((name) => checks[name].status === status);
  const [passed, failed, unchecked] = ["passed", "failed", "unchecked"].map(having);
  if (failed.length) return h("span.proof.failed", icon("failed"), `Failed: ${failed.join(", ")}`);
  if (!passed.includes("signature")) return h("span.proof", icon("unchecked"), "Not verified");
  return h(
    "span.proof.passed",
    icon("passed"),
    h(
      "span",
      `Checked: ${passed.join(", ")}. `,
      unchecked.length > 0 && h("span.gaps", `Not checked: ${unchecked.join(", ")}.`),
    ),
  );
}

export function proofList({ checks }, log) {
  const row = ([name, { status, detail }]) =>
    h(
      `li.proof.${status}`,
      icon(status),
      h("span", h("strong", `${titled(name)} ${VERDICTS[status]}. `), h("span.muted", detail)),
    );
  const open = [checks.chain, checks.dice, checks.seed].some(
    (each) => each?.status === "unchecked",
  );
  const readAll = action(() => log.readEarlier(Infinity));
  return [
    h("h3", "What this browser checked"),
    h("ul.checks", Object.entries(checks).map(row)),
    checks.dice && h("p.hint", RULES_NOTE),
    open && !log.isWhole && h("button.small", { onclick: readAll }, "Check against the whole log"),
  ];
}
