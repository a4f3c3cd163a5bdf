// Checking the whole log, as the service has it at this moment.

import { whyCannotVerify } from "../../rollbook.js";
import { fill, h } from "../shared/dom.js";
import { exportButton } from "../shared/export.js";
import { describe } from "../shared/notices.js";
import { action } from "../shared/presses.js";
import { RULES_NOTE } from "../shared/proof.js";
import { titled } from "../shared/wording.js";
import { revealBar } from "../seeds/reveal-bar.js";
import { panel } from "../shell/frame.js";
import { verdictOn } from "./verdict.js";

/** @import { Check, Report } from "../../rollbook.js" */
/** @import { Table } from "../shell/table.js" */
/** @import { Verdict } from "./verdict.js" */

const TONES = { passed: ".good", failed: ".bad", incomplete: "" };
/** @type {Check["status"][]} */
const STATUSES = ["passed", "unchecked", "failed"];
const HEADS = ["Check", "Sound", "Not checked", "Failed"];

/** @param {Table} table */
export function auditPanel(table) {
  const findings = h("div.stack", { role: "status" });
  async function check() {
    fill(findings, h("p.muted", "Checking…"));
    fill(findings, await audit(table).catch((error) => verdictNotice(notRead(error))));
  }
  // A verdict must not stand beside an alarm that it knew nothing of.
  const button = h("button.primary", { onclick: action(check) }, "Check the whole log");
  table.alarms.onChange(() => button.matches(".busy") || fill(findings));

  const obstacle = whyCannotVerify();
  return panel(
    "Check it yourself",
    h(
      "p.muted",
      "This browser can check every signature and link in the log, and redraw the dice of each ",
      `seed that has been revealed. ${RULES_NOTE}`,
    ),
    obstacle && h("p.notice", `This page cannot verify entries. ${obstacle}`),
    h("div.buttons.start", !obstacle && button, exportButton(table.client)),
    revealBar(table),
    findings,
  );
}

/** @param {Table} table */
async function audit(table) {
  const { log, alarms } = table;
  const { campaign, entries } = await log.readAfresh();
  const checked = [];
  for (const entry of entries) checked.push({ entry, report: await log.check(entry) });
  await alarms.reload();
  const verdict = verdictOn(checked, { campaign, alarms: alarms.all, readsAll: table.readsAll });
  return [verdictNotice(verdict), tally(checked.map(({ report }) => report))];
}

/** @param {unknown} error @returns {Verdict} */
const notRead = (error) => ({
  verdict: "incomplete",
  headline: "the log could not be read to its present end, so no roll was redrawn.",
  points: [`${describe(error)} Then check again.`],
});

/** @param {Verdict} verdict */
function verdictNotice({ verdict, headline, points }) {
  return h(
    `div.notice.verdict${TONES[verdict]}`,
    h("p", h("strong", `${titled(verdict)}: `), headline),
    points.map((point) => h("p", point)),
  );
}

/** @param {Report[]} reports */
function tally(reports) {
  const checks = reports.flatMap((report) => Object.entries(report.checks));
  const row = (/** @type {string} */ name) => {
    const own = checks.filter(([each]) => each === name);
    const counts = STATUSES.map((wanted) => own.filter(([, it]) => it.status === wanted).length);
    return h(
      "tr",
      h("th", { scope: "row" }, titled(name)),
      counts.map((count) => h("td", `${count}`)),
    );
  };
  const heads = HEADS.map((name) => h("th", { scope: "col" }, name));
  const names = new Set(checks.map(([name]) => name));
  return h("table.tally", h("thead", h("tr", heads)), h("tbody", Array.from(names, row)));
}
