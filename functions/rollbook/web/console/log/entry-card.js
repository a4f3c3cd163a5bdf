// One entry of the log: a card for a roll, and a line for anything else.

import { fill, h } from "../shared/dom.js";
import { nextSteps, recordActions } from "./entry-actions.js";
import { icon } from "../shared/icons.js";
import { proofBadge, proofList } from "../shared/proof.js";
import { tray } from "./trays.js";
import { titled, when } from "../shared/wording.js";

const FRESH_MS = 5000;
const PURPOSES = { attacker: "attack", defender: "defend", helper: "help" };

/** `show(entry)` may be called again and again: what the user has opened or focused stays so. */
export function entryCard(table, onFailure) {
  const [face, badge, steps, checks, buttons] = ["div.face", "span", "div", "div", "div"].map(
    (each) => h(each),
  );
  const more = h("div.more", steps, checks, buttons);
  const node = h(
    "article.entry",
    { tabindex: -1 },
    face,
    h("details", h("summary", badge, h("span.opener", "Details")), more),
  );
  let shown, reported, checking;

  function draw(entry) {
    const hadFocus = node.contains(document.activeElement);
    const isRoll = entry.kind === "roll" && entry.body !== null;
    node.dataset.seq = entry.seq;
    node.setAttribute("aria-label", `Entry ${entry.seq}`);
    node.classList.toggle("card", isRoll);
    node.classList.toggle("voided", Boolean(entry.voided_by));
    node.classList.toggle("fresh", !shown && Math.abs(Date.now() - new Date(entry.at)) < FRESH_MS);
    fill(face, isRoll ? rollFace(table, entry) : line(entry), nextSteps(table, entry));
    fill(steps, howItWasRolled(entry));
    fill(buttons, recordActions(table, entry));
    if (hadFocus && !node.contains(document.activeElement)) node.focus();
  }

  // Again each time, since a later entry may have revealed the seed.
  async function check(entry) {
    const mine = (checking = table.log.check(entry));
    const report = await mine;
    if (checking !== mine || JSON.stringify(report) === reported) return;
    reported = JSON.stringify(report);
    node.dataset.proof = report.status;
    fill(badge, proofBadge(report));
    fill(checks, proofList(report, table.log));
    if (report.status === "failed") onFailure?.(entry.seq);
  }

  function show(entry) {
    if (JSON.stringify(entry) !== shown) {
      try {
        draw(entry);
      } catch {
        // One misshapen entry must not take the log with it, least of all a forged one.
        fill(face, h("p.line", `#${entry.seq} cannot be shown.`));
      }
      shown = JSON.stringify(entry);
    }
    check(entry);
    return node;
  }

  fill(badge, "Checking…");
  return { node, show };
}

const stamp = ({ seq, at }) => [`#${seq} · `, h("time", { datetime: at }, when(at))];

function line(entry) {
  const sealed = `A sealed ${entry.kind === "roll" ? "roll" : "entry"}, which you may not read.`;
  const text = entry.body ? (entry.explanation?.summary ?? titled(entry.kind)) : sealed;
  const lock = entry.sealed && !entry.unsealed_by && icon("lock");
  return h("p.line", lock, h("span", h("bdi", text), " ", h("span.stamp", stamp(entry))));
}

function headline({ body: { request, result, by }, explanation }) {
  if (request.part) {
    const purpose = result.counter_to ? "counterattack" : PURPOSES[request.part];
    return [h("bdi", result[request.part].name), h("span.verb", ` rolls to ${purpose}`)];
  }
  if (!result.damage) return h("bdi", request.actor ?? explanation?.actor ?? by.name);
  const verb = result.counter_to ? " counterattacks " : " attacks ";
  return [h("bdi", result.attacker.name), h("span.verb", verb), h("bdi", result.defender.name)];
}

function rollFace(table, entry) {
  const { request, result, by } = entry.body;
  const reason = table.log.get(entry.voided_by)?.body?.reason;
  const outcome = { "data-outcome": result.outcome };
  return [
    h(
      "div.entry-top",
      h(
        "div",
        h("h3", headline(entry), request.label && h("span.verb", " · ", h("bdi", request.label))),
        h("p.stamp", stamp(entry), " · by ", h("bdi", by.name), by.via && ` via ${by.via}`),
      ),
      result.outcome !== "rolled" && h("p.outcome", outcome, titled(result.outcome)),
    ),
    tray(entry),
    result.consequence && h("p.consequence", result.consequence),
    entry.voided_by && h("p.notice.bad", `Voided in #${entry.voided_by}`, reason && `: ${reason}`),
    chips(entry),
  ];
}

function chips({ body, sealed, unsealed_by, countered_by, cited_by }) {
  const physical = body.dice.filter((group) => group.source === "physical").length;
  const notes = [
    sealed &&
      (unsealed_by ? `Unsealed in #${unsealed_by}` : [icon("lock"), titled(body.visibility)]),
    physical && (physical < body.dice.length ? "Some physical dice" : "Physical dice"),
    body.result.counter_to && `Answers #${body.result.counter_to}`,
    countered_by && `Countered in #${countered_by}`,
    cited_by && `Used in #${cited_by}`,
    ...(body.request.tags ?? []).map((tag) => [h("span.unseen", "Tag: "), tag]),
  ].filter(Boolean);
  return (
    notes.length > 0 &&
    h(
      "ul.chips",
      notes.map((note) => h("li", note)),
    )
  );
}

function howItWasRolled({ kind, body, explanation }) {
  if (kind !== "roll" || !body) return null;
  const stakes = Object.entries(body.request.stakes ?? {});
  return [
    h("h3", "How it was rolled"),
    h(
      "ol.steps",
      (explanation?.steps ?? []).map((step) => h("li", step)),
    ),
    stakes.length > 0 && [
      h("h3", "What was at stake"),
      h(
        "ul.steps",
        stakes.map(([outcome, text]) => h("li", `${titled(outcome)}: ${text}`)),
      ),
    ],
  ];
}
