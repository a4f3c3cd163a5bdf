// Which rolls are waiting for their seed, and reading back to the commitments of those that are not.

import { asRoll } from "../log/reading.js";

/** @import { Entry } from "../../rollbook.js" */

/** How far from the newest entry the log is read without being asked. */
const MOST_READ_BACK = 2000;

/** Those that it fixes for the rolls that follow it, if any. @param {Entry} entry */
export const commitmentsIn = ({ kind, body }) =>
  kind === "campaign_opened" || kind === "seed_revealed" ? body?.commitments : undefined;

export class Seeds {
  #log;
  #atOpening;
  /** The oldest entry on screen whose commitment is wanted. */
  #wanted = Infinity;
  #isReading = false;

  /** @param {import("../shell/table.js").Visit} visit @param {import("../log/log.js").Log} log */
  constructor({ campaign }, log) {
    this.#log = log;
    this.#atOpening = campaign.commitments;
    log.on("poll", (trouble) => trouble || this.#readBack());
  }

  /** To the seeds in use. */
  get commitments() {
    const latest = this.#log.newestFirst().find(commitmentsIn);
    return (latest && commitmentsIn(latest)) ?? this.#atOpening;
  }

  /** Whether anything may have been rolled with the seeds in use. */
  get areUsed() {
    const last = this.#log.newestFirst().find((it) => it.kind === "roll" || commitmentsIn(it));
    return !last || last.kind === "roll";
  }

  /** Whether it is a roll whose seed is still in use. @param {Entry} entry */
  isWaiting(entry) {
    return Object.values(this.commitments).includes(asRoll(entry)?.body.draw?.commitment ?? "");
  }

  /** A revealed seed proves nothing without the earlier entry that committed to it. @param {Entry} entry */
  wantCommitmentFor(entry) {
    const isRevealed = asRoll(entry) ? !this.isWaiting(entry) : entry.kind === "seed_revealed";
    const isInReach = this.#log.newestFirst()[0].seq - entry.seq < MOST_READ_BACK;
    if (!isRevealed || !entry.body || !isInReach) return;
    // A hidden seed comes just after the commitments to the next.
    const isSecond = entry.kind === "seed_revealed" && entry.sealed;
    this.#wanted = Math.min(this.#wanted, entry.seq - Number(isSecond));
    this.#readBack();
  }

  async #readBack() {
    if (this.#isReading) return;
    this.#isReading = true;
    try {
      while (this.#lacksCommitment()) await this.#log.readEarlier();
    } catch {
      // The next poll tries again.
    } finally {
      this.#isReading = false;
    }
  }

  #lacksCommitment() {
    const held = this.#log.newestFirst();
    const mayRead = this.#wanted < Infinity && !this.#log.isWhole && held.length < MOST_READ_BACK;
    return mayRead && !held.some((entry) => entry.seq < this.#wanted && commitmentsIn(entry));
  }
}
