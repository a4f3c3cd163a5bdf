// The entries that this browser holds, kept up to date, and the verifier that has seen them.

import { TemporaryError, Verifier } from "../../rollbook.js";

const STRETCH = 200;
const POLL_MS = 1500;

/** The earlier entries whose body or links an entry may have changed. */
function pointsAt({ kind, body }) {
  if (!body) return [];
  if (kind !== "roll") return body.seq ? [body.seq] : [];
  const { attacker, defender, counter_to } = body.result;
  const rollers = [attacker, defender].flatMap((side) => [side, ...(side?.helpers ?? [])]);
  return [counter_to, ...rollers.map((roller) => roller?.rolled)].filter(Boolean);
}

/** Events: `change`; `arrived` and `wrote`, with a new entry; `settings`; `poll`, with any trouble. */
export class Log {
  #visit;
  #events = new EventTarget();
  #entries = new Map();
  #nonces = new Map();
  #verifier;
  #following;
  // Every entry from the first to the last is held. A search may add some from before.
  #first;
  #last;

  constructor(visit) {
    const { id, head } = visit.campaign;
    this.#visit = visit;
    this.#verifier = new Verifier({ campaign: id });
    this.#first = head.seq + 1;
    this.#last = head.seq;
    this.settings = visit.campaign;
  }

  async open() {
    const { signal } = this.#visit;
    await this.readEarlier();
    document.addEventListener("visibilitychange", () => this.poll(), { signal });
    signal.addEventListener("abort", () => this.#following?.abort());
    this.poll();
  }

  on(name, listener) {
    this.#events.addEventListener(name, (event) => listener(event.detail));
  }

  get isWhole() {
    return this.#first === 1;
  }

  get(seq) {
    return this.#entries.get(seq);
  }

  newestFirst() {
    const held = [...this.#entries.values()].filter(({ seq }) => seq >= this.#first);
    return held.sort((one, other) => other.seq - one.seq);
  }

  check(entry) {
    return this.#verifier.check(entry, { nonce: this.#nonces.get(entry.seq) });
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
    this.#emit("change");
  }

  /** Keeps an entry, unless it is held already: the feed keeps those up to date. */
  async hold(entry) {
    if (this.#entries.has(entry.seq)) return;
    await this.#admit(entry);
    if (!this.#entries.has(entry.seq)) this.#entries.set(entry.seq, entry);
  }

  /** Shows what this browser has just written, without waiting for the next poll. */
  async wrote(entry, nonce) {
    if (nonce) this.#nonces.set(entry.seq, nonce);
    // If this fails the entry is recorded all the same, and the feed will bring it.
    await this.hold(entry).catch(() => {});
    this.#emit("wrote", entry);
    this.#emit("change");
    this.poll();
  }

  async #admit(entry) {
    const { client, signal } = this.#visit;
    if (!(await this.#verifier.knowsSigner(entry))) {
      this.#verifier.trust(await client.jwks({ signal }));
    }
    await this.#verifier.add(entry);
  }

  async #store(entry) {
    await this.#admit(entry);
    this.#entries.set(entry.seq, entry);
  }

  /** Polls now, and from then on. A tab that no one is looking at asks the service for nothing. */
  async poll() {
    const { client, fail } = this.#visit;
    this.#following?.abort();
    if (document.hidden || this.#visit.signal.aborted) return;
    const { signal } = (this.#following = new AbortController());
    const onPoll = (trouble) => this.#emit("poll", trouble);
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

  async #receive(entry, signal) {
    // This one first: a card is drawn once for each copy of its entry, and may quote this one.
    await this.#store(entry);
    await this.#refresh(pointsAt(entry), signal);
    // Only now is it done with: if anything above failed, the feed brings it again.
    signal.throwIfAborted();
    this.#last = entry.seq;
    if (entry.kind === "settings_changed") {
      this.settings = entry.body;
      this.#emit("settings");
    }
    this.#emit("arrived", entry);
    this.#emit("change");
  }

  /** Onwards too: voiding a counterattack frees its attack, and unsealing one shows its links. */
  async #refresh(seqs, signal) {
    for (const seq of seqs) {
      const entry = await this.#visit.client.entry(seq, { signal });
      await this.#store(entry);
      await this.#refresh(
        pointsAt(entry).filter((earlier) => earlier < seq),
        signal,
      );
    }
  }

  #emit(name, detail) {
    this.#events.dispatchEvent(new CustomEvent(name, { detail }));
  }
}
