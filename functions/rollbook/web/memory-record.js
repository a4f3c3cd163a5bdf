// One campaign's record in the caller's store. Each change is atomic, and a store that fails is
// reported and done without.

import { keep, memoryFailed } from "./memory-alarms.js";

/** @import { Alarm, Jwks, Receipt } from "./rollbook.js" */
/** @import { MemoryOptions, Store } from "./memory.js" */

/**
 * @typedef {object} Asked A roll that has been sent, with what was known just before.
 * @property {string} id Its author and its idempotency key.
 * @property {number} head
 * @property {Record<string, unknown>} commitments
 * @property {Receipt[]} [sealed] Its sealed answers, until the entries before them have been read.
 */

/**
 * @typedef {object} Remembered
 * @property {number} version
 * @property {Jwks["keys"] | null} keys Pinned, with the one in use first.
 * @property {Receipt | null} head The last entry that is chained to the first that was seen.
 * @property {Receipt | null} furthest The last entry that was seen beyond a gap.
 * @property {{ count: number, to: number }} rewind How often the log was found to have lost
 *   entries, and the `seq` to go on from the last time.
 * @property {string[]} restores Those that are accounted for.
 * @property {number[]} rotations The `seq` of the latest.
 * @property {Asked[]} asked
 * @property {Alarm[]} alarms
 * @property {{ id: string, text: string }[]} raised Outlasts the alarms themselves.
 */

/**
 * @template Result
 * @typedef {(record: Remembered, raise: (alarm: Alarm) => void) => Result} Change
 */

const VERSION = 1;

/** @returns {Remembered} */
function blank() {
  const lists = { restores: [], rotations: [], asked: [], alarms: [], raised: [] };
  const rewind = { count: 0, to: 0 };
  return { version: VERSION, keys: null, head: null, furthest: null, rewind, ...lists };
}

/** The last change that was begun under each key, by any memory of this page or process. */
const turns = new Map();

export class StoredRecord {
  #store;
  #key;
  #options;
  #record = blank();
  /** @type {string | undefined} What the store held when it was last read or written. */
  #stored;
  /** @type {Alarm[]} */
  #unsaved = [];
  /** What has been reported to fail, and has not worked since. */
  #failing = new Set();
  /** @type {Alarm[]} Raised in this turn. The callback waits, since it may use the memory. */
  #untold = [];

  /** @param {Store} store @param {string} key @param {MemoryOptions} options */
  constructor(store, key, options) {
    this.#store = store;
    this.#key = key;
    this.#options = options;
  }

  /** As of the last read or change. */
  get latest() {
    return this.#record;
  }

  /** What it gives is never changed afterwards. */
  async read() {
    return this.#inTurn(async () => this.#record);
  }

