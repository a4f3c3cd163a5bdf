// Are the dice fair, and is the log sound? The counts, and a check of every entry.

import { columns, outcomeBars } from "../shared/charts.js";
import { handOf } from "../shared/dice.js";
import { fill, h } from "../shared/dom.js";
import { exportButton } from "../shared/export.js";
import { scopeBar } from "../shared/filters.js";
import { panel } from "../shell/frame.js";
import { emptyState, loader } from "../shared/notices.js";
import { action } from "../shared/presses.js";
import { RULES_NOTE } from "../shared/proof.js";
import { whyCannotVerify } from "../../rollbook.js";
import { countOf, dice, rounded, titled } from "../shared/wording.js";

const VERDICTS = { fair: "success", suspicious: "critical_failure", too_few_rolls: "standoff" };

export function fairnessView(table) {
  const figures = h("div.stack");
  const reload = loader(figures, async (signal) =>
    statistics(table, await table.client.stats({ ...scope.query(), signal })),
  );
  const scope = scopeBar(table, () => {
    fill(figures);
    reload();
  });
  const node = h(
    "section.stack",
    { "aria-label": "Fairness" },
    h("div.heading", h("h2", "Are the dice fair?"), scope.toggle),
    scope.node,
    figures,
    auditPanel(table),
  );
  return { node, onShow: reload };
}

function statistics({ systems }, { dice: sizes, outcomes, covered, next }) {
  if (!sizes.length) {
    const text = "Public rolls are counted here once Rollbook has drawn some dice.";
    return emptyState(handOf([4, 6]), "Nothing to count yet", text);
  }
  const counted =
    `Public dice that Rollbook drew, from #${covered.first_seq} to #${covered.last_seq}, voided ones too.` +
    (next ? " Earlier rolls are left out: choose dates to see them." : "");
  const played = systems.filter(({ id }) => outcomes[id]);
  // A chart of a handful of dice says nothing, but the table's usual die always gets one.
  const [usual, ...others] = sizes.toSorted((one, other) => other.rolled - one.rolled);
  const rare = others.filter(({ verdict }) => verdict === "too_few_rolls");
  const charted = [usual, ...others.filter((size) => !rare.includes(size))];
  const rareCounts = rare.map(({ die, rolled }) => `${die} (${rolled})`).join(", ");
  return [
    h("p.muted", counted),
    h("div.tiles", charted.map(dieTile)),
    rare.length > 0 && h("p.hint", `Rolled too seldom to judge: ${rareCounts}.`),
    h(
      "div.tiles",
      played.map((system) => outcomeTile(system, outcomes[system.id])),
    ),
  ];
}

function dieTile({ die, rolled, counts, expected, range, verdict, summary }) {
  const points = Object.entries(counts).map(([face, value]) => ({ at: Number(face), value }));
  points.sort((one, other) => one.at - other.at);
  const chart = columns(`Times that each face of the ${die} came up`, points, {
    say: String,
    band: range,
  });
  const legend =
    `${dice(rolled)}, so about ${rounded(expected)} of each face. 19 times in 20, a fair die keeps ` +
    `every face from ${range.low} to ${range.high}${chart.querySelector(".band") ? ": the shaded band" : ""}.`;
  return h(
    "div.card.stack",
    h(
      "div.entry-top",
      h("h3", die),
      h("p.outcome", { "data-outcome": VERDICTS[verdict] }, titled(verdict)),
    ),
    chart,
    h("p", summary),
    h("p.hint", legend),
  );
}

function outcomeTile({ title, outcomes }, counts) {
  const total = Object.values(counts).reduce((sum, count) => sum + count);
  const rows = outcomes.map((outcome) => ({ outcome, share: (counts[outcome] ?? 0) / total }));
  const bars = outcomeBars(`${title}: share of each outcome`, rows);
  return h("div.card.stack", h("h3", title), bars, h("p.hint", countOf(total, "roll")));
}

function auditPanel({ client, log }) {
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
