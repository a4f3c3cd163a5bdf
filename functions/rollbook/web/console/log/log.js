// The entries that this browser holds, kept up to date, and the verifier that has seen them.

import { TemporaryError, Verifier } from "../../rollbook.js";
import { asRoll, pointsAt } from "./reading.js";

/** @import { Entry, Settings } from "../../rollbook.js" */

const STRETCH = 200;
const POLL_MS = 1500;

/**
 * @typedef {object} Events
 * @property {void} change Anything at the table may be different.
 * @property {Entry} arrived
 * @property {Entry} wrote
 * @property {void} settings
 * @property {TemporaryError | null} poll
 */

export class Log {
  #visit;
  #events = new EventTarget();
  /** @type {Map<number, Entry>} */
  #entries = new Map();
  /** @type {Entry[] | null} */
  #sorted = null;
  #asked = new Set();
  #nonces = new Map();
  #verifier;
  /** @type {AbortController | undefined} */
  #following;
  // Every entry from the first to the last is held. A search may add some from before.
  #first;
  #last;

  /** @param {import("../shell/table.js").Visit} visit */
  constructor(visit) {
    const { id, head } = visit.campaign;
    this.#visit = visit;
    this.#verifier = new Verifier({ campaign: id });
    this.#first = head.seq + 1;
    this.#last = head.seq;
    /** @type {Settings} */
    this.settings = visit.campaign;
  }

  async open() {
    const { signal } = this.#visit;
    await this.readEarlier();
    document.addEventListener("visibilitychange", () => this.poll(), { signal });
    signal.addEventListener("abort", () => this.#following?.abort());
    this.poll();
  }

  /**
   * @template {keyof Events} Name
   * @param {Name} name
   * @param {(detail: Events[Name]) => unknown} listener
   */
  on(name, listener) {
    const hear = (/** @type {any} */ event) => listener(event.detail);
    this.#events.addEventListener(name, hear);
  }

  /** For what follows from the log and is kept beside it, such as the characters. */
  changed() {
    this.#emit("change");
  }

  get isWhole() {
    return this.#first === 1;
  }

  /** @param {number | null} [seq] */
  get(seq) {
    return seq ? this.#entries.get(seq) : undefined;
  }

  /** Like `get`, but one that is not held is fetched, for the next `change`. @param {number} [seq] */
  want(seq) {
    if (seq && seq < this.#first && !this.get(seq) && !this.#asked.has(seq)) {
      this.#asked.add(seq);
      this.refresh(seq).catch(() => this.#asked.delete(seq));
    }
    return this.get(seq);
  }

  /** Reads an entry again, for its links. @param {number} seq */
  async refresh(seq) {
    await this.#store(await this.#visit.client.entry(seq, { signal: this.#visit.signal }));
    this.#emit("change");
  }

  newestFirst() {
    return (this.#sorted ??= [...this.#entries.values()]
      .filter(({ seq }) => seq >= this.#first)
      .sort((one, other) => other.seq - one.seq));
  }

  /** Those that this key may read, newest first. */
  rolls() {
    return this.newestFirst().flatMap((entry) => asRoll(entry) ?? []);
  }

  /** @param {Entry} entry */
  check(entry) {
    return this.#verifier.check(entry, { nonce: this.#nonces.get(entry.seq) });
  }

  /** @param {number} seq */
  async readBackTo(seq) {
    if (seq < this.#first) await this.readEarlier(this.#first - seq);
  }

  async readEarlier(count = STRETCH) {
    const { client, signal } = this.#visit;
    const first = this.#first;
    const after = Math.max(first - 1 - count, 0);
    if (this.isWhole) return;
    let reached = after;
    for await (const entry of client.entries({ after, limit: Math.min(count, 500), signal })) {
      if (entry.seq !== reached + 1) break;
      await this.hold(entry);
      if (++reached === first - 1) break;
    }
    if (reached < first - 1) throw new Error(`The service left out entry ${reached + 1}.`);
    this.#first = Math.min(this.#first, after + 1);
    this.#sorted = null;
    this.#emit("change");
  }

  /** Keeps an entry, unless it is held already: the feed keeps those up to date. @param {Entry} entry */
  async hold(entry) {
    if (this.#entries.has(entry.seq)) return;
    await this.#admit(entry);
    if (!this.#entries.has(entry.seq)) this.#put(entry);
  }

  /**
   * Shows what this browser has just written, without waiting for the next poll.
   * @param {Entry} entry
   * @param {string} [nonce]
   */
  async wrote(entry, nonce) {
    if (nonce) this.#nonces.set(entry.seq, nonce);
    // If this fails the entry is recorded all the same, and the feed will bring it.
    await this.hold(entry).catch(() => {});
    this.#emit("wrote", entry);
    this.#emit("change");
    this.poll();
  }

  /** @param {Entry} entry */
  async #admit(entry) {
    const { client, signal } = this.#visit;
    if (!(await this.#verifier.knowsSigner(entry))) {
      this.#verifier.trust(await client.jwks({ signal }));
    }
    await this.#verifier.add(entry);
  }

  /** @param {Entry} entry */
  async #store(entry) {
    await this.#admit(entry);
    this.#put(entry);
  }

  /** @param {Entry} entry */
  #put(entry) {
    this.#entries.set(entry.seq, entry);
    this.#sorted = null;
  }

  /** Polls now, and from then on. A tab that no one is looking at asks the service for nothing. */
  async poll() {
    const { client, fail } = this.#visit;
    this.#following?.abort();
    if (document.hidden || this.#visit.signal.aborted) return;
    const { signal } = (this.#following = new AbortController());
    const onPoll = (/** @type {Events["poll"]} */ trouble) => this.#emit("poll", trouble);
    const feed = client.follow({ after: this.#last, interval: POLL_MS, signal, onPoll });
    try {
      for await (const entry of feed) await this.#receive(entry, signal);
    } catch (error) {
      if (signal.aborted) return;
      if (!(error instanceof TemporaryError)) return fail(error);
      onPoll(error);
      setTimeout(() => this.poll(), POLL_MS);
    }
  }

  /** @param {Entry} entry @param {AbortSignal} signal */
  async #receive(entry, signal) {
    await this.#store(entry);
    await this.#refreshAll(pointsAt(entry), signal);
    // An exchange warns of a part that has been voided.
    const exchange = entry.kind === "roll_voided" && this.get(entry.body?.seq)?.cited_by;
    if (exchange) await this.#refreshAll([exchange], signal);
    // Only now is it done with: if anything above failed, the feed brings it again.
    signal.throwIfAborted();
    this.#last = entry.seq;
    if (entry.kind === "settings_changed" && entry.body) {
      this.settings = entry.body;
      this.#emit("settings");
    }
    this.#emit("arrived", entry);
    this.#emit("change");
  }

  /**
   * Onwards too: voiding a counterattack frees its attack, and unsealing one shows its links.
   * @param {number[]} seqs
   * @param {AbortSignal} signal
   */
  async #refreshAll(seqs, signal) {
    for (const seq of seqs) {
      const entry = await this.#visit.client.entry(seq, { signal });
      await this.#store(entry);
      await this.#refreshAll(
        pointsAt(entry).filter((earlier) => earlier < seq),
        signal,
      );
    }
  }

  /** @param {keyof Events} name @param {unknown} [detail] */
  #emit(name, detail) {
    this.#events.dispatchEvent(new CustomEvent(name, { detail }));
  }
}
