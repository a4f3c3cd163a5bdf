// Revealed seeds are the log's housekeeping, so a run of them takes one quiet line.

import { entryCard } from "../log/entry-card.js";
import { arrange, fill, h, whenChanged } from "../shared/dom.js";
import { icon } from "../shared/icons.js";
import { when } from "../shared/wording.js";

/** @import { Entry } from "../../rollbook.js" */

/** @param {Entry} entry */
export const isSeed = ({ kind }) => kind === "seed_revealed";

/** The rows of the log: each run of seeds, and each other entry alone. @param {Entry[]} entries */
export function rowsOf(entries) {
  /** @type {Entry[][]} */
  const rows = [];
  for (const entry of entries) {
    const last = rows.at(-1);
    if (last && isSeed(last[0]) && isSeed(entry)) last.push(entry);
    else rows.push([entry]);
  }
  return rows;
}

/** `show` takes the run, newest first. @param {import("../shell/table.js").Table} table */
export function seedFold(table) {
  const summary = h("summary");
  const list = h("div.entries");
  const node = h("details.seeds", { ontoggle: drawCards }, summary, list);
  /** @type {Map<number, ReturnType<typeof entryCard>>} */
  const cards = new Map();
  /** @type {Entry[]} */
  let run = [];

  function drawCards() {
    const cardOf = (/** @type {Entry} */ entry) => {
      const card = cards.get(entry.seq) ?? entryCard(table);
      cards.set(entry.seq, card);
      return card.show(entry);
    };
    arrange(list, node.open ? run.map(cardOf) : []);
  }

  const draw = whenChanged((/** @type {{span: string, at: string, failed: boolean}} */ facts) => {
    const { span, at, failed } = facts;
    node.open ||= failed;
    node.classList.toggle("failed", failed);
    fill(
      summary,
      failed && icon("failed"),
      h(
        "span",
        `${failed ? "A revealed seed failed a check" : "Seeds revealed"} · ${span} · `,
        when(at),
      ),
    );
  });

  /** @param {Entry[]} entries */
  function show(entries) {
    run = entries;
    const [newest, oldest] = [run[0], run[run.length - 1]];
    const span = newest === oldest ? `#${newest.seq}` : `#${oldest.seq} to #${newest.seq}`;
    const drawAs = (/** @type {boolean} */ failed) => draw({ span, at: newest.at, failed });
    drawAs(node.classList.contains("failed"));
    drawCards();
    run.forEach((entry) => table.seeds.wantCommitmentFor(entry));
    Promise.all(run.map((entry) => table.log.check(entry))).then(
      (reports) => run === entries && drawAs(reports.some(({ status }) => status === "failed")),
    );
    return node;
  }
  return { node, show };
}
