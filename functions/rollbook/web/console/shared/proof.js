// What the verifier found, in words. It claims a check only where that check passed.

import { OF_THE_REQUEST } from "../log/checks.js";
import { h } from "./dom.js";
import { icon } from "./icons.js";
import { action } from "./presses.js";
import { forPlayers, titled } from "./wording.js";

/** @import { Check, Report } from "../../rollbook.js" */

const VERDICTS = { passed: "checked", failed: "FAILED", unchecked: "not checked" };

/** A badge has no room for the other checks, unless they have not passed. */
const ALWAYS_NAMED = ["signature", "body", "chain", "dice", "seed", ...OF_THE_REQUEST];

export const RULES_NOTE =
  "The browser does not replay the rules, from the dice to the outcome. " +
  "“rollbook verify” does, on an export.";

const UNSIGNED_NOTE =
  "The sentences that tell of an entry, and links such as “Voided in”, are not signed.";

/** Only an entry that has passed every check gets the green tick. @param {Report} report */
export function proofBadge({ status, checks }) {
  const named = (/** @type {Check["status"]} */ wanted) => {
    const names = Object.entries(checks)
      .filter(([, check]) => check.status === wanted)
      .filter(([name]) => wanted !== "passed" || ALWAYS_NAMED.includes(name))
      .map(([name]) => (OF_THE_REQUEST.includes(name) ? "your request" : name));
    return [...new Set(names)].join(", ");
  };
  if (status === "failed")
    return h("span.proof.failed", icon("failed"), `Failed: ${named("failed")}`);
  if (checks.signature.status !== "passed")
    return h("span.proof", icon("unchecked"), "Not verified");
  const checked = `Checked: ${named("passed")}. `;
  if (status === "passed") return h("span.proof.passed", icon("passed"), checked);
  const gaps = h("span.gaps", `Not checked: ${named("unchecked")}.`);
  return h("span.proof", icon("unchecked"), h("span", checked, gaps));
}

/** @param {Report} report @param {import("../log/log.js").Log} log */
export function proofList({ checks }, log) {
  const row = (/** @type {[string, Check]} */ [name, { status, detail }]) =>
    h(
      `li.proof.${status}`,
      icon(status),
      h("span", h("strong", `${titled(name)} ${VERDICTS[status]}. `), h("span.muted", forPlayers(detail))),
    );
  const open = [checks.chain, checks.dice, checks.seed].some(
    (each) => each?.status === "unchecked",
  );
  const readAll = action(() => log.readEarlier(Infinity));
  return [
    h("h3", "What this browser checked"),
    h("ul.checks", Object.entries(checks).map(row)),
    h("p.hint", UNSIGNED_NOTE, checks.dice && ` ${RULES_NOTE}`),
    open && !log.isWhole && h("button.small", { onclick: readAll }, "Check against the whole log"),
  ];
}
