// Asks the service to reveal the seeds: when the table has gone quiet, or when the user says so.

import { newIdempotencyKey, RateLimitedError, TemporaryError } from "../../rollbook.js";
import { seatKey, stored } from "../shared/storage.js";

/**
 * @typedef {object} Parts
 * @property {import("../log/log.js").Log} log
 * @property {import("./seeds.js").Seeds} seeds
 * @property {import("../roll/outbox.js").Outbox} outbox
 */

const QUIET_MS = 3 * 60_000;
const UNANSWERED = "One of your rolls has had no answer. First send it again, or forget it.";

export class Revealer {
  /** Whether this key may. */
  isAllowed;
  /** @type {number | null} When a request that was refused as too soon will be made again. */
  retryAt = null;
  #table;
  /** @type {Promise<boolean> | null} */
  #asking = null;
  /** The newest entry and when this device first saw it, kept so that a reload does not start the wait again. */
  #quiet;
  /** The hash of the newest entry when the service last gave its answer. */
  #settledAt = "";

  /** @param {import("../shell/table.js").Visit & Parts} table */
  constructor(table) {
    const { campaign, log } = table;
    this.#table = table;
    this.#quiet = stored("localStorage", `${seatKey(campaign)} quiet`);
    this.isAllowed = ["player", "gm"].includes(campaign.you.role);
    // Not a timer: after a poll the page has caught up, however long it was hidden or asleep.
    if (this.isAllowed) log.on("poll", (trouble) => trouble || this.#revealIfQuiet());
  }

  /** Whether the seeds were revealed, if need be after a wait. A second call joins the first. */
  revealNow() {
    return (this.#asking ??= this.#askUntilAllowed().finally(() => {
      this.#asking = this.retryAt = null;
      this.#table.log.changed();
    }));
  }

  async #askUntilAllowed() {
    const { client, log, signal } = this.#table;
    const options = { idempotencyKey: newIdempotencyKey(), signal };
    // The first attempt is not retried by the client, which would wait out a 429 without a word.
    for (let asker = client.with({ retryFor: 0 }); ;) {
      try {
        const entries = await this.#ask(asker, options);
        log.poll();
        return entries.length > 0;
      } catch (error) {
        if (signal.aborted) return false;
        if (error instanceof RateLimitedError) await this.#wait(1000 * (error.retryAfter ?? 60));
        else if (error instanceof TemporaryError && asker !== client) asker = client;
        else throw error;
      }
    }
  }

  /**
   * @param {import("../../rollbook.js").Rollbook} client
   * @param {{idempotencyKey?: string, signal: AbortSignal}} options
   */
  #ask(client, options) {
    const { outbox } = this.#table;
    return outbox.inTurn(() => {
      if (outbox.unanswered.length) throw new Error(UNANSWERED);
      return client.revealSeeds(options);
    });
  }

  /** @param {number} ms */
  async #wait(ms) {
    this.retryAt = Date.now() + ms;
    this.#table.log.changed();
    await new Promise((resolve) => setTimeout(resolve, ms));
  }

  async #revealIfQuiet() {
    const { client, log, seeds, outbox, signal } = this.#table;
    const { hash } = log.newestFirst()[0];
    // A roll that is sent again after a reveal would find its seed changed.
    const isDue = this.#quietFor(hash) >= QUIET_MS && seeds.areUsed && outbox.isEmpty;
    if (!isDue || this.#asking || this.#settledAt === hash) return;
    // Whatever comes of it, no tab of this browser asks again for another quiet spell.
    this.#quiet.write({ hash, since: Date.now() });
    try {
      await this.#ask(client.with({ retryFor: 0 }), { signal });
    } catch (error) {
      // Nobody asked, so nobody is told. Most likely another player was first.
      if (error instanceof TemporaryError) return;
    }
    this.#settledAt = hash;
  }

  /**
   * By this device's clock alone, since an entry's own time is by the service's.
   * @param {string} hash Of the newest entry.
   */
  #quietFor(hash) {
    const [kept, now] = [this.#quiet.read(), Date.now()];
    if (kept?.hash === hash && kept.since <= now) return now - kept.since;
    this.#quiet.write({ hash, since: now });
    return 0;
  }
}
