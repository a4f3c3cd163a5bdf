// Holding what a service shows of its log against the entries that a client remembers.

import { falseEntry, forked, receiptFor, restored, shortened, withheld } from "./memory-alarms.js";
import { hasSigner, keysFor } from "./memory-keys.js";
import { NotFoundError, RollbookError, Verifier } from "./rollbook.js";

/** @import { Campaign, Jwks, Receipt, Rollbook, SignedEntry } from "./rollbook.js" */
/** @import { Remembered, StoredRecord } from "./memory-record.js" */

const PAGE = 500;
const MOST_IN_A_LOOK = 5000;
const FALSE_IN_A_PAGE = 10;
const ROTATIONS_KEPT = 50;
const RESTORES_KEPT = 20;

/**
 * @typedef {object} Through
 * @property {StoredRecord} stored
 * @property {Rollbook} client One that has no memory.
 * @property {Jwks} [given] The caller's own keys.
 * @property {AbortSignal} [signal]
 */

/**
 * One call's dealings with the log. `before` is the record as it was before a request was sent:
 * another tab may have seen more since, which the answer could not have known of.
 */
export class LogCheck {
  #through;
  #stored;
  #client;
  #signal;

  /** @param {Through} through */
  constructor(through) {
    this.#through = through;
    this.#stored = through.stored;
    this.#client = through.client;
    this.#signal = through.signal;
  }

