// A campaign's alarms and notices, kept in step with the memory that every tab shares.

import { watchMemory } from "./memory.js";

/** @import { Alarm, Rollbook } from "../../rollbook.js" */

const REWOUND = ["shortened", "forked", "restored"];

/** After these, the entries that a page holds, or the keys that it trusts, are the wrong ones. @param {Alarm} alarm */
const outdatesThePage = ({ kind, acknowledged }) =>
  REWOUND.includes(kind) || (kind === "unannounced_key" && acknowledged);

export class Alarms {
  /** @type {Alarm[]} Acknowledged ones too, oldest first. */
  all = [];
  #client;
  #reopen;
  /** @type {(() => unknown)[]} */
  #listeners = [];
  /** @type {Set<string> | undefined} Those that the page has allowed for, by opening after them. */
  #allowedFor;

  /** @param {Rollbook} client @param {import("../shell/visits.js").Page} page */
  constructor(client, { signal, reopen }) {
    this.#client = client;
    this.#reopen = reopen;
    // At once, so that the page takes in nothing from the log as it now is.
    watchMemory(client, signal, (alarm) =>
      alarm && outdatesThePage(alarm) ? reopen() : this.reload(),
    );
  }

  /** Those that nobody has acknowledged, the gravest first. */
  get open() {
    const open = this.all.filter(({ acknowledged }) => !acknowledged);
    return open.sort((one, other) => one.level.localeCompare(other.level));
  }

  /** @param {() => unknown} listener */
  onChange(listener) {
    this.#listeners.push(listener);
  }

  async reload() {
    const { alarms } = await this.#client.evidence();
    const outdating = alarms.filter(outdatesThePage).map(({ id }) => id);
    const allowedFor = (this.#allowedFor ??= new Set(outdating));
    if (outdating.some((id) => !allowedFor.has(id))) return this.#reopen();
    if (JSON.stringify(alarms) === JSON.stringify(this.all)) return;
    this.all = alarms;
    for (const listener of this.#listeners) listener();
  }

  /** @param {Alarm} alarm */
  async acknowledge({ id }) {
    await this.#client.acknowledge([id]);
    await this.reload();
  }
}
