// The calls that wait for this user's answer.

import { RollbookError } from "../../functions/rollbook/web/rollbook.js";

/** @import { CallEntry, Entry, Rollbook } from "../../functions/rollbook/web/rollbook.js" */

export class Calls {
  /** @type {CallEntry[]} Oldest first. */
  open = [];
  #isStale = true;
  #client;
  #key;
  #onChange;

  /** @param {Rollbook} client @param {string} key @param {() => unknown} onChange */
  constructor(client, key, onChange) {
    this.#client = client;
    this.#key = key;
    this.#onChange = onChange;
  }

  /** @param {Entry} entry */
  notice(entry) {
    const opens = entry.kind === "roll_called" && entry.body?.player === this.#key;
    const mayClose = entry.kind === "call_cancelled" || entry.author === this.#key;
    this.#isStale ||= opens || (mayClose && this.open.length > 0);
  }

  /** Reads them again, if an entry may have changed them. */
  async catchUp() {
    if (!this.#isStale) return;
    this.#isStale = false;
    try {
      await this.read();
    } catch (error) {
      if (!(error instanceof RollbookError)) throw error;
      this.#isStale = true; // The log's next read brings another try.
    }
  }

  async read() {
    const own = [];
    for await (const call of this.#client.calls())
      if (call.body?.player === this.#key) own.push(call);
    this.open = own;
    this.#onChange();
    return this.open;
  }
}
