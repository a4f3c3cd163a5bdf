// Making a roll. A system's form is a field (see fields.js) that also gives the `outcomes()` and
// the dice `groups()` of its request, and may want to hear of `refresh()` and `rolled()`.

import { fill, h } from "../shared/dom.js";
import { entryCard } from "../log/entry-card.js";
import { inputAt, segments, select } from "../shared/fields.js";
import { extrasForm } from "./form-extras.js";
import { notationForm } from "./form-notation.js";
import { pipCombatForm } from "./form-pip-combat.js";
import { threeRuleForm } from "./form-three-rule.js";
import { icon } from "../shared/icons.js";
import { action, announce, problem } from "../shared/notices.js";
import { oddsPanel } from "./odds.js";
import { newIdempotencyKey, TemporaryError } from "../../rollbook.js";

const SYSTEMS = [
  ["three-rule", "Three Rule", threeRuleForm],
  ["pip-combat", "Pip combat", pipCombatForm],
  ["notation", "Any dice", notationForm],
];
const VISIBILITIES = [
  ["public", "Everyone"],
  ["private", "Me and the GM"],
  ["blind", "The GM alone"],
];

export function rollView(table) {
  const { client, log, mayRoll } = table;
  const system = segments("System", SYSTEMS);
  const forms = new Map(SYSTEMS.map(([id, , make]) => [id, make(table)]));
  const form = () => forms.get(system.get());
  const visibility = select("Seen by", VISIBILITIES);
  const extras = extrasForm(table);
  const odds = oddsPanel(table, () => ({ system: system.get(), ...form().get() }));
  const trouble = h("div");
  const latest = h("div.latest");
  const button = h("button.primary.roll", icon("die"), "Roll");
  // A request that may have landed keeps its key, so that pressing Roll again cannot roll twice.
  let unanswered = {};
  let showLatest;

  function refresh() {
    for (const each of forms.values()) each.node.hidden = each !== form();
    form().refresh?.();
    extras.refresh(form());
    odds.refresh();
  }

  async function roll() {
    if (!mayRoll) return;
    const rolling = form();
    const request = {
      system: system.get(),
      ...rolling.get(),
      ...extras.get(),
      visibility: visibility.get(),
    };
    const text = JSON.stringify(request);
    const idempotencyKey =
      unanswered.text === text ? unanswered.idempotencyKey : newIdempotencyKey();
    unanswered = {};
    let entry;
    try {
      entry = await client.roll(request, { idempotencyKey });
    } catch (error) {
      if (error instanceof TemporaryError) unanswered = { text, idempotencyKey };
      return showRefusal(error);
    }
    rolling.rolled?.();
    extras.rolled();
    refresh();
    announce(entry.explanation?.summary ?? "Rolled blind: only the GM can see the result.");
    await log.wrote(entry, idempotencyKey);
    const { show } = entryCard(table);
    showLatest = () => show(log.get(entry.seq) ?? entry);
    fill(latest, showLatest());
    // On a phone the roll appears under the form, and elsewhere at the top of the log.
    if (latest.offsetParent) latest.scrollIntoView({ block: "nearest" });
    else scrollTo(0, 0);
  }

  function showRefusal(error) {
    const again = "It may have landed. Press Roll again: the same roll is never recorded twice.";
    fill(trouble, problem(error, error instanceof TemporaryError && h("p", again)));
    const inputs = (error.errors ?? [])
      .map(({ pointer }) => inputAt(form(), pointer) ?? inputAt(extras, pointer))
      .filter(Boolean);
    for (const input of inputs) {
      input.setAttribute("aria-invalid", "true");
      input.closest("details")?.setAttribute("open", "");
    }
    inputs[0]?.focus();
  }

  function oninput({ target }) {
    target.removeAttribute("aria-invalid");
    fill(trouble);
    refresh();
  }

  function prepare(request) {
    system.set(request.system);
    form().set(request);
    extras.rolled();
    if (request.visibility) visibility.set(request.visibility);
    fill(trouble);
    refresh();
    card.focus({ preventScroll: true });
    card.scrollTo(0, 0);
  }

  log.on("settings", refresh);
  log.on("change", () => {
    form().refresh?.();
    showLatest?.();
  });
  refresh();

  const card = h(
    "form.card.roll-form",
    { novalidate: true, tabindex: -1, oninput, onsubmit: action(roll, trouble) },
    system.node,
    Array.from(forms.values(), (each) => each.node),
    mayRoll && extras.node,
    odds.node,
    mayRoll
      ? h("div.roll-bar", trouble, h("div.row", visibility.node, button))
      : h("p.hint.roll-bar", "Your link lets you watch and work out odds, but not roll."),
  );
  const title = mayRoll ? "Roll" : "Odds";
  return {
    node: h("section", { "aria-label": title }, h("h2.unseen", title), card, latest),
    prepare,
  };
}
