// An entry that takes a line of the log, with what it changed.

import { circumstancesOf, requestInWords } from "../calls/call-wording.js";
import { settingsChanges } from "../rules/settings.js";
import { h } from "../shared/dom.js";
import { icon } from "../shared/icons.js";
import { action } from "../shared/presses.js";
import { isolated, titled } from "../shared/wording.js";
import { sheetChanges } from "../sheets/sheets.js";
import { asRoll, rollersIn } from "./reading.js";
import { chips, stamp, withdrawal } from "./small-print.js";

/** @import { Entry } from "../../rollbook.js" */
/** @import { Table } from "../shell/table.js" */

/** @typedef {NonNullable<import("../../rollbook.js").CharacterEntry["body"]>} CharacterSet */

/**
 * @typedef {object} Line
 * @property {Entry} entry
 * @property {string} text
 * @property {unknown[]} [notes]
 * @property {boolean} [needsEarlier] What it changed is further back than the log has been read.
 */

/** @type {Record<string, string>} */
const PICTURES = {
  character_set: "sheet",
  character_retired: "sheet",
  roll_called: "bell",
  call_cancelled: "bell",
  settings_changed: "rules",
};
/** @type {Record<string, string>} */
const SEALED = {
  roll: "A sealed roll",
  roll_called: "A sealed call",
  secret_sheet_set: "A secret sheet",
};

/** @param {Table} table @param {Entry} entry @returns {Line} */
export function lineFacts(table, entry) {
  const { log, systems } = table;
  const withdrawn = withdrawal(log, entry);
  if (entry.kind === "roll") {
    return { entry, text: secretDice(table, entry) ?? sealed(entry), notes: [withdrawn] };
  }
  if (entry.kind === "seed_revealed") return { entry, text: seedInWords(entry) };
  if (!entry.body) return { entry, text: sealed(entry) };
  const text = entry.explanation?.summary ?? titled(entry.kind);

  switch (entry.kind) {
    case "settings_changed": {
      const earlier = log.newestFirst().filter(({ seq }) => seq < entry.seq);
      const before = earlier.find(
        (it) => it.kind === "settings_changed" || it.kind === "campaign_opened",
      );
      if (!before?.body) return { entry, text, needsEarlier: true };
      return { entry, text, notes: settingsChanges(systems, before.body, entry.body) };
    }
    case "character_set":
      return { entry, text, notes: whatChanged(table, entry.body) };
    case "roll_called": {
      const { by, name, request } = entry.body;
      const text = `${isolated(by.name)} calls on ${isolated(name)}: ${requestInWords(table, request)}.`;
      const state = entry.answered_by ? `Answered in #${entry.answered_by}` : "Waiting";
      return { entry, text, notes: [withdrawn ?? state, ...circumstancesOf(request)] };
    }
    default:
      return { entry, text };
  }
}

/** @param {Table} table @param {Line} line */
export function lineFace({ log }, { entry, text, notes = [], needsEarlier }) {
  const picture = entry.sealed && !entry.unsealed_by ? "lock" : PICTURES[entry.kind];
  return [
    h(
      "p.line",
      picture && icon(picture),
      h("span", h("span", { dir: "ltr" }, text), " ", h("span.stamp", stamp(entry))),
    ),
    chips(notes),
    needsEarlier &&
      h("button.small", { onclick: action(() => log.readEarlier(Infinity)) }, "Show what changed"),
  ];
}

/** @param {Entry} entry */
const sealed = ({ kind }) => `${SEALED[kind] ?? "A sealed entry"}, which you may not read.`;

/**
 * The service signs a reveal that a player asked for as `admin`, which would read as a person.
 * @param {import("../../rollbook.js").SeedEntry} entry
 */
function seedInWords({ sealed, author, body, unsealed_by }) {
  const by = body && author !== "admin" ? ` by ${isolated(body.by.name)}` : "";
  if (!sealed) return `The seed of the public rolls before this is revealed${by}.`;
  return `The seed of the hidden rolls is revealed${unsealed_by ? "" : " to the GM and auditors"}.`;
}

/**
 * For a secret side's part of an exchange, and otherwise `null`. The exchange says whose dice these
 * are, to those who cannot read them too.
 * @param {Table} table
 * @param {Entry} entry
 */
export function secretDice({ log }, entry) {
  const part = asRoll(entry);
  if (part) {
    const { exchange } = part.body.request;
    return exchange ? `${entry.explanation?.actor}'s secret dice for #${exchange}.` : null;
  }
  for (const exchange of [1, 2].flatMap((on) => asRoll(log.want(entry.seq + on)) ?? [])) {
    const side = rollersIn(exchange.body.result).find(({ rolled }) => rolled === entry.seq);
    if (side && exchange.body.request.secret_sides) {
      return `${side.name}'s secret dice for #${exchange.seq}.`;
    }
  }
  return null;
}

/** @param {Table} table @param {CharacterSet} body */
function whatChanged(table, body) {
  const { log } = table;
  const sheetIn = (/** @type {number=} */ seq) => {
    const entry = log.want(seq);
    return entry?.kind === "character_set" || entry?.kind === "secret_sheet_set"
      ? entry.body
      : null;
  };
  const now = body.secret ? sheetIn(body.sheet) : body;
  if (!now) return [handover(table, body)];
  const isSecret = body.secret && !log.get(body.sheet)?.unsealed_by;
  return [
    isSecret && "Secret from players",
    handover(table, body),
    ...sheetChanges(sheetIn(body.previous), now),
  ];
}

/** @param {Table} table @param {CharacterSet} body */
function handover({ log, keys, you }, { player, previous }) {
  const before = log.want(previous);
  if (!before) return null;
  const was = before.kind === "character_set" ? before.body?.player : undefined;
  if (was === player) return null;
  if (!player) return "Handed to the GM";
  const key = player === you.id ? you : keys.get(player);
  return `Handed to ${key ? isolated(key.name) : "another player"}`;
}
