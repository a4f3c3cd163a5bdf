// The form for dice notation. roll-view.js says what a system's form provides.

import { select } from "../shared/choices.js";
import { fill, h, whenChanged } from "../shared/dom.js";
import { changed, iconButton, record, text } from "../shared/fields.js";
import { Mistake } from "../shared/mistakes.js";
import { mayActAs, mayRoll, mayRollByHand } from "../shared/rights.js";
import { EVERYONE, everyCharacter, partyAt, traitsOf } from "../sheets/sheets.js";
import { withDie, withTerm } from "./dice-terms.js";

const COMMON_DICE = [4, 6, 8, 10, 12, 20, 100];
const WHEN_BLANK = "1d20";

/** @param {string} name */
const reference = (name) => (/^[a-z]+$/i.test(name) ? `@${name}` : `@{${name}}`);

/** @param {import("../shell/table.js").Table} table */
export function notationForm(table) {
  const actor = text("Character", { placeholder: table.you.name });
  const character = select("Sheet", []);
  const target = text("Target (optional)", { type: "number" });
  const expression = text("Dice", {
    placeholder: WHEN_BLANK,
    class: "expression",
    autocapitalize: "none",
    spellcheck: "false",
    hint: "As in Foundry: 2d6+3, 4d6kh3, 3d6x, 8d10cs>=7.",
  });

  /** @param {(typed: string) => string} edit */
  const editing = (edit) => () => {
    expression.set(edit(expression.get() ?? ""));
    changed(expression.input);
  };
  /** @param {string} label @param {(typed: string) => string} edit */
  const shortcut = (label, edit) =>
    h("button.small", { type: "button", onclick: editing(edit) }, label);
  const dice = COMMON_DICE.map((sides) => shortcut(`d${sides}`, (typed) => withDie(typed, sides)));
  const values = h("div.buttons.start", { role: "group", "aria-label": "Add from the sheet" });
  const offerValues = whenChanged((/** @type {string[]} */ names) =>
    fill(
      values,
      names.map((name) =>
        shortcut(`+ ${name}`, (typed) => withTerm(typed || WHEN_BLANK, reference(name))),
      ),
    ),
  );
  const clear = iconButton(
    "close",
    "Clear the dice",
    editing(() => ""),
  );
  const node = h(
    "div.stack",
    expression.node,
    h("div.shortcuts", { role: "group", "aria-label": "Common dice" }, dice, clear),
    h("div.row", character.node, actor.node, target.node),
    values,
  );
  const fields = record({ expression, character, actor, target }, node);

  function refresh() {
    const sheets = everyCharacter(table).filter((each) => mayActAs(table, each));
    const party = table.isGm && partyAt(table).length > 1 ? [[EVERYONE, "Each player's own"]] : [];
    character.offer([["", "None"], ...sheets.map(({ id, name }) => [id, name]), ...party]);
    character.node.hidden = !sheets.length && !character.draft();
    actor.node.hidden = Boolean(character.get()) || (mayRoll(table) && !mayRollByHand(table));
    const chosen =
      character.get() === EVERYONE
        ? partyAt(table)
        : sheets.filter(({ id }) => id === character.get());
    const [names = [], ...others] = chosen.map((each) => traitsOf(each).map(([name]) => name));
    offerValues(names.filter((name) => others.every((theirs) => theirs.includes(name))));
  }

  /** Without it, what was a secret character's blind roll would be anyone's to read. */
  function check() {
    if (character.draft() && !character.get()) {
      throw new Mistake("/character", "that sheet has gone, so pick another or None");
    }
  }

  return { ...fields, refresh, check, get: () => ({ expression: WHEN_BLANK, ...fields.get() }) };
}