  /**
   * @template Result
   * @param {Change<Result>} change
   */
  async update(change) {
    return this.#inTurn(async (readable) => {
      const result = this.#change(change);
      if (readable) await this.#save();
      return result;
    });
  }

  async drop() {
    await this.#inTurn(async () => {
      await (this.#store.removeItem
        ? this.#store.removeItem(this.#key)
        : this.#store.setItem(this.#key, ""));
      this.#record = blank();
      this.#stored = "";
      this.#unsaved = [];
    });
  }

  /**
   * @template Result
   * @param {(readable: boolean) => Promise<Result>} work
   * @returns {Promise<Result>}
   */
  async #inTurn(work) {
    const turn = Promise.resolve(turns.get(this.#key)).then(() =>
      this.#locked(async () => work(await this.#readable())),
    );
    const over = turn.catch(() => {});
    turns.set(this.#key, over);
    try {
      return await turn;
    } finally {
      if (turns.get(this.#key) === over) turns.delete(this.#key);
      for (const alarm of this.#untold.splice(0)) this.#tell(alarm);
    }
  }

  /**
   * @template Result
   * @param {() => Promise<Result>} work
   */
  async #locked(work) {
    /** @type {Promise<Result> | undefined} */
    let working;
    const once = async () => void (await (working ??= work()).catch(() => {}));
    try {
      await (this.#options.lock ?? webLock)(this.#key, once);
    } catch (error) {
      this.#fail("locked", error);
    }
    return working ?? work();
  }

  /** A record that could not be read is never written over. */
  async #readable() {
    try {
      await this.#load();
      this.#failing.delete("read");
      return true;
    } catch (error) {
      this.#fail("read", error);
      return false;
    }
  }

  async #load() {
    const stored = (await this.#store.getItem(this.#key)) ?? "";
    if (stored === this.#stored) return;
    const found = stored === "" ? blank() : parsed(stored);
    if (found?.version > VERSION) throw new Error("a later version of Rollbook wrote it");
    this.#stored = stored;
    if (isRecord(found)) {
      this.#record = found;
      for (const alarm of this.#unsaved) keep(found, alarm);
    } else {
      const text = "What this client had stored of the log was damaged, and has been replaced.";
      this.#notify(`${text} It may not notice a change to entries that it saw before.`);
      await this.#save();
    }
  }

  async #save() {
    const text = JSON.stringify(this.#record);
    if (text === this.#stored) return;
    try {
      await this.#store.setItem(this.#key, text);
      this.#stored = text;
      this.#unsaved = [];
      this.#failing.delete("written");
    } catch (error) {
      this.#fail("written", error);
    }
  }

  /**
   * @template Result
   * @param {Change<Result>} change
   */
  #change(change) {
    const record = structuredClone(this.#record);
    const result = change(record, (alarm) => {
      if (keep(record, alarm)) this.#untold.push(alarm);
    });
    this.#record = record;
    const ids = new Set([...this.#unsaved, ...this.#untold].map(({ id }) => id));
    this.#unsaved = record.alarms.filter(({ id }) => ids.has(id));
    return result;
  }

  /** @param {string} what @param {unknown} error */
  #fail(what, error) {
    if (this.#failing.has(what)) return;
    this.#failing.add(what);
    const why = error instanceof Error ? error.message : String(error);
    this.#notify(
      `This client's memory could not be ${what} (${why}). What it sees now may be forgotten.`,
    );
  }

  /** @param {string} text */
  #notify(text) {
    this.#change((_, raise) => raise(memoryFailed(text)));
  }

  /** @param {Alarm} alarm */
  async #tell(alarm) {
    const { onAlarm = ({ text }) => console.warn(`Rollbook: ${text}`) } = this.#options;
    try {
      await onAlarm(structuredClone(alarm));
    } catch (error) {
      console.error(`Rollbook: onAlarm failed on "${alarm.text}"`, error);
    }
  }
}

/** @param {string} key @param {() => Promise<void>} work */
async function webLock(key, work) {
  // Plain http has no locks, and a sandboxed page may be refused them.
  await globalThis.navigator?.locks?.request(key, work).catch(() => {});
}

/** @param {string} text */
function parsed(text) {
  try {
    return JSON.parse(text);
  } catch {
    return null;
  }
}

/** @param {any} found @returns {found is Remembered} */
function isRecord(found) {
  /** @typedef {(value: any) => boolean} Test */
  /** @type {Test} */
  const isText = (value) => typeof value === "string";
  /** @type {(test: Test) => Test} */
  const listOf = (test) => (value) => Array.isArray(value) && value.every(test);
  /** @type {(test: Test) => Test} */
  const orNull = (test) => (value) => value === null || test(value);
  /** @type {(tests: Record<string, Test>) => Test} */
  const having = (tests) => (value) =>
    Object.entries(tests).every(([name, test]) => test(value?.[name]));

  const whole = Number.isInteger;
  const isReceipt = having({ seq: whole, hash: isText, prev: isText });
  const isRaised = having({ id: isText, text: isText });
  return having({
    version: (version) => version === VERSION,
    keys: orNull(listOf(having({ x: isText }))),
    head: orNull(isReceipt),
    furthest: orNull(isReceipt),
    rewind: having({ count: whole, to: whole }),
    restores: listOf(isText),
    rotations: listOf(whole),
    asked: listOf(having({ id: isText, head: whole, commitments: Boolean })),
    alarms: listOf(having({ id: isText, kept: listOf(isReceipt), seen: Array.isArray })),
    raised: listOf(isRaised),
  })(found);
}