  /** Chains the remembered head to the log's. */
  async look() {
    const before = await this.#stored.read();
    const campaign = await this.#client.getCampaign({ signal: this.#signal });
    await this.seeCampaign(campaign, before);
    const { head } = campaign;
    const { rewind } = this.#stored.latest;
    const missing = await this.#readUpTo(head.seq);
    await this.#stored.update((record, raise) => {
      if (record.rewind.count !== rewind.count) return;
      if (missing) raise(withheld(head, missing));
      // Until the chain holds, a restore may yet be the reason that it does not.
      if (record.head && record.head.seq >= head.seq) accountFor(record, campaign);
    });
    return campaign;
  }

  /**
   * Ties the answer to a write to the remembered head, whether it comes after that or before.
   * @param {SignedEntry[]} entries
   * @param {Remembered} before
   */
  async seeAnswer(entries, before) {
    const answers = await this.#signedAmong(entries, true);
    await this.#hold(answers, before);
    const { furthest } = this.#stored.latest;
    if (furthest) await this.#readUpTo(furthest.seq);
    const [answer, now] = [answers.at(-1), this.#stored.latest];
    if (!answer || !now.head || now.rewind.count !== before.rewind.count) return;

    // Or a service could pass off any roll as the replay of an old one.
    const end = Math.min(now.head.seq - 1, answer.seq + MOST_IN_A_LOOK);
    for (let from = answer; from.seq < end;) {
      const page = await this.#page(from.seq, end);
      const signed = [from, ...(await this.#signedAmong(page))];
      await this.#hold(signed, now);
      const next = signed.findLast(({ seq }, index) => seq === from.seq + index) ?? from;
      if (next.seq === from.seq) {
        const alarm = withheld(now.head, from.seq + 1);
        return this.#stored.update((_, raise) => raise(alarm));
      }
      from = next;
    }
  }

  /** Gives the `seq` of an entry that the service left out, if it did. @param {number} last */
  async #readUpTo(last) {
    for (let left = MOST_IN_A_LOOK; ; left -= PAGE) {
      const before = await this.#stored.read();
      if (before.head && before.head.seq >= last) return null;
      if (!before.head || left <= 0) {
        const entry = await this.#entry(last);
        await this.see(entry ? [entry] : [], before);
        return entry ? null : last;
      }
      const after = before.head.seq;
      const end = Math.min(last, after + PAGE);
      const page = await this.#page(after, end);
      await this.see(page, before);
      const missing = after + 1 + [...page, null].findIndex((it, at) => it?.seq !== after + 1 + at);
      if (missing <= end) return missing;
      if (end === last) return null;
      // An alarm has said why the chain stops short. The last entry is still worth keeping.
      if ((this.#stored.latest.head?.seq ?? 0) < end) left = 0;
    }
  }

  /** @param {number} after @param {number} last */
  async #page(after, last) {
    const query = { after, limit: Math.min(last - after, PAGE), signal: this.#signal };
    const page = [];
    for await (const entry of this.#client.entries(query)) {
      if (page.push(entry) === query.limit) break;
    }
    return page;
  }

  /** @param {Campaign} campaign @param {Remembered} before */
  async seeCampaign(campaign, before) {
    const { head } = campaign;
    if (!Number.isSafeInteger(head?.seq) || head.seq < 1) {
      throw new RollbookError("An answer came without the head of the log.");
    }
    const lost = heldIn(before).filter(({ seq }) => seq > head.seq);
    if (lost.length) await this.#rewind(before, lost, null, campaign);
    else if (heldIn(before).some(({ seq, hash }) => seq === head.seq && hash !== head.hash)) {
      // The head is not signed, so it is the entry that tells.
      const entry = await this.#entry(head.seq);
      if (entry) await this.see([entry], before);
      else await this.#stored.update((_, raise) => raise(withheld(head, head.seq)));
    }
  }

  /** @param {SignedEntry[]} entries @param {Remembered} before */
  async see(entries, before) {
    await this.#hold(await this.#signedAmong(entries), before);
  }

  /**
   * Against the remembered entries, and one another.
   * @param {Receipt[]} signed
   * @param {Remembered} before
   */
  async #hold(signed, before) {
    if (!signed.length) return;
    const fork = await this.#stored.update((record, raise) => {
      // They may be from the log as it was before a loss that has been reported since.
      if (record.rewind.count !== before.rewind.count) return null;
      record.head ??= signed[signed.length - 1];
      for (const [index, entry] of signed.entries()) {
        const held = heldIn(record);
        const first = held.findIndex((each) => disagree(each, entry));
        if (first >= 0) return { lost: held.slice(first), entry };
        const earlier = signed[index - 1];
        if (earlier && disagree(earlier, entry)) raise(forked([earlier], [entry]));
        advance(record, entry);
      }
      return null;
    });
    if (fork) await this.#rewind(before, fork.lost, fork.entry);
  }

  /**
   * In order, the receipts of those that a pinned key signed. It raises an alarm for the rest.
   * @param {SignedEntry[]} entries
   * @param {boolean} [own] Whether they answer this client's write.
   */
  async #signedAmong(entries, own) {
    const campaign = String(this.#client.campaign);
    const shaped = entries.filter((entry) => !misshapen(entry, campaign));
    const keys = shaped.length ? await keysFor(shaped, this.#through, own) : [];
    const verifier = new Verifier({ campaign, jwks: { keys } });
    const judged = await Promise.all(
      entries.map(async (entry) => {
        const fault = misshapen(entry, campaign);
        if (fault || !hasSigner(keys, entry)) return { entry, fault, signed: false };
        const { signature, body } = await verifier.checkAlone(entry);
        const failure = [signature, body].find(({ status }) => status === "failed");
        return { entry, fault: failure?.detail, signed: signature !== failure };
      }),
    );
    const alarms = judged.flatMap(({ entry, fault }) =>
      fault ? falseEntry(entry, fault, own) : [],
    );
    if (alarms.length) {
      await this.#stored.update((_, raise) => alarms.slice(0, FALSE_IN_A_PAGE).forEach(raise));
    }
    const receipts = judged.flatMap(({ entry, signed }) => (signed ? receiptFor(entry) : []));
    return receipts.sort((one, other) => one.seq - other.seq);
  }

  /**
   * Reports that the log has lost entries, and goes on from the log as it now is.
   * @param {Remembered} before
   * @param {Receipt[]} lost
   * @param {Receipt | null} rival The entry that disagrees with them, unless the log is shorter.
   * @param {Campaign} [known]
   */
  async #rewind(before, lost, rival, known) {
    // The alarm is raised whether or not the service will say any more.
    const signal = this.#signal;
    const campaign = known ?? (await this.#client.getCampaign({ signal }).catch(() => null));
    const head = await this.#signedAt(campaign?.head?.seq);
    const restore = await this.#restoreBelow(lost[lost.length - 1].seq, campaign, before);
    const end = rival ? Math.min(rival.seq, lost[0].seq) - 1 : Number(known?.head.seq);
    const seen = [rival ?? head].flatMap((entry) => entry ?? []);
    await this.#stored.update((record, raise) => {
      if (record.rewind.count !== before.rewind.count) return;
      if (restore) raise(restored(lost, seen, restore));
      else raise(rival ? forked(lost, seen) : shortened(lost, seen, end));
      record.rewind = { count: record.rewind.count + 1, to: Math.min(restore?.seq ?? end, end) };
      [record.head, record.furthest, record.rotations] = [head ?? rival, null, []];
      accountFor(record, campaign);
    });
  }

  /** @param {number} lost @param {Campaign | null} campaign @param {Remembered} before */
  async #restoreBelow(lost, campaign, before) {
    for (const restore of restoresOf(campaign)) {
      if (restore.seq >= lost || before.restores.includes(nameOf(restore))) continue;
      const next = await this.#signedAt(restore.seq + 1);
      if (next && startsRotation(next) && next.author === "admin") return restore;
    }
    return null;
  }

  /** @param {number} [seq] @returns {Promise<Receipt | null>} */
  async #signedAt(seq) {
    try {
      const entry = seq && (await this.#entry(seq));
      return entry ? ((await this.#signedAmong([entry]))[0] ?? null) : null;
    } catch {
      return null;
    }
  }

  /** `null` if the service does not show it. @param {number} seq */
  async #entry(seq) {
    try {
      const entry = await this.#client.entry(seq, { signal: this.#signal });
      return entry.seq === seq ? entry : null;
    } catch (error) {
      if (error instanceof NotFoundError) return null;
      throw error;
    }
  }
}

