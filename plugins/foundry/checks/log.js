// This browser's copy of the end of the campaign's log. Messages are checked against it, so the
// length of the chat log makes no difference to the number of requests.

import { RollbookError, Verifier } from "../../../functions/rollbook/web/rollbook.js";

/** @import { Entry, Following, Report, Rollbook } from "../../../functions/rollbook/web/rollbook.js" */

/** Four pages. */
export const READ_BACK = 2000;

/**
 * @typedef {object} Listener
 * @property {(entry: Entry) => unknown} onEntry
 * @property {(hasChanged: (seq: number) => boolean) => unknown} onRead It has been read to its end.
 */

export class Log {
  /** Entries up to this one are not read. */
  start = 0;
  /** @type {RollbookError | null} Why it is no longer followed, such as a revoked key. */
  refusal = null;
  /** @type {Map<number, Entry>} */
  #entries = new Map();
  /** @type {Map<number, Promise<Report>>} */
  #reports = new Map();
  /** @type {Following | undefined} */
  #following;
  /** @type {Set<number> | "all"} The entries that have come or changed since `onRead`. */
  #changed = new Set();
  #client;
  #campaign;
  #verifier;
  #listener;

  /** @param {Rollbook} client One with a memory. @param {string} campaign @param {Listener} listener */
  constructor(client, campaign, listener) {
    this.#client = client;
    this.#campaign = campaign;
    this.#verifier = new Verifier({ campaign });
    this.#listener = listener;
  }

  /** Until the signal aborts, or Rollbook refuses the token. @param {AbortSignal} signal */
  async follow(signal) {
    try {
      while (!signal.aborted) await this.#followUntilRewound(signal);
    } catch (error) {
      if (signal.aborted) return;
      if (error instanceof RollbookError) this.refusal = error;
      throw error;
    }
  }

  /** @param {number} [seq] With this, the log is read only if that entry is still to come. */
  catchUp(seq) {
    this.#following?.catchUp(seq);
  }

  /** @param {number} seq */
  entry(seq) {
    return this.#entries.get(seq);
  }

  /** @param {Entry} entry */
  reportOn(entry) {
    const report = this.#reports.get(entry.seq) ?? this.#check(entry);
    this.#reports.set(entry.seq, report);
    return report;
  }

  /** @param {Entry} entry */
  async #check(entry) {
    return this.#verifier.check(entry, { flags: await this.#client.flagsOn(entry) });
  }

  /** @param {AbortSignal} leaving */
  async #followUntilRewound(leaving) {
    const rewound = new AbortController();
    const signal = AbortSignal.any([leaving, rewound.signal]);
    const { head } = await this.#client.with({ retryFor: Infinity }).getCampaign({ signal });
    this.start = Math.max(head.seq - READ_BACK, 0);
    this.#verifier = new Verifier({ campaign: this.#campaign });
    this.#entries.clear();
    this.#checkAllAgain();
    this.#following = this.#client.follow({
      after: this.start,
      signal,
      onRewind: () => rewound.abort(),
      onPoll: (trouble) => trouble ?? this.#caughtUp(),
    });
    for await (const entry of this.#following) await this.#add(entry);
  }

  #caughtUp() {
    const changed = this.#changed;
    this.#changed = new Set();
    this.#listener.onRead((seq) => changed === "all" || changed.has(seq));
  }

  /** @param {number} seq */
  #checkAgain(seq) {
    this.#reports.delete(seq);
    if (this.#changed !== "all") this.#changed.add(seq);
  }

  #checkAllAgain() {
    this.#reports.clear();
    this.#changed = "all";
  }

  /** @param {Entry} entry */
  async #add(entry) {
    const verifier = this.#verifier;
    if (!(await verifier.knowsSigner(entry))) verifier.trust(await this.#client.pinnedKeys());
    await verifier.add(entry);
    this.#entries.set(entry.seq, entry);
    if (entry.kind === "roll_voided" && entry.body)
      this.#amend(entry.body.seq, { voided_by: entry.seq });
    if (entry.kind === "entry_unsealed" && entry.body) {
      this.#amend(entry.body.seq, { unsealed_by: entry.seq, body: entry.body.body });
    }
    // Either may give away a seed, and so complete the check of earlier dice.
    const showsASeed = entry.kind === "entry_unsealed" && entry.body?.body.seed;
    if (entry.kind === "seed_revealed" || showsASeed) this.#checkAllAgain();
    this.#checkAgain(entry.seq);
    this.#listener.onEntry(entry);
  }

  /** @param {number} seq @param {object} change */
  #amend(seq, change) {
    const earlier = this.#entries.get(seq);
    if (earlier) this.#entries.set(seq, { ...earlier, ...change });
    this.#checkAgain(seq);
  }
}
