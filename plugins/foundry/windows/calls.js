// The window that opens when the GM calls for a roll.

import { circumstancesOf } from "../../../functions/rollbook/web/console/calls/call-wording.js";
import { rollersIn } from "../../../functions/rollbook/web/console/log/reading.js";
import { TRAIT_GAMES } from "../../../functions/rollbook/web/console/rules/games.js";
import { h } from "../../../functions/rollbook/web/console/shared/dom.js";
import { traitsOf } from "../../../functions/rollbook/web/console/sheets/sheets.js";
import { api } from "../api.js";
import { attempt } from "../notices.js";
import { currentTable, seatedTable } from "../table.js";
import { button, PlainWindow } from "./parts.js";

/** @import { Request } from "../../../functions/rollbook/web/console/log/reading.js" */
/** @import { CallEntry, Character } from "../../../functions/rollbook/web/rollbook.js" */

/** @type {CallsWindow | undefined} */
let only;

export const callsWindow = () => (only ??= new CallsWindow());

class CallsWindow extends PlainWindow {
  /** @override */
  static DEFAULT_OPTIONS = { window: { title: "The GM calls for a roll" } };

  /** @type {Map<string, HTMLElement>} By the call's hash. Kept, so that a chosen trait stays chosen. */
  #rows = new Map();

  /** A window that the player has closed opens again only for a new call. */
  showIfNew() {
    const calls = currentTable()?.calls.open ?? [];
    const force = calls.some(({ hash }) => !this.#rows.has(hash));
    attempt(() => (calls.length ? this.render({ force }) : this.close()));
  }

  /** @override */
  async _renderHTML() {
    const calls = currentTable()?.calls.open ?? [];
    const fresh = calls.filter(({ hash }) => !this.#rows.has(hash));
    const own = fresh.length ? await ownCharacters() : [];
    for (const call of fresh) this.#rows.set(call.hash, row(call, own));
    return h(
      "div",
      calls.map(({ hash }) => this.#rows.get(hash)),
    );
  }
}

async function ownCharacters() {
  const { client, seat } = seatedTable();
  const own = [];
  for await (const each of client.characters()) if (each.player === seat.id) own.push(each);
  return own;
}

/** @param {CallEntry} call @param {Character[]} own */
function row({ seq, body, explanation }, own) {
  const request = /** @type {Request} */ (body?.request);
  const options = traitOptions(request, own);
  const trait = h("select", { "aria-label": "Trait" }, options);
  return h(
    "section",
    h("p", h("strong", `#${seq} `), explanation?.summary),
    h(
      "p",
      circumstancesOf({ ...request, label: undefined })
        .filter(Boolean)
        .join(" · "),
    ),
    options.length > 0 && trait,
    button("Roll", () => api.answer(seq, { trait: trait.value || undefined })),
  );
}

/** None, unless the call leaves the trait to the player. @param {Request} request @param {Character[]} own */
function traitOptions(request, own) {
  const place = [request, ...rollersIn(request)].find((it) =>
    own.some(({ id }) => id === it.character),
  );
  const character = own.find(({ id }) => id === place?.character);
  const isFixed = ["trait", "pips", "gimmick"].some((field) => place && field in place);
  if (!TRAIT_GAMES.includes(request.system) || isFixed) return [];
  // Naming the usual defence would be recorded as overriding the sheet.
  const usual = place === request.defender ? character?.defends_with : null;
  return traitsOf(character).map(([name, rating]) =>
    h(
      "option",
      { value: name === usual ? "" : name, selected: name === usual },
      `${name} ${rating}`,
    ),
  );
}
