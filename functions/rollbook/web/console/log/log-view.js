// The live log, newest first, and its filters.

import { handOf } from "../shared/dice.js";
import { arrange, fill, h } from "../shared/dom.js";
import { entryCard } from "./entry-card.js";
import { filterBar } from "../shared/filters.js";
import { announce, emptyState, loader, toast } from "../shared/notices.js";
import { action } from "../shared/presses.js";
import { whyCannotVerify } from "../../rollbook.js";

const PAGE = 30;

/** @param {import("../shell/table.js").Table} table */
export function logView(table) {
  const { client, log } = table;
  const cards = new Map();
  const list = h("div.entries");
  const searching = h("div");
  const empty = h("div");
  const alarm = h("div");
  const live = h("p.live", { role: "status" }, "Live");
  const earlier = h("button", { onclick: action(showEarlier) }, "Show earlier entries");
  let wanted = PAGE;
  /** @type {number[] | undefined} The `seq` of each match, once these filters have been searched for. */
  let found;
  const filters = filterBar(table, () => {
    wanted = PAGE;
    found = undefined;
    update();
  });

  // The service does the filtering, since most of a long log is not in the browser.
  const search = loader(searching, async (signal) => {
    if (!filters.query()) return;
    const seqs = [];
    for await (const entry of client.rolls({ ...filters.query(), signal })) {
      await log.hold(entry);
      if (seqs.push(entry.seq) > wanted) break;
    }
    if (signal.aborted) return;
    found = seqs;
    render();
  });

  async function update() {
    render();
    await search();
  }

  async function showEarlier() {
    wanted += PAGE;
    if (!filters.query() && log.newestFirst().length < wanted) await log.readEarlier();
    await update();
  }

  function render() {
    const matches = filters.query() && (found ?? []).flatMap((seq) => log.get(seq) ?? []);
    /** @type {import("../../rollbook.js").Entry[]} */
    const entries = matches ?? log.newestFirst();
    const nodes = entries.slice(0, wanted).map((entry) => {
      if (!cards.has(entry.seq)) cards.set(entry.seq, entryCard(table, raiseAlarm));
      return cards.get(entry.seq).show(entry);
    });
    arrange(list, nodes);
    for (const [seq, card] of cards) if (!card.node.parentNode) cards.delete(seq);
    earlier.hidden = entries.length <= wanted && (matches !== null || log.isWhole);
    fill(empty, emptyNote(entries));
  }

  /** @param {{kind: string}[]} entries */
  function emptyNote(entries) {
    if (entries.some((entry) => entry.kind === "roll")) return null;
    if (filters.query())
      return found && emptyState(handOf([1, 1]), "No rolls match", "Try fewer filters.");
    const text = "Rolls appear here as they land, for everyone at the table.";
    return log.isWhole && emptyState(handOf([5, 2]), "No rolls yet", text);
  }

  const failures = new Set();
  /** @param {number} seq */
  function raiseAlarm(seq) {
    if (failures.has(seq)) return;
    const which = Array.from(failures.add(seq), (each) => `#${each}`).join(", ");
    const text = `Failed a check: ${which}. This log may have been tampered with.`;
    fill(alarm, h("p.notice.bad", { role: "alert" }, text));
  }

  // A burst of entries makes one update.
  /** @type {number | null} */
  let due = null;
  log.on("change", () => {
    due ??= setTimeout(() => {
      due = null;
      update();
    }, 30);
  });
  log.on("arrived", ({ author, explanation }) => {
    if (author !== table.you.id) announce(explanation?.summary ?? "A sealed entry was added.");
  });
  // A filter may hide the user's own roll.
  log.on(
    "wrote",
    ({ explanation }) => filters.query() && explanation && toast(explanation.summary),
  );
  log.on("poll", (trouble) => {
    if (live.classList.contains("off") === Boolean(trouble)) return;
    live.textContent = live.classList.toggle("off") ? "Reconnecting…" : "Live";
  });
  render();

  const obstacle = whyCannotVerify();
  const node = h(
    "section.stack",
    { "aria-label": "Log" },
    h("div.heading", h("h2", "The log"), live, filters.toggle),
    filters.node,
    obstacle &&
      h(
        "p.notice",
        h("strong", "This page cannot verify entries. "),
        `${obstacle} Rolling still works, and an export can be checked with “rollbook verify”.`,
      ),
    [alarm, searching, empty, list, earlier],
  );
  return { node };
}
