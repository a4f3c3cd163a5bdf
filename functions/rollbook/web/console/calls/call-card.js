// A call, for the player who is asked: what it is, its odds, and one button.

import { leaderOf } from "../log/reading.js";
import { chips } from "../log/small-print.js";
import { facesField } from "../roll/faces.js";
import { oddsPanel } from "../roll/odds.js";
import { oneOf } from "../shared/choices.js";
import { h } from "../shared/dom.js";
import { iconButton, record } from "../shared/fields.js";
import { icon } from "../shared/icons.js";
import { action } from "../shared/presses.js";
import { attackTrait, traitOptions } from "../sheets/sheets.js";
import { circumstancesOf, requestInWords } from "./call-wording.js";

/** @import { Request } from "../log/reading.js" */
/** @import { Table } from "../shell/table.js" */

/**
 * Her character whose trait the call leaves to her, and where that trait goes.
 * @param {Table} table
 * @param {Request} request
 */
function openChoice({ characters, you }, request) {
  if (request.system === "notation") return null;
  const hers = [leaderOf(request), request.defender].find(
    (side) => characters.get(side?.character)?.player === you.id,
  );
  const character = characters.get(hers?.character);
  if (!hers || !character || hers.trait) return null;
  const role = /** @type {const} */ (["attacker", "defender", "helper"]).find(
    (each) => request[each] === hers,
  );
  const withTrait = (/** @type {string=} */ trait) =>
    role ? { ...request, [role]: { ...hers, trait } } : { ...request, trait };
  return { character, role, withTrait };
}

/** @param {Table} table @param {number} seq @param {NonNullable<import("../../rollbook.js").CallEntry["body"]>} call */
export function callCard(table, seq, { request, by }) {
  const title = h("h3");
  const trait = oneOf("Trait");
  const faces = facesField(table);
  const physical = h("details.extras", h("summary", "Physical dice"), faces.node);
  const fields = record({ trait, faces });
  const asRolled = () => openChoice(table, request)?.withTrait(trait.get()) ?? request;
  const odds = oddsPanel(table, asRolled, fields);

  function refresh() {
    const choice = openChoice(table, request);
    trait.node.hidden = !choice;
    if (choice) {
      const { character, role } = choice;
      const usual =
        role === "defender" ? character.defends_with : role && attackTrait(table, character);
      trait.heading.textContent = `${character.name} ${role === "defender" ? "defends with" : "rolls"}`;
      trait.offer(traitOptions(character));
      if (!trait.draft() || !trait.get()) trait.set(usual ?? undefined);
    }
    title.textContent = requestInWords(table, asRolled());
    faces.refresh(asRolled());
    physical.hidden = faces.node.hidden;
    odds.refresh();
  }

  async function answer() {
    const choices = fields.get();
    const choice = openChoice(table, request);
    // Naming her usual defence would be recorded as overriding the sheet.
    if (choice?.role === "defender" && choices.trait === choice.character.defends_with)
      delete choices.trait;
    const order = { answers: seq, choices, isBlind: request.visibility === "blind" };
    // Refused or not, the call may have gone meanwhile.
    await table.outbox.send(order, `${title.textContent}`).finally(() => table.calls.catchUp());
  }

  // On a small phone it fills the screen, and she may want to read the log first.
  const fold = iconButton(
    "chevron",
    "Show the call",
    () => fold.setAttribute("aria-expanded", `${!node.classList.toggle("folded")}`),
    { "aria-expanded": "true" },
  );
  const trouble = h("div");
  const node = h(
    "form.card.call",
    {
      "aria-label": `Call ${seq}`,
      novalidate: true,
      oninput: refresh,
      onsubmit: action(answer, trouble, fields),
    },
    h(
      "div.entry-top",
      h("div", h("p.called", icon("bell"), h("bdi", by.name), " calls for a roll"), title),
      fold,
    ),
    chips(circumstancesOf(request)),
    trait.node,
    odds.node,
    physical,
    h("div.answer", trouble, h("button.primary.roll", icon("die"), "Answer the call")),
  );
  return { node, refresh };
}
