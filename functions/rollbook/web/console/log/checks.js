// What this browser makes of each entry, trusting only the keys that it has pinned.

import { Verifier } from "../../rollbook.js";

/** @import { Entry, Report, Sent } from "../../rollbook.js" */

/** The checks of an entry against what this browser sent. The client raises their alarm itself. */
export const OF_THE_REQUEST = ["request", "author", "position", "nonce", "answer"];

const MAY_SHOW_A_SEED = ["seed_revealed", "entry_unsealed"];

export class Checks {
  #visit;
  #verifier;
  /** @type {WeakMap<Entry, {report: Promise<Report>, sent?: Sent}>} */
  #reports = new WeakMap();
  /** @type {Set<Entry>} Those whose report a seed could complete. */
  #incomplete = new Set();
  /** @type {Map<string, Sent>} By the hash of the entry that it made. */
  #sent = new Map();
  #added = new Set();
  #furthest = 0;

  /** @param {import("../shell/table.js").Visit} visit */
  constructor(visit) {
    this.#visit = visit;
    this.#verifier = new Verifier({ campaign: visit.campaign.id });
  }

  /** Keeps what other entries are checked against. @param {Entry} entry */
  async add(entry) {
    const { client } = this.#visit;
    const sent = client.sentFor(entry);
    if (sent) this.#sent.set(entry.hash, sent);
    if (!(await this.#verifier.knowsSigner(entry))) this.#verifier.trust(await client.pinnedKeys());
    await this.#verifier.add(entry);

    const fillsAGap = entry.seq < this.#furthest && !this.#added.has(entry.seq);
    this.#added.add(entry.seq);
    this.#furthest = Math.max(this.#furthest, entry.seq);
    if (fillsAGap) this.startAgain();
    if (MAY_SHOW_A_SEED.includes(entry.kind)) {
      for (const each of this.#incomplete) this.#reports.delete(each);
      this.#incomplete.clear();
    }
  }

  /** For when any report may be out of date. */
  startAgain() {
    this.#reports = new WeakMap();
    this.#incomplete.clear();
  }

  /** A failure raises the alarm, whoever asked. @param {Entry} entry */
  reportOn(entry) {
    const [known, sent] = [this.#reports.get(entry), this.#sent.get(entry.hash)];
    const report = known && known.sent === sent ? known.report : this.#check(entry, sent);
    this.#reports.set(entry, { report, sent });
    return report;
  }

  /** @param {Entry} entry @param {Sent} [sent] */
  async #check(entry, sent) {
    const { client, alarms } = this.#visit;
    this.#incomplete.add(entry);
    // Each look at the memory takes a lock, and there is no flag without an alarm.
    const flags = alarms.all.length ? await client.flagsOn(entry) : [];
    const report = await this.#verifier.check(entry, { sent, flags });
    if (report.status === "passed") this.#incomplete.delete(entry);
    if (report.status === "failed") await this.#raiseAlarm(entry, report);
    return report;
  }

  /** @param {Entry} entry @param {Report} report */
  async #raiseAlarm(entry, { checks }) {
    const { client, alarms, signal } = this.#visit;
    const faults = Object.entries(checks)
      .filter(([name, { status }]) => status === "failed" && !OF_THE_REQUEST.includes(name))
      .map(([, { detail }]) => detail);
    // A signer that is not pinned has an alarm of its own.
    if (!faults.length || !(await this.#verifier.knowsSigner(entry))) return;
    // So has a log that was rewound, perhaps in another tab. Learning of that ends this visit.
    await alarms.reload();
    if (!signal.aborted) await client.reportFalse(entry, faults.join(" "));
  }
}
