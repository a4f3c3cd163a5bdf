// Gives Foundry its dice. Foundry asks for one die at a time, so the first die of a roll fetches
// them all, and the rest are handed out from that entry.

import {
  compareAnswer,
  InvalidRequestError,
  RollbookError,
  TemporaryError,
} from "../../../functions/rollbook/web/rollbook.js";
import { chatVisibility, typedVisibility } from "../modes.js";
import { newNonce } from "../nonces.js";
import { notify } from "../notices.js";
import { linkedCampaign } from "../seat.js";
import { currentTable } from "../table.js";
import { awaitPosting } from "./posting.js";
import {
  DICE_ALONE,
  dieOf,
  facesFor,
  formulaOf,
  noteSource,
  sourceOf,
  suits,
  unlabelled,
} from "./sources.js";

/** @import { NotationRequest, Visibility } from "../../../functions/rollbook/web/rollbook.js" */
/** @import { Table } from "../table.js" */
/** @import { DiceTerm, Obstacle } from "./sources.js" */

export const METHOD = "rollbook";

/** It gives up within about five seconds. With a memory, each roll would take a second request. */
const IN_A_HURRY = { timeout: 2500, retryFor: 2800, memory: undefined };
const LONGEST_LABEL = 200;
/** The modifiers that mean the same to Rollbook as to Foundry. */
const SHARED_MODIFIER = /^(rr?|xo?|[kd][hl]?|min|max|c[sf]|df)[\d<>=]*$/i;

/** @type {WeakMap<Roll | DiceTerm, Drawing>} By term too, since one may not be told its roll. */
const drawings = new WeakMap();

/**
 * The fulfillment method's handler. If it gives nothing, Foundry rolls the die itself.
 * @param {DiceTerm} term
 * @param {{allowInteractive?: unknown}} [options]
 */
export async function nextFace(term, { allowInteractive } = {}) {
  const table = currentTable();
  if (!table) return linkedCampaign() ? noteSource(term, { obstacle: "unjoined" }) : undefined;
  const roll = term["_root"]; // Protected, but a blind roll's term has no other way to its roll.
  const drawing =
    drawings.get(term) ??
    drawings.get(roll ?? term) ??
    new Drawing(table, roll, allowInteractive !== false);
  drawings.set(roll ?? term, drawing);
  return drawing.nextFace(term);
}

/** The dice of one roll. */
class Drawing {
  #table;
  #roll;
  #formula;
  #visibility;
  /** @type {Map<DiceTerm, number[]>} The faces that Foundry has yet to ask for. */
  #faces = new Map();
  /** @type {Obstacle | undefined} Once there is one, Foundry rolls all that is still to draw. */
  #obstacle;
  /** @type {Promise<number | undefined>} */
  #lastFace = Promise.resolve(undefined);

