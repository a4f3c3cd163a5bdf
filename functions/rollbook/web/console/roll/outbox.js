// Sends a roll, an answer or a call so that it is recorded once, whatever happens to its answer.
// Until it is settled it is kept in the browser with its idempotency key, and looked for in the log.

import { newIdempotencyKey, TemporaryError } from "../../rollbook.js";
import { asRoll } from "../log/reading.js";
import { seatKey, stored } from "../shared/storage.js";

/** @import { Answer, AnyRequest, Call, Entry } from "../../rollbook.js" */

/**
 * @typedef {{roll: import("../log/reading.js").Request}
 *   | {answers: number, choices: Answer, isBlind: boolean}
 *   | {calls: import("../calls/calling.js").Call[]}} Order
 */

/**
 * @typedef {object} Pending
 * @property {Order} order
 * @property {string} what In words.
 * @property {string} key Its idempotency key, and so a roll's nonce.
 * @property {number} after The newest entry when it was first sent.
 */

/**
 * `wasLost` is true if the user is only now told of something that she sent earlier.
 * @typedef {{order: Order, what: string, entries: Entry[], wasLost: boolean}} Landing
 */

export class Outbox {
  /** @type {Pending | null} */
  #pending = null;
  /** @type {((entries: Entry[]) => void) | null} Ends the wait for an answer, while there is one. */
  #onSighting = null;
  /** @type {((landing: Landing) => unknown)[]} */
  #listeners = [];
  #visit;
  #log;
  #store;

  /** @param {import("../shell/table.js").Visit} visit @param {import("../log/log.js").Log} log */
  constructor(visit, log) {
    this.#visit = visit;
    this.#log = log;
    // Not the tab's own storage: a phone may close the tab, and the link opens another.
    this.#store = stored("localStorage", `${seatKey(visit.campaign)} pending`);
    log.on("poll", (trouble) => trouble || this.#settle());
  }

  /** What got no answer, and has not been seen in the log. */
  get unanswered() {
    return this.#onSighting ? null : this.#pending;
  }

  /** @param {(landing: Landing) => unknown} listener */
  onLanding(listener) {
    this.#listeners.push(listener);
  }

  /** Takes up what an earlier visit left unsettled. */
  async resume() {
    this.#pending = this.#store.read();
    if (!this.#pending) return;
    // If this fails, the user can still settle it by sending it again.
    await this.#log.readBackTo(this.#pending.after + 1).catch(() => {});
    await this.#settle();
    this.#log.changed();
  }

  /** Throws a refusal. If no answer comes, it stays as `unanswered`. @param {Order} order @param {string} what */
  async send(order, what) {
    if (this.#onSighting) throw new Error("Your last roll is still on its way. Wait a moment.");
    /** @type {Pending | null} */
    const earlier = this.#pending ?? this.#store.read();
    const isAgain =
      earlier &&
      JSON.stringify(earlier.order) === JSON.stringify(order) &&
      // Another tab's may be in the log, and so long since on this screen.
      (earlier === this.#pending || !this.#inLog(earlier));
    const after = this.#log.newestFirst()[0].seq;
    await this.#deliver(
      isAgain ? earlier : { order, what, key: newIdempotencyKey(), after },
      Boolean(isAgain),
    );
  }

  async sendAgain() {
    if (this.unanswered) await this.#deliver(this.unanswered, true);
  }

  forget() {
    if (this.#store.read()?.key === this.#pending?.key) this.#store.write(null);
    this.#pending = null;
    this.#log.changed();
  }

  /** @param {Pending} pending @param {boolean} wasLost */
  async #deliver(pending, wasLost) {
    this.#store.write((this.#pending = pending));
    const stop = new AbortController();
    /** @type {Promise<Entry[]>} */
    const sighting = new Promise((resolve) => (this.#onSighting = resolve));
    let entries;
    try {
      entries = await Promise.race([this.#request(pending, stop.signal), sighting]);
    } catch (error) {
      if (!isRefusal(error)) return;
      this.forget();
      throw error;
    } finally {
      stop.abort();
      this.#onSighting = null;
      if (!entries) this.#log.changed();
    }
    await this.#land(pending, entries, wasLost);
  }

  /** @param {Pending} pending @param {AbortSignal} signal @returns {Promise<Entry[]>} */
  async #request({ order, key }, signal) {
    const { client } = this.#visit;
    const options = { idempotencyKey: key, signal };
    if ("calls" in order) return client.call(/** @type {Call[]} */ (order.calls), options);
    if ("roll" in order)
      return [await client.roll(/** @type {AnyRequest} */ (order.roll), options)];
    return [await client.answer(order.answers, { ...order.choices, ...options })];
  }

  /** @param {Pending} pending @param {Entry[]} entries @param {boolean} wasLost */
  async #land({ order, what, key }, entries, wasLost) {
    this.forget();
    const last = entries[entries.length - 1];
    await this.#log.wrote(last, last.kind === "roll" ? key : undefined);
    for (const listener of this.#listeners) listener({ order, what, entries, wasLost });
  }

  async #settle() {
    const pending = this.#pending;
    if (!pending) return;
    const entry = this.#inLog(pending);
    if (this.#onSighting) return entry && this.#onSighting([entry]);
    if (entry) return this.#land(pending, [entry], true);
    // Another tab has settled it.
    if (this.#store.read()?.key !== pending.key) return this.forget();
    // Sending it again finds out, and cannot record it twice. A refusal settles it too.
    if (this.#mayBeInLog(pending)) await this.#deliver(pending, true).catch(() => {});
  }

  /** @param {Pending} pending */
  #ownEntriesSince({ after }) {
    const { you } = this.#visit.campaign;
    return this.#log.newestFirst().filter(({ seq, author }) => seq > after && author === you.id);
  }

  /** The roll that has its nonce. A secret side's part has it too. @param {Pending} pending */
  #inLog(pending) {
    return this.#ownEntriesSince(pending).find((entry) => {
      const body = asRoll(entry)?.body;
      return body?.draw.nonce === pending.key && !body.request.exchange;
    });
  }

  /** A call has no nonce, and a player cannot read that of her blind roll. @param {Pending} pending */
  #mayBeInLog(pending) {
    const { order } = pending;
    const own = this.#ownEntriesSince(pending);
    if ("calls" in order) return own.some(({ kind }) => kind === "roll_called");
    const isBlind = "roll" in order ? order.roll.visibility === "blind" : order.isBlind;
    return isBlind && own.some(({ kind, body }) => kind === "roll" && !body);
  }
}

/** Only then is it certain that nothing was recorded. @param {any} error */
const isRefusal = (error) =>
  !(error instanceof TemporaryError) && error.status >= 400 && error.status < 500;
