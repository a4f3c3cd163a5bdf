// The badge on each chat message that has dice. It stands above the message's header, where no
// text of the author's can go.

import { fill, h, whenChanged } from "../../../functions/rollbook/web/console/shared/dom.js";
import { isolated } from "../../../functions/rollbook/web/console/shared/wording.js";
import { api } from "../api.js";
import { cardOf, citationsOf, rollsOf } from "../checks/citations.js";
import { found, LABELS } from "../checks/findings.js";
import { checkMessage, imitates, IMITATIONS } from "../checks/messages.js";
import { DICE_ALONE } from "../dice/sources.js";
import { linkedCampaign } from "../seat.js";
import { currentTable } from "../table.js";
import { button } from "../windows/parts.js";
import { card, scoreOf } from "./card.js";

/** @import { Roll } from "../../../functions/rollbook/web/console/log/reading.js" */
/** @import { Verdict } from "../checks/messages.js" */

const MOST_NUMBERS = 3;
/** Foundry draws a batch of messages before it adds any to the page. */
const TIME_TO_APPEAR_MS = 60_000;

/** @type {Set<{html: HTMLElement, at: number, seqs: number[], refresh: () => unknown}>} */
const shown = new Set();

/** @param {ChatMessage.Implementation} message @param {HTMLElement} html */
export function addBadge(message, html) {
  const isForged = imitates(message);
  if (isForged) html.querySelectorAll(IMITATIONS).forEach((forged) => forged.remove());
  const seqs = citationsOf(message).map(({ seq }) => seq);
  if (!isForged && !seqs.length && !(linkedCampaign() && rollsOf(message).length)) return;

  // How many entries a hidden roll took could tell that its dice exploded.
  const title = titleFor(message.isContentVisible ? seqs : seqs.slice(0, 1));
  const badge = h("details.rollbook-badge");
  html.prepend(badge);

  const draw = whenChanged((/** @type {Verdict} */ verdict) => {
    drawBadge(badge, title, verdict);
    const entry = verdict.entries.find(({ seq }) => seq === cardOf(message)?.seq);
    if (entry) html.querySelector(".message-content")?.replaceChildren(card(entry));
  });
  draw({ findings: [found("unchecked", "This browser is checking it.")], entries: [] });

  let latest = 0;
  async function refresh() {
    const turn = ++latest;
    const verdict = await checkMessage(currentTable(), message);
    if (turn === latest) draw(verdict);
  }
  shown.add({ html, at: Date.now(), seqs, refresh });
  for (const seq of seqs) currentTable()?.log.catchUp(seq);
  refresh();
}

/** @param {(seq: number) => boolean} hasChanged */
export function refreshBadges(hasChanged) {
  for (const badge of shown) {
    const isGone = !badge.html.isConnected && Date.now() - badge.at > TIME_TO_APPEAR_MS;
    if (isGone) shown.delete(badge);
    else if (badge.seqs.some(hasChanged)) badge.refresh();
  }
}

/** @param {number[]} seqs */
function titleFor(seqs) {
  const numbers = seqs.slice(0, MOST_NUMBERS).map((seq) => ` #${seq}`);
  return `Rollbook${numbers.join("")}${seqs.length > MOST_NUMBERS ? "…" : ""}`;
}

/** @param {HTMLElement} badge @param {string} title @param {Verdict} verdict */
function drawBadge(badge, title, { findings, entries }) {
  const state = findings[0]?.state ?? "unrecorded";
  const mayReveal = ["player", "gm"].includes(currentTable()?.seat.role ?? "");
  // Where the message may mislead, what was recorded is in plain sight.
  const isInDoubt = state === "differs" || state === "partial";
  const records = entries.map((entry) => h("span.rollbook-record", recordOf(entry)));
  badge.dataset.state = state;
  fill(
    badge,
    h("summary", h("span", title), h("strong", LABELS[state]), isInDoubt && records),
    !isInDoubt && records,
    [...new Set(findings.map(({ text }) => text))].map((text) => h("p", text)),
    mayReveal && findings.some((it) => it.awaitsReveal) && button("Reveal the seed", api.reveal),
  );
}

/** `Ana: 2d20kh + 5 (4 17) = 22`. @param {Roll} entry */
function recordOf(entry) {
  const { by, request, dice } = entry.body;
  const faces = dice.map((group) => group.faces.join(" ")).join(", ");
  const rolled = `${isolated(by.name)}: ${request.expression ?? request.system} (${faces})`;
  return request.label?.startsWith(DICE_ALONE) ? rolled : `${rolled} = ${scoreOf(entry)}`;
}