  /** @param {Table} table @param {Roll | undefined} roll @param {boolean} isInteractive */
  constructor(table, roll, isInteractive) {
    this.#table = table;
    this.#roll = roll;
    // Not from its terms, whose modifiers Foundry takes away while it applies them.
    this.#formula = roll && unlabelled(roll.toJSON().formula);
    this.#visibility = visibilityFor(table, isInteractive);
    // Rollbook would not show this browser the dice that Foundry needs.
    if (this.#visibility === "blind") this.#obstacle = "blind";
    else if (!table.isReachable) this.#obstacle = "unreachable";
  }

  /** In turn, because Foundry asks for all the arguments of `max(…)` at once. @param {DiceTerm} term */
  nextFace(term) {
    return (this.#lastFace = this.#lastFace.then(() => this.#take(term)));
  }

  /** @param {DiceTerm} term */
  async #take(term) {
    if (!this.#faces.get(term)?.length && !this.#obstacle) {
      await this.#draw(term).catch((error) => this.#giveUp(error));
    }
    const face = this.#faces.get(term)?.shift();
    if (face === undefined) noteSource(term, { obstacle: this.#obstacle ?? "refused" });
    return face;
  }

  /** @param {DiceTerm} term */
  async #draw(term) {
    const roll = this.#roll;
    const waiting = roll?.dice.filter((each) => isWaiting(each) && !this.#faces.has(each)) ?? [];
    const isWhole = waiting.includes(term) && waiting.length === roll?.dice.length;
    if (isWhole && waiting.every(isPlain) && hasFoundrysTotal(roll)) {
      try {
        return await this.#record(waiting, formulaOf(roll));
      } catch (error) {
        if (!(error instanceof InvalidRequestError)) throw error; // A refusal draws no dice.
      }
    }
    // Rollbook cannot work this formula out, so it gives the dice alone.
    const terms = [...new Set([term, ...waiting])];
    const dice = terms.map((each) => `${stillToRoll(each)}${dieOf(each)}`);
    const label = (DICE_ALONE + (this.#formula ?? term.expression)).slice(0, LONGEST_LABEL);
    return this.#record(terms, dice.join(" + "), label);
  }

  /** @param {DiceTerm[]} terms In the order of the expression. @param {string} expression @param {string} [label] */
  async #record(terms, expression, label) {
    const { campaign, log } = this.#table;
    const client = this.#table.client.with(IN_A_HURRY);
    const metadata = this.#formula ? { formula: this.#formula } : undefined;
    /** @type {NotationRequest} */
    const request = {
      system: "notation",
      expression,
      label,
      metadata,
      visibility: this.#visibility,
    };
    const entry = await client.roll(request, { idempotencyKey: newNonce() });

    const sent = client.sentFor(entry);
    const checks = sent ? Object.values(compareAnswer(entry, sent)) : [];
    const fault = checks.find(({ status }) => status === "failed");
    if (fault) throw new RollbookError(`Entry ${entry.seq} is the wrong answer. ${fault.detail}`);

    for (const group of entry.body?.dice ?? []) {
      const term = terms[Number(group.group)];
      if (!term || !suits(group, term)) continue;
      this.#faces.set(term, facesFor(group, term));
      drawings.set(term, this);
      const draws = [...sourceOf(term).draws, { seq: entry.seq, group: group.group }];
      noteSource(term, { campaign, draws });
    }
    awaitPosting(entry);
    log.catchUp(entry.seq);
  }

  /** @param {unknown} error */
  #giveUp(error) {
    if (!(error instanceof RollbookError)) throw error;
    const isOutage = error instanceof TemporaryError;
    this.#obstacle = isOutage ? "unreachable" : "refused";
    if (isOutage) {
      this.#table.isReachable = false;
      this.#table.log.catchUp();
    }
    notify("warn", `This roll is not recorded in Rollbook. ${error.message}`);
  }
}

/**
 * The roll's mode is certain only for a chat command. A sheet may choose one after the dice fall.
 * @param {Table} table
 * @param {boolean} isInteractive Foundry says that it is not for a blind roll.
 * @returns {Visibility}
 */
function visibilityFor({ seat }, isInteractive) {
  const typed = typedVisibility();
  const likely = isInteractive ? (typed ?? chatVisibility()) : "blind";
  if (seat.role === "gm" || game.user.isGM) {
    const mayBeHidden = !typed && game.settings.get("rollbook", "sealUntilPosted");
    return likely === "public" && !mayBeHidden ? "public" : "private";
  }
  const asPrivate = likely === "blind" && game.settings.get("rollbook", "recordBlindAsPrivate");
  return asPrivate ? "private" : likely;
}

/** Whether Foundry is sure to ask this module for all of its dice. @param {DiceTerm} term */
function isWaiting(term) {
  /** @type {Record<string, string | undefined>} */
  const chosen = game.settings.get("core", "diceConfiguration");
  const method = chosen[term.denomination] || chosen.default || METHOD;
  return method === METHOD && Boolean(term.number && term.faces) && !term.results.length;
}

/** Whether Rollbook would read it as Foundry does. @param {DiceTerm} term */
const isPlain = (term) =>
  term.expression.toLowerCase().startsWith(`${term.number}${dieOf(term)}`.toLowerCase()) &&
  term.modifiers.every((it) => SHARED_MODIFIER.test(it));

/** A game system's own class may round the total, or never let it fall below 1. @param {object} roll @returns {boolean} */
const hasFoundrysTotal = (roll) =>
  !(roll instanceof Roll) ||
  (!["total", "_evaluateASTAsync"].some((name) => Object.hasOwn(roll, name)) &&
    hasFoundrysTotal(Object.getPrototypeOf(roll)));

/** Once it has its number, Foundry is asking for an explosion or a reroll. @param {DiceTerm} term */
const stillToRoll = (term) => Math.max(Math.abs(term.number ?? 1) - term.results.length, 1);