/** What can be told with no cryptography. @param {any} entry @param {string} campaign */
function misshapen(entry, campaign) {
  const { format, seq, hash, prev, kid } = receiptFor(entry);
  if (format > 1) return `It is in format ${format}, which this client cannot check.`;
  if (!Number.isSafeInteger(seq) || [hash, prev, kid].some((each) => typeof each !== "string")) {
    return "It does not have an entry's header.";
  }
  return entry.campaign === campaign ? undefined : "It belongs to another campaign.";
}

/** @param {Remembered} record */
function heldIn({ head, furthest }) {
  return [head, furthest].flatMap((entry) => entry ?? []);
}

/** @param {Receipt} one @param {Receipt} other */
function disagree(one, other) {
  if (one.seq === other.seq) return one.hash !== other.hash;
  const [earlier, later] = one.seq < other.seq ? [one, other] : [other, one];
  return later.seq === earlier.seq + 1 && later.prev !== earlier.hash;
}

/** @param {Remembered} record @param {Receipt} entry It agrees with what the record holds. */
function advance(record, entry) {
  if (heldIn(record).every(({ seq }) => seq < entry.seq)) record.furthest = entry;
  for (const next of [entry, record.furthest]) {
    if (next && next.seq - 1 === record.head?.seq) record.head = next;
  }
  if (record.furthest && record.furthest.seq <= Number(record.head?.seq)) record.furthest = null;
  if (startsRotation(entry) && !record.rotations.includes(entry.seq)) {
    const rotations = [...record.rotations, entry.seq].sort((one, other) => one - other);
    record.rotations = rotations.slice(-ROTATIONS_KEPT);
  }
}

/** @param {Receipt} entry */
const startsRotation = ({ kind, sealed }) => kind === "seed_revealed" && !sealed;

/** @param {{ seq: number, at: string }} restore */
const nameOf = ({ seq, at }) => `${seq} ${at}`;

/** @param {Campaign | null} campaign */
function restoresOf(campaign) {
  const listed = Array.isArray(campaign?.restores) ? campaign.restores.slice(-RESTORES_KEPT) : [];
  // The time goes into the alarm's calm words, so it must be a time and nothing more.
  return listed.filter((each) => each?.seq >= 1 && Number.isInteger(each.seq) && isTime(each.at));
}

/** @param {unknown} at */
const isTime = (at) => typeof at === "string" && new Date(at).toJSON() === at;

/** @param {Remembered} record @param {Campaign | null} campaign */
function accountFor(record, campaign) {
  const names = new Set([...record.restores, ...restoresOf(campaign).map(nameOf)]);
  record.restores = [...names].slice(-RESTORES_KEPT);
}
