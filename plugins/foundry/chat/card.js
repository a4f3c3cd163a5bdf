// A chat message for one of Rollbook's own rolls. It holds the entry's number and, if that is public,
// its score. Each browser draws the rest from the entry, so it shows only what its user may read.

import { asRoll } from "../../../functions/rollbook/web/console/log/reading.js";
import { h } from "../../../functions/rollbook/web/console/shared/dom.js";
import { successes, titled } from "../../../functions/rollbook/web/console/shared/wording.js";
import { dieTerms } from "../../../functions/rollbook/web/rollbook.js";
import { chatMode } from "../modes.js";

/** @import { Roll } from "../../../functions/rollbook/web/console/log/reading.js" */
/** @import { DieTerm, RollEntry } from "../../../functions/rollbook/web/rollbook.js" */

/** @param {import("../table.js").Table} table @param {RollEntry} entry */
export async function postEntry({ campaign, log }, entry) {
  const roll = asRoll(entry);
  const readers = game.users.filter((user) => user.isSelf || (user.isGM && !isForSelf(entry)));
  log.catchUp(entry.seq);
  await ChatMessage.create({
    speaker: ChatMessage.getSpeaker(),
    content: roll ? cardText(roll) : hiddenText(entry.seq),
    sound: CONFIG.sounds.dice,
    whisper: entry.sealed ? readers.map(({ id }) => id) : [],
    flags: { rollbook: { campaign, seq: entry.seq } },
  });
}

/** @param {RollEntry} entry */
const isForSelf = ({ body }) =>
  chatMode() === "self" && body?.visibility === "private" && !body.request.call;

/** @param {number} seq */
const hiddenText = (seq) => `Rollbook #${seq}: a hidden roll`;

/** It has no word that a user typed: Foundry would read that as HTML, links and inline rolls. @param {Roll} entry */
export const cardText = (entry) =>
  entry.sealed ? hiddenText(entry.seq) : `Rollbook #${entry.seq}: ${scoreOf(entry)}`;

/** `17`, `Hit, 4 damage`, or for a part `2 successes`. @param {Roll} entry */
export function scoreOf({ body: { request, result } }) {
  const pool = request.part ? result[request.part] : result;
  const count = pool && "successes" in pool ? pool.successes : undefined;
  return [
    result.outcome !== "rolled" && titled(result.outcome),
    result.total ?? result.figures?.total,
    count !== undefined && successes(count),
    result.damage && `${result.damage.total} damage`,
  ]
    .filter((each) => each || each === 0)
    .join(", ");
}

/** @param {Roll} entry */
export function card(entry) {
  const { body, explanation } = entry;
  const terms = dieTerms(/** @type {RollEntry} */ (entry));
  const isNamed = body.request.system !== "notation" && terms.length > 1;
  return h(
    "div.rollbook-card",
    body.request.label && h("p.rollbook-label", body.request.label),
    explanation && h("p", explanation.summary),
    terms.map((term) => diceRow(term, isNamed)),
    h("p.rollbook-score", scoreOf(entry)),
    body.result.consequence && h("p", body.result.consequence),
    explanation?.warnings?.map((warning) => h("p.rollbook-warning", warning)),
    explanation &&
      h(
        "details",
        h("summary", "Step by step"),
        explanation.steps.map((it) => h("p", it)),
      ),
  );
}

/** @param {DieTerm} term @param {boolean} isNamed */
function diceRow({ class: kind, faces, results, options }, isNamed) {
  const die = kind === "FateDie" ? "dF" : `d${faces}`;
  return h(
    "p.rollbook-dice",
    h("span", isNamed ? titled(options.group.replaceAll(".", " ")) : die),
    results.map(({ result, active, count = 0 }) =>
      h(active ? "b" : "s", { class: count > 0 && "rollbook-scores" }, `${result}`),
    ),
  );
}
