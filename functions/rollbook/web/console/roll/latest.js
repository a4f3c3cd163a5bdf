// On a phone the log is a view of its own, so the user's latest roll is shown under the form too.

import { entryCard } from "../log/entry-card.js";
import { asRoll, rollersIn } from "../log/reading.js";
import { revealBar } from "../seeds/reveal-bar.js";
import { fill, h } from "../shared/dom.js";
import { announce, toast } from "../shared/notices.js";

/** @import { Entry } from "../../rollbook.js" */

const BLIND = "Rolled blind: only the GM can see the result.";

/** @param {import("../shell/table.js").Table} table @param {() => string} viewShown */
export function latestRoll(table, viewShown) {
  const { log, outbox, characters, calls, you } = table;
  const node = h("div.latest");
  const bar = revealBar(table);
  let update = () => {};

  /** @param {Entry} entry */
  function show(entry) {
    const card = entryCard(table);
    update = () => card.show(log.get(entry.seq) ?? entry);
    fill(node, update(), bar);
  }

  outbox.onLanding(({ order, entries: [entry] }) => {
    if ("calls" in order) return;
    const summary = entry.explanation?.summary ?? BLIND;
    const answered = "answers" in order && order.answers;
    const isUnderCall = calls.items.some(
      ({ seq, body }) => body?.player === you.id && seq !== answered,
    );
    const isInSight = ["sheet", "roll", "log"].includes(viewShown()) && entry.body && !isUnderCall;
    (isInSight ? announce : toast)(summary);
    show(entry);
    // Elsewhere it is at the top of the log.
    if (node.offsetParent) node.scrollIntoView({ block: "nearest" });
    else scrollTo(0, 0);
  });
  // An attack on her character is hers to see, and perhaps to counter.
  log.on("arrived", (entry) => {
    const sides = rollersIn(asRoll(entry)?.body.result ?? {});
    const isHers = sides.some(({ character }) => characters.get(character)?.player === you.id);
    if (isHers && entry.author !== you.id) show(entry);
  });
  log.on("change", () => update());
  return node;
}
