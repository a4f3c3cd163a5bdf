// A check of every entry.

import { fill, h } from "../shared/dom.js";
import { exportButton } from "../shared/export.js";
import { panel } from "../shell/frame.js";
import { action } from "../shared/presses.js";
import { RULES_NOTE } from "../shared/proof.js";
import { whyCannotVerify } from "../../rollbook.js";
import { countOf, titled } from "../shared/wording.js";

export function auditPanel({ client, log }) {
  const findings = h("div", { role: "status" });
  const check = async () => {
    fill(findings, h("p.muted", "Checking…"));
    await log.readEarlier(Infinity);
    const reports = [];
    for (const entry of log.newestFirst()) reports.push(await log.check(entry));
    fill(findings, tally(reports));
  };

  const obstacle = whyCannotVerify();
  return panel(
    "Check it yourself",
    h(
      "p.muted",
      "This browser can check every signature and link in the log, and redraw the dice of each ",
      `seed that the GM has revealed. ${RULES_NOTE}`,
    ),
    obstacle && h("p.notice", `This page cannot verify entries. ${obstacle}`),
    h(
      "div.buttons.start",
      !obstacle && h("button.primary", { onclick: action(check, findings) }, "Check the whole log"),
      exportButton(client),
    ),
    findings,
  );
}

function tally(reports) {
  const statuses = ["passed", "unchecked", "failed"];
  const names = new Set(reports.toReversed().flatMap(({ checks }) => Object.keys(checks)));
  const row = (name) => {
    const count = (status) =>
      reports.filter(({ checks }) => checks[name]?.status === status).length;
    const cells = statuses.map((status) => h("td", `${count(status)}`));
    return h("tr", h("th", { scope: "row" }, titled(name)), cells);
  };
  const failed = reports.filter(({ status }) => status === "failed").map(({ seq }) => `#${seq}`);
  const heads = ["Check", ...statuses].map((name) => h("th", { scope: "col" }, titled(name)));
  return h(
    "div.stack",
    failed.length
      ? h("p.notice.bad", `Failed a check: ${failed.reverse().join(", ")}.`)
      : h("p.notice.good", `No check failed in ${countOf(reports.length, "entry", "entries")}.`),
    h("table.tally", h("thead", h("tr", heads)), h("tbody", Array.from(names, row))),
  );
}
