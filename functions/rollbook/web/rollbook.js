// Rollbook's client, for browsers and Node 20. It is one file so that it can be copied or imported
// by URL. In order: errors, the client, following the log, the bytes of format 1, comparing an
// answer with what was sent, the verifier, Foundry's die terms. rollbook.d.ts documents it.

// ---- Errors

export class RollbookError extends Error {
  name = "RollbookError";

  constructor(message, { status, code, requestId, errors, retryAfter, ...options } = {}) {
    super(message, options);
    this.status = status ?? null;
    this.code = code ?? "unexpected_answer";
    this.requestId = requestId ?? null;
    this.errors = errors ?? [];
    this.warnings = options.warnings ?? [];
    this.retryAfter = retryAfter ?? null;
    this.idempotencyKey = null;
  }
}

// Names are spelt out because a bundler may rename the classes.
export class InvalidRequestError extends RollbookError {
  name = "InvalidRequestError";
}
export class UnauthenticatedError extends RollbookError {
  name = "UnauthenticatedError";

  constructor(message, { reason = null, ...options } = {}) {
    super(message, options);
    this.reason = reason;
  }
}
export class ForbiddenError extends RollbookError {
  name = "ForbiddenError";
}
export class NotFoundError extends RollbookError {
  name = "NotFoundError";
}
export class ConflictError extends RollbookError {
  name = "ConflictError";
}
export class CampaignDeletedError extends RollbookError {
  name = "CampaignDeletedError";

  constructor(message, { entry = null, ...options } = {}) {
    super(message, options);
    this.entry = entry;
  }
}
export class TemporaryError extends RollbookError {
  name = "TemporaryError";
}
export class RateLimitedError extends TemporaryError {
  name = "RateLimitedError";
}
export class UnavailableError extends TemporaryError {
  name = "UnavailableError";
}
export class NetworkError extends TemporaryError {
  name = "NetworkError";
}

const ERRORS_BY_STATUS = {
  400: InvalidRequestError,
  401: UnauthenticatedError,
  403: ForbiddenError,
  404: NotFoundError,
  409: ConflictError,
  413: InvalidRequestError,
  422: InvalidRequestError,
  429: RateLimitedError,
};

const having =
  (...names) =>
  (answer) =>
    isObject(answer) && names.every((name) => name in answer);

// Enough of each answer to tell it from a sign-in page's or a proxy's. No header would do: proxies
// add and strip those. To be taken for a stranger gains the service nothing that silence would not.
const ENTRY = having("seq");
const BATCH = ({ items }) => Array.isArray(items);
const ENTRIES = ({ items }) => listOf(items).some(ENTRY);
const PAGE = (answer) => BATCH(answer) && "next" in answer;
const CAMPAIGN = ({ head }) => ENTRY(head);
const OPENED = having("campaign", "key");
const KEY = having("id", "role", "revoked_at");
const INVITE = having("id", "state", "expires_at");
const DELETION = ({ entry }) => ENTRY(entry);
const CHARACTER = having("id", "sheet");
const ODDS = having("system", "outcomes");
const STATS = having("dice", "covered");
const REVIEW = having("players", "covered");
const TICKET = having("url", "expires_at");
const SYSTEM_LIST = ({ items }) => listOf(items).some(having("house_rules"));
const JWKS = ({ keys }) => listOf(keys).some((key) => key?.crv === "Ed25519");
const PROBLEM = having("code", "detail", "request_id");

/** The JSON of a good answer, which has that `shape`. */
function readAnswer({ ok, status, headers }, text, shape, waitOutProxies) {
  const json = parsedOrNull(text);
  if (ok && isObject(json) && shape(json)) return json;
  const problem = !ok && PROBLEM(json) ? json : null;
  const Refusal = problem ? classOfOurs(status) : classOfAStrangers(status, waitOutProxies);
  const message = problem?.detail ?? `An answer came with status ${status}, but not Rollbook's.`;
  throw new Refusal(message, {
    status,
    code: problem?.code,
    errors: problem?.errors,
    warnings: problem?.warnings,
    reason: problem?.reason,
    entry: problem?.entry,
    requestId: problem?.request_id,
    retryAfter: Number(headers.get("Retry-After")) || null,
  });
}

function classOfOurs(status) {
  if (status === 410) return CampaignDeletedError; // A stranger's 410 says nothing of a campaign.
  return ERRORS_BY_STATUS[status] ?? (status >= 500 ? UnavailableError : RollbookError);
}

function classOfAStrangers(status, waitOutProxies) {
  // Too large and too fast are as true when a gateway says them.
  const isBelieved = !waitOutProxies || status === 413 || status === 429;
  return (isBelieved && ERRORS_BY_STATUS[status]) || UnavailableError;
}

function parsedOrNull(text) {
  try {
    return JSON.parse(text);
  } catch {
    return null;
  }
}

// ---- The client

const PAGE_LIMIT = 500;
const FIRST_PAUSE_MS = 250;
const LONGEST_PAUSE_MS = 8000;
const KEY_TOKEN = /^rbk\.([\w-]+)\.([\w-]+)\.[\w-]+$/;
const INVITE_CODE = /rbi\.([\w-]{1,64})\.([\w-]+)\.[\w-]{1,64}\.[\w-]{43}/;
const INVITE_FORMS = /** @type {const} */ (["open", "named", "key"]);

const sentByAnswer = new WeakMap();

export function campaignOf(token) {
  return KEY_TOKEN.exec(token)?.[1] ?? null;
}

export function inviteIn(codeOrLink) {
  // Mail wraps a long link, and a chat puts invisible marks in it so that it can.
  const unbroken = String(codeOrLink).replace(/[\s\p{Cf}]/gu, "");
  const [code, campaign, form] = INVITE_CODE.exec(unbroken) ?? [];
  if (!code) return null;
  return { code, campaign, form: INVITE_FORMS.find((known) => known === form) ?? INVITE_FORMS[0] };
}

// Not `randomUUID`: a page on plain http has only `getRandomValues`.
export function newIdempotencyKey() {
  return toHex(crypto.getRandomValues(new Uint8Array(16)));
}

export class Rollbook {
  #options;
  #headers = {};
  #author;
  #memory;
  #copy = null;
  #rewritten = false;

  constructor(options) {
    const { url, campaign, actingAs, jwks, memory, timeout = 10_000, retryFor = 60_000 } = options;
    const token = options.token?.trim();
    if (!/^https?:\/\/./i.test(url)) throw new TypeError("url must start with http:// or https://");
    if (token && !/^[ -~]+$/.test(token)) throw new TypeError("A token is ASCII, on one line.");
    this.url = String(url).replace(/\/+$/, "");
    this.campaign = campaign || campaignOf(token);
    this.#options = { ...options, timeout, retryFor };
    if (token) this.#headers.Authorization = `Bearer ${token}`;
    // Sent even if empty or undefined, to be refused: an unset user id must not act as the admin.
    if ("actingAs" in options) this.#headers["Rollbook-As"] = actingAs ?? "";
    if (token) this.#author = KEY_TOKEN.exec(token)?.[2] ?? String(actingAs ?? "admin").trim();
    if (memory && this.campaign) this.#memory = memory.watch(this.with({ memory: null }), jwks);
  }

  with(options) {
    return new Rollbook({ ...this.#options, ...options });
  }

  async roll(request, options) {
    const expected = [{ kind: "roll", request }];
    return (await this.#record("/rolls", request, expected, options))[0];
  }

  async rollBatch(rolls, options) {
    const expected = listOf(rolls).map((request) => ({ kind: "roll", request }));
    return this.#record("/rolls/batch", { rolls }, expected, { ...options, batch: true });
  }

  async odds(request, { signal } = {}) {
    return this.#send("POST", this.#path("/odds"), ODDS, { body: request, signal });
  }

  async entry(seq, { signal } = {}) {
    const path = this.#path(`/entries/${segment(seq)}`);
    const ask = async () => ({ items: [await this.#send("GET", path, ENTRY, { signal })] });
    return (await this.#read(ask, signal)).items[0];
  }

  async *entries({ signal, ...query } = {}) {
    const read = this.#memory?.logReader(query.after, signal);
    yield* this.#list(this.#path("/entries"), { limit: PAGE_LIMIT, ...query }, signal, read);
  }

  async *rolls({ signal, ...query } = {}) {
    yield* this.#listEntries("/rolls", query, signal);
  }

  follow({ socket, ...options } = {}) {
    const { WebSocket = globalThis.WebSocket } = this.#options;
    // The runtime's own socket would go around whatever a stand-in for `fetch` goes through.
    socket ??= !this.#options.fetch || Boolean(this.#options.WebSocket);
    const impatient = this.with({ retryFor: 0 });
    const follower = new Follower(impatient, impatient.#memory, socket && WebSocket, options);
    return Object.assign(follower.entries(), { catchUp: (seq) => follower.catchUp(seq) });
  }

  async openFeed({ signal } = {}) {
    return this.#send("POST", this.#path("/feed"), TICKET, { signal });
  }

  async *export({ signal } = {}) {
    const { head } = await this.getCampaign({ signal });
    const jwks = await this.jwks({ signal });
    yield `${JSON.stringify({ format: FORMAT, campaign: this.campaign, head, jwks })}\n`;
    let after = 0;
    for await (const entry of this.entries({ signal })) {
      if (entry.seq !== after + 1) break;
      yield `${JSON.stringify(entry)}\n`;
      if (++after === head.seq) return;
    }
    throw gapAfter(after);
  }

  async verify(entry, { signal } = {}) {
    await this.#memory?.look(signal);
    const copy = await this.#readWholeLog(signal);
    const { seq, hash } = entry ?? {};
    const inLog = copy.hashes.has(seq) && copy.hashes.get(seq) === hash;
    // One that the log does not hold must not be what later entries are checked against.
    const verifier = inLog ? copy.verifier : new Verifier({ campaign: this.campaign });
    await this.#trustSignerOf(entry, verifier, signal);
    const flags = await this.#memory?.flagsOn(entry);
    const { checks } = await verifier.check(entry, { sent: this.sentFor(entry), flags });

    const end = copy.hashes.size;
    const rewritten = this.#memory ? await this.#memory.doubtsTheLog() : this.#rewritten;
    if (!inLog) {
      checks.chain = failed(
        Number.isInteger(seq) && seq > end
          ? `The log ends at entry ${end}, without it.`
          : "The log has another in its place.",
      );
    } else if (rewritten || copy.broken) {
      checks.log = unchecked("The log holds it, but has been cut or forked at another entry.");
    }
    return reportOf(seq, checks);
  }

  async stats({ signal, ...query } = {}) {
    return this.#send("GET", this.#path("/stats"), STATS, { query, signal });
  }

  async review({ signal, ...query } = {}) {
    return this.#send("GET", this.#path("/review"), REVIEW, { query, signal });
  }

  async *characters({ signal } = {}) {
    yield* this.#list(this.#path("/characters"), { limit: PAGE_LIMIT }, signal);
  }

  async character(id, { signal } = {}) {
    return this.#send("GET", this.#path(`/characters/${segment(id)}`), CHARACTER, { signal });
  }

  async putCharacter(id, sheet, options) {
    return this.#write("PUT", `/characters/${segment(id)}`, CHARACTER, sheet, options);
  }

  async changeCharacter(id, change, options) {
    return this.#write("PATCH", `/characters/${segment(id)}`, CHARACTER, change, options);
  }

  async retireCharacter(id, options) {
    return this.#write("DELETE", `/characters/${segment(id)}`, CHARACTER, undefined, options);
  }

  async call(calls, options) {
    const expected = listOf(calls).map((call) => ({ ...call, kind: "roll_called" }));
    return this.#record("/calls", { calls }, expected, { ...options, batch: true });
  }

  async *calls({ signal } = {}) {
    yield* this.#listEntries("/calls", { limit: PAGE_LIMIT }, signal);
  }

  async answer(seq, { idempotencyKey, signal, ...choices } = {}) {
    const rest = `/entries/${segment(seq)}/answer`;
    const expected = [{ kind: "roll", call: Number(seq), choices }];
    return (await this.#record(rest, choices, expected, { idempotencyKey, signal }))[0];
  }

  async cancel(seq, reason, options) {
    const rest = `/entries/${segment(seq)}/cancel`;
    const expected = [{ kind: "call_cancelled", seq: Number(seq), reason }];
    return (await this.#record(rest, { reason }, expected, options))[0];
  }

  async void(seq, reason, options) {
    const rest = `/entries/${segment(seq)}/void`;
    const expected = [{ kind: "roll_voided", seq: Number(seq), reason }];
    return (await this.#record(rest, { reason }, expected, options))[0];
  }

  async unseal(seq, { confirm = false, ...options } = {}) {
    const rest = `/entries/${segment(seq)}/unseal`;
    const expected = [{ kind: "entry_unsealed", seq: Number(seq) }];
    return (await this.#record(rest, { confirm }, expected, options))[0];
  }

  async rotateSeeds(options) {
    return this.#record("/seeds/rotate", {}, [], { ...options, batch: true });
  }

  async revealSeeds(options) {
    return this.#record("/seeds/reveal", {}, [], { ...options, batch: true });
  }

  async getCampaign({ signal } = {}) {
    const ask = () => this.#send("GET", this.#path(""), CAMPAIGN, { signal });
    return this.#memory ? this.#memory.readCampaign(ask, signal) : ask();
  }

  async changeSettings(change, { signal } = {}) {
    return this.#send("PATCH", this.#path(""), CAMPAIGN, { body: change, signal });
  }

  async *keys({ signal } = {}) {
    yield* this.#list(this.#path("/keys"), {}, signal);
  }

  async issueKey({ name, role }, options) {
    return this.#write("POST", "/keys", KEY, { name, role }, options);
  }

  async replaceToken(keyId, options) {
    return this.#write("POST", `/keys/${segment(keyId)}/token`, KEY, {}, options);
  }

  async revokeKey(keyId, { signal } = {}) {
    return this.#send("DELETE", this.#path(`/keys/${segment(keyId)}`), KEY, { signal });
  }

  async invite(invite, options) {
    return this.#write("POST", "/invites", INVITE, { ...invite }, options);
  }

  async *invites({ signal } = {}) {
    yield* this.#list(this.#path("/invites"), {}, signal);
  }

  async withdrawInvite(id, { signal } = {}) {
    return this.#send("DELETE", this.#path(`/invites/${segment(id)}`), INVITE, { signal });
  }

  async join({ code, name }, options) {
    const invite = inviteIn(code);
    if (!invite) throw new TypeError("That is not an invite's code or link, or not all of one.");
    const stranger = this.with({ campaign: invite.campaign, token: undefined, memory: null });
    return stranger.#write("POST", "/join", KEY, { code: invite.code, name }, options);
  }

  async *campaigns({ signal } = {}) {
    yield* this.#list("/v1/campaigns", {}, signal);
  }

  async openCampaign(settings, { signal } = {}) {
    // The id is what makes a retry safe here.
    const id = settings.id || newIdempotencyKey().slice(0, 16);
    try {
      const body = { ...settings, id };
      return await this.#send("POST", "/v1/campaigns", OPENED, { body, signal });
    } catch (error) {
      if (settings.id || error.code !== "campaign_exists") throw error;
    }
    // No one else knows that id, so an attempt landed, and its answer was lost with the token.
    const opened = this.with({ campaign: id });
    const { value: first } = await opened.keys({ signal }).next();
    const key = await opened.replaceToken(first.id, { signal });
    return { campaign: await opened.getCampaign({ signal }), key };
  }

  async deleteCampaign({ confirm, last }, { signal } = {}) {
    const query = { confirm, last };
    try {
      return (await this.#send("DELETE", this.#path(""), DELETION, { query, signal })).entry;
    } catch (error) {
      // An earlier attempt landed.
      if (error instanceof CampaignDeletedError && DELETION(error)) return error.entry;
      throw error;
    }
  }

  async systems({ signal } = {}) {
    return (await this.#send("GET", "/v1/systems", SYSTEM_LIST, { signal })).items;
  }

  async jwks({ signal } = {}) {
    return this.#send("GET", "/.well-known/jwks.json", JWKS, { signal });
  }

  sentFor(entry) {
    return sentByAnswer.get(entry);
  }

  async checkLog({ signal } = {}) {
    await this.#remembering().look(signal);
    return this.alarms();
  }

  async alarms() {
    return this.#remembering().alarms();
  }

  async acknowledge(ids) {
    return this.#remembering().acknowledge(ids);
  }

  async evidence() {
    return this.#remembering().evidence();
  }

  async flagsOn(entry) {
    return this.#remembering().flagsOn(entry);
  }

  async reportFalse(entry, why) {
    return this.#remembering().reportFalse(entry, why);
  }

  async pinnedKeys() {
    return this.#remembering().pinnedKeys();
  }

  async forget() {
    this.#copy = null;
    return this.#remembering().forget();
  }

  #remembering() {
    this.#path("");
    if (!this.#memory) throw new TypeError("This client remembers nothing: pass `memory`.");
    return this.#memory;
  }

  /** The log as it is now. It reads on from its last copy, if the log still has that copy's end. */
  async #readWholeLog(signal) {
    const verifier = this.#copy?.verifier ?? new Verifier({ campaign: this.campaign });
    const copy = (this.#copy ??= { verifier, hashes: new Map(), broken: false });
    const { hashes } = copy;
    const end = hashes.size;
    let reached = Math.max(end - 1, 0);
    for await (const entry of this.entries({ after: reached, signal })) {
      if (entry?.seq !== reached + 1) throw gapAfter(reached);
      if (entry.seq === end && entry.hash !== hashes.get(end)) break;
      if (entry.seq > 1 && entry.prev !== hashes.get(reached)) copy.broken = true;
      // The verifier learns nothing from it, so it must be read again in case its key is pinned.
      if (!(await this.#trustSignerOf(entry, verifier, signal))) this.#copy = null;
      await verifier.add(entry);
      hashes.set(++reached, entry.hash);
    }
    if (reached >= end) return copy;
    [this.#copy, this.#rewritten] = [null, true];
    return this.#readWholeLog(signal);
  }

  async #trustSignerOf(entry, verifier, signal) {
    if (await verifier.knowsSigner(entry)) return true;
    const pinned = this.#options.jwks ?? (await this.#memory?.pinnedKeys());
    verifier.trust(pinned ?? (await this.jwks({ signal })));
    return verifier.knowsSigner(entry);
  }

  #path(rest) {
    if (!this.campaign) throw new TypeError("This token names no campaign: pass `campaign`.");
    return `/v1/campaigns/${segment(this.campaign)}${rest}`;
  }

  async *#list(path, query, signal, read = (ask) => ask()) {
    let cursor = null;
    do {
      const ask = () => this.#send("GET", path, PAGE, { query: { ...query, cursor }, signal });
      const page = await read(ask);
      yield* page.items;
      cursor = page.next;
    } while (cursor);
  }

  #listEntries(rest, query, signal) {
    return this.#list(this.#path(rest), query, signal, (ask) => this.#read(ask, signal));
  }

  #read(ask, signal) {
    return this.#memory ? this.#memory.readEntries(ask, signal) : ask();
  }

  /** A write that answers with entries. `expected` says what each of them should record. */
  async #record(rest, body, expected, options) {
    const { idempotencyKey = newIdempotencyKey(), signal, batch } = options ?? {};
    const common = {
      campaign: this.campaign,
      author: this.#author,
      key: `${idempotencyKey}`.trim(),
    };
    // Copies, since the caller may change her objects while the answer is on its way.
    const sents = asSent(expected.map((each) => ({ ...each, ...common })));
    const sending = asSent(body);
    const shape = !batch ? ENTRY : sents.length ? ENTRIES : BATCH;
    const ask = async () => {
      const answer = await this.#write("POST", rest, shape, sending, { idempotencyKey, signal });
      const entries = batch ? answer.items : [answer];
      const first = Number.isInteger(entries[0]?.seq) ? entries[0].seq : 0;
      const extent = { size: sents.length, answered: entries.length, first };
      for (const [index, sent] of sents.entries()) {
        if (batch) sent.batch = { index, ...extent };
        if (isObject(entries[index])) sentByAnswer.set(entries[index], sent);
      }
      return entries;
    };
    return withKey(idempotencyKey, this.#memory ? this.#memory.write(ask, sents, signal) : ask());
  }

  async #write(method, rest, shape, body, { idempotencyKey = newIdempotencyKey(), signal } = {}) {
    const headers = { "Idempotency-Key": idempotencyKey };
    const sending = this.#send(method, this.#path(rest), shape, { body, headers, signal });
    return withKey(idempotencyKey, sending);
  }

  /** Every request here is safe to repeat: it changes nothing, or it carries its own identity. */
  async #send(method, path, shape, { query = {}, body, headers, signal }) {
    const url = this.url + path + queryString(query);
    const type = body === undefined ? {} : { "Content-Type": "application/json" };
    const request = {
      method,
      headers: new Headers({ ...this.#headers, ...type, ...headers }),
      body: JSON.stringify(body),
      cache: "no-store",
      // One that led back to the service would arrive without its token, and be truly refused.
      ...(this.#options.waitOutProxies && { redirect: "error" }),
    };
    const deadline = performance.now() + this.#options.retryFor;
    for (let failures = 0; ; failures++) {
      try {
        return await this.#attempt(url, request, shape, signal);
      } catch (error) {
        if (!(error instanceof TemporaryError)) throw error;
        const pause = pauseAfter(error, failures);
        if (performance.now() + pause > deadline) throw error;
        await sleep(pause, signal);
      }
    }
  }

  async #attempt(url, request, shape, signal) {
    signal?.throwIfAborted();
    const { timeout, waitOutProxies, fetch = globalThis.fetch } = this.#options;
    const attempt = new AbortController();
    const stop = () => attempt.abort();
    const timer = setTimeout(stop, timeout);
    signal?.addEventListener("abort", stop);
    let response, text;
    try {
      response = await fetch(url, { ...request, signal: attempt.signal });
      text = await response.text();
    } catch (cause) {
      signal?.throwIfAborted();
      const code = attempt.signal.aborted ? "timeout" : "network";
      throw new NetworkError(`No answer came from ${this.url}.`, { code, cause });
    } finally {
      clearTimeout(timer);
      signal?.removeEventListener("abort", stop);
    }
    return readAnswer(response, text, shape, waitOutProxies);
  }
}

const isObject = (value) => value !== null && typeof value === "object" && !Array.isArray(value);
const listOf = (value) => (Array.isArray(value) ? value : []);
const asSent = (value) => JSON.parse(JSON.stringify({ value })).value;

async function withKey(idempotencyKey, writing) {
  try {
    return await writing;
  } catch (error) {
    if (error instanceof RollbookError) error.idempotencyKey = idempotencyKey;
    throw error;
  }
}

function segment(value) {
  // A URL reads these as steps along its path, however they are escaped.
  if (/^\.{0,2}$/.test(value)) throw new TypeError(`"${value}" is not an id.`);
  return encodeURIComponent(value);
}

function queryString(query) {
  const pairs = Object.entries(query)
    .filter(([, value]) => value !== undefined && value !== null && value !== "")
    .map(([name, value]) => [name, value instanceof Date ? value.toISOString() : value]);
  return pairs.length ? `?${new URLSearchParams(pairs)}` : "";
}

function gapAfter(seq) {
  return new RollbookError(`The service left out the entry after ${seq}.`, { code: "gap_in_log" });
}

function pauseAfter(error, failures) {
  return askedPause(error) + backoff(failures, FIRST_PAUSE_MS, LONGEST_PAUSE_MS);
}

const askedPause = (error) => 1000 * (error?.retryAfter ?? 0);

/** Jittered, so that a table that was refused together does not come back together. */
function backoff(failures, first, longest) {
  return Math.min(first * 2 ** failures, longest) * (0.5 + Math.random() / 2);
}

/** Ends early if `signal` aborts. */
function sleep(ms, signal) {
  return new Promise((resolve) => {
    const wake = () => {
      clearTimeout(timer);
      signal?.removeEventListener("abort", wake);
      resolve(undefined);
    };
    const timer = setTimeout(wake, signal?.aborted ? 0 : ms);
    signal?.addEventListener("abort", wake);
  });
}

// ---- Following the log

const CHECK_EVERY_MS = 60_000;
const TICK_MS = 1000;
const OVERSLEPT_MS = 5000;
const ABANDONED_MS = 5000;
const HANDSHAKE_MS = 15_000;
const LASTING_SOCKET_MS = 60_000;
const FIRST_REDIAL_MS = 1000;
const LONGEST_REDIAL_MS = 300_000;
const PING_EVERY_MS = 300_000; // API Gateway ends a socket that has been idle for ten minutes.

/**
 * One call of `follow`. It takes entries only from reading the log, so a socket can change when an
 * entry comes, and nothing else. Once a minute, and after any doubt, a read is also a check: of the
 * log against the memory, and of the socket against the log.
 */
class Follower {
  #client;
  #memory;
  #options;
  #socket;
  #after;
  #newRewind;
  /** The furthest head that was announced since the last read began, unless it is in hand. */
  #announced = 0;
  #isReadDue = false;
  #checkAt = 0;
  #napping;

  constructor(client, memory, WebSocket, { after = 0, interval = 1000, ...options }) {
    this.#client = client;
    this.#memory = memory;
    this.#after = Number(after);
    this.#options = { interval, ...options };
    this.#socket = new FeedSocket(client, WebSocket, {
      onHead: (seq) => this.#hear(seq),
      onOpenOrClose: () => this.catchUp(),
    });
  }

  async *entries() {
    const { signal, onPoll } = this.#options;
    this.#newRewind = await this.#memory?.watchRewinds();
    const stopListening = listenTo([
      [signal, "abort", () => this.#stop()],
      [globalThis, "online", () => this.#startAgain()],
      [globalThis, "offline", () => this.#startAgain()],
      [globalThis.document, "visibilitychange", () => isHidden() || this.#checkNow()],
    ]);
    try {
      for (let isFirst = true, failures = 0; !signal?.aborted; isFirst = false) {
        let trouble = null;
        try {
          yield* this.#poll(isFirst);
          failures = 0;
        } catch (error) {
          if (signal?.aborted) return;
          if (!(error instanceof TemporaryError)) throw error;
          trouble = error;
        }
        if (signal?.aborted) return;
        onPoll?.(trouble);
        await (trouble ? this.#waitOut(trouble, failures++) : this.#waitForNews());
      }
    } finally {
      stopListening();
      this.#stop();
    }
  }

  catchUp(seq) {
    if (seq === undefined) {
      this.#isReadDue = true;
      this.#napping?.abort();
    } else if (seq > this.#after) this.#hear(seq);
  }

  #hear(seq) {
    this.#announced = Math.max(this.#announced, seq);
    if (this.#isDue()) this.#napping?.abort();
  }

  #isDue() {
    if (this.#announced === this.#after) this.#announced = 0;
    return this.#isReadDue || this.#announced > 0;
  }

  #checkNow() {
    this.#checkAt = 0;
    this.catchUp();
  }

  /** The network has changed, or time has stood still: a socket may be dead, and not know it. */
  #startAgain() {
    this.#socket.reset();
    this.#checkNow();
  }

  #stop() {
    this.#socket.reset();
    this.#napping?.abort();
  }

  async *#poll(isFirst) {
    const isCheck = performance.now() >= this.#checkAt;
    // It is most likely a late message, but a log that has been cut would send the same.
    const mayBeCut = this.#announced > 0 && this.#announced < this.#after;
    const wasOpen = this.#socket.isOpen;
    [this.#announced, this.#isReadDue] = [0, false];
    if (isCheck) this.#checkAt = performance.now() + CHECK_EVERY_MS;

    const head = this.#memory && (isCheck || mayBeCut) ? await this.#look(isFirst) : null;
    const isCaughtUp = head ? head.seq === this.#after : isFirst && this.#options.caughtUp;
    if (!isCaughtUp) yield* this.#read();
    if (wasOpen) this.#socket.holdTo(this.#after, isCheck);
  }

  /** A log that is cut gives only empty pages, as a quiet one does. Gives the head, if read. */
  async #look(isFirst) {
    const { signal } = this.#options;
    const hasLooked = isFirst && (await this.#memory.lookAtRecent(this.#after, signal));
    const head = hasLooked ? null : (await this.#memory.look(signal)).head;
    if (!this.#rewindTo(this.#newRewind()) && head?.seq < this.#after) this.#rewindTo(head.seq);
    return head;
  }

  async *#read() {
    const { signal } = this.#options;
    for await (const entry of this.#client.entries({ after: this.#after, signal })) {
      if (signal?.aborted || this.#rewindTo(this.#newRewind?.())) return;
      if (entry?.seq !== this.#after + 1) throw gapAfter(this.#after);
      this.#after = entry.seq;
      yield* this.#handOver(entry);
    }
    this.#rewindTo(this.#newRewind?.());
  }

  /** A caller may take one entry and never come back, and a socket would keep its process alive. */
  *#handOver(entry) {
    const timer = setTimeout(() => this.#socket.reset(), ABANDONED_MS);
    timer?.unref?.();
    try {
      yield entry;
    } finally {
      clearTimeout(timer);
    }
  }

  #rewindTo(seq = null) {
    if (seq === null) return false;
    this.#after = Math.min(this.#after, seq);
    this.#isReadDue = true;
    this.#options.onRewind?.(this.#after);
    return true;
  }

  async #waitForNews() {
    const { interval } = this.#options;
    const { isOpen } = this.#socket;
    const ms = isOpen ? Math.max(this.#checkAt - performance.now(), TICK_MS) : interval;
    const wasQuiet = await this.#wait(ms, () => this.#socket.tend());
    // A timer that is a little early must not cost both a read and a check.
    if (isOpen && wasQuiet) this.#checkAt = 0;
  }

  async #waitOut(trouble, failures) {
    const { interval, signal } = this.#options;
    // If Rollbook itself was not reached, whatever is in the way has cut the socket off too.
    if (!trouble.requestId) this.#socket.reset();
    this.#checkAt = 0;
    const asked = askedPause(trouble);
    if (asked) await sleep(asked, signal);
    await this.#wait(Math.max(interval, pauseAfter(trouble, failures)) - asked);
  }

  /** Gives whether all the time passed with no reason to read. It ticks, to notice a sleep. */
  async #wait(ms, onTick) {
    let left = ms;
    do {
      if (this.#options.signal?.aborted) return false;
      onTick?.();
      if (this.#isDue()) return false;
      const [tick, began] = [Math.min(left, TICK_MS), Date.now()];
      const { signal } = (this.#napping = new AbortController());
      await sleep(tick, signal);
      const passed = Date.now() - began;
      // A hidden tab's timers are always late.
      if (passed > tick + OVERSLEPT_MS && !isHidden()) this.#startAgain();
      if (signal.aborted) return false;
      left -= Math.max(tick, passed);
    } while (left > 0);
    return true;
  }
}

/** A follower's socket, and its successors. It has no timer: `tend` does whatever is due. */
class FeedSocket {
  #client;
  #WebSocket;
  #listener;
  /**
   * From asking for a ticket until its end. It has a `socket` once that is open, the furthest head
   * that it has `told` of, and the one that was `known` without it.
   */
  #attempt = null;
  #failures = 0;
  #redialAt = 0;

  constructor(client, WebSocket, listener) {
    this.#client = client;
    this.#WebSocket = WebSocket;
    this.#listener = listener;
  }

  get isOpen() {
    return Boolean(this.#attempt?.socket);
  }

  tend() {
    const [attempt, now] = [this.#attempt, performance.now()];
    if (!attempt) {
      if (this.#WebSocket && now >= this.#redialAt) this.#dial();
    } else if (!attempt.socket) {
      if (now - attempt.began >= HANDSHAKE_MS) this.#end();
    } else if (now - attempt.pinged >= PING_EVERY_MS) {
      attempt.pinged = now;
      attempt.socket.send("ping");
    }
  }

  /** After a read up to `seq` that began with it open. A check ends one that has kept quiet. */
  holdTo(seq, isCheck) {
    const attempt = this.#attempt;
    if (!attempt?.socket) return;
    attempt.known ??= seq;
    if (!isCheck) return;
    if (seq > Math.max(attempt.known, attempt.told)) this.#end({ hasFailed: !attempt.told });
    // What it told may have been false, or of a log that has since been cut.
    [attempt.known, attempt.told] = [seq, Math.min(attempt.told, seq)];
  }

  /** Closes it. The next `tend` opens another at once. */
  reset() {
    this.#attempt?.stop.abort();
    [this.#attempt, this.#failures, this.#redialAt] = [null, 0, 0];
  }

  async #dial() {
    const [stop, began] = [new AbortController(), performance.now()];
    const attempt = (this.#attempt = { stop, began, pinged: began, told: 0 });
    const { signal } = stop;
    try {
      const { url } = await this.#client.openFeed({ signal });
      signal.throwIfAborted();
      const socket = new this.#WebSocket(url);
      signal.addEventListener("abort", () => socket.close());
      const on = (name, hear) => socket.addEventListener(name, (it) => signal.aborted || hear(it));
      on("open", () => {
        attempt.socket = socket;
        this.#listener.onOpenOrClose();
      });
      on("message", ({ data }) => {
        const { campaign, seq } = parsedOrNull(data) ?? {};
        if (campaign !== this.#client.campaign || !Number.isSafeInteger(seq) || seq < 1) return;
        attempt.told = Math.max(attempt.told, seq);
        this.#listener.onHead(seq);
      });
      on("error", () => this.#end());
      on("close", () => this.#end());
    } catch (error) {
      // It may quote the ticket, so no one is told. The next poll will tell of a dead token.
      if (!signal.aborted) this.#end({ pause: askedPause(error) });
    }
  }

  #end({ hasFailed = false, pause = 0 } = {}) {
    const [{ stop, began, socket }, now] = [this.#attempt, performance.now()];
    if (!hasFailed && socket && now - began >= LASTING_SOCKET_MS) this.#failures = 0;
    this.#redialAt = now + pause + backoff(this.#failures++, FIRST_REDIAL_MS, LONGEST_REDIAL_MS);
    this.#attempt = null;
    stop.abort();
    if (socket) this.#listener.onOpenOrClose();
  }
}

const isHidden = () => Boolean(globalThis.document?.hidden);

/** Gives a function that undoes it. A runtime may lack some of the targets. */
function listenTo(events) {
  for (const [target, name, listener] of events) target?.addEventListener?.(name, listener);
  return () => {
    for (const [target, name, listener] of events) target?.removeEventListener?.(name, listener);
  };
}

// ---- The bytes of format 1

const FORMAT = 1;
const BEFORE_FIRST = "0".repeat(64);
const HEADER = "format campaign seq kind at author sealed kid prev body_hash".split(" ");
const FATE_OFFSET = 2;

const utf8 = (text) => new TextEncoder().encode(text);
const toHex = (bytes) => Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("");
const fromHex = (hex) => Uint8Array.from(hex.match(/../g), (pair) => parseInt(pair, 16));
const sha256 = async (bytes) => new Uint8Array(await crypto.subtle.digest("SHA-256", bytes));
const headerOf = (entry) => Object.fromEntries(HEADER.map((name) => [name, entry[name]]));

function toBase64url(bytes) {
  const base64 = btoa(String.fromCharCode(...bytes));
  return base64.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
}

/** Throws on any spelling but the one that `toBase64url` gives. */
function fromBase64url(text) {
  const binary = atob(text.replaceAll("-", "+").replaceAll("_", "/"));
  const bytes = Uint8Array.from(binary, (character) => character.charCodeAt(0));
  if (toBase64url(bytes) !== text) throw new TypeError("not base64url without padding");
  return bytes;
}

// RFC 8785 takes its strings and numbers from JSON.stringify, and its order from `sort`.
export function canonical(value) {
  if (Array.isArray(value)) return `[${value.map(canonical).join(",")}]`;
  if (value !== null && typeof value === "object") {
    const names = Object.keys(value).sort();
    return `{${names.map((name) => `${canonical(name)}:${canonical(value[name])}`).join(",")}}`;
  }
  const text = JSON.stringify(value);
  if (!text || (text === "null" && value !== null)) throw new TypeError(`${value} is not JSON`);
  return text;
}

export async function digest(value) {
  return toHex(await sha256(utf8(canonical(value))));
}

export async function thumbprint({ crv, kty, x }) {
  return toBase64url(await sha256(utf8(canonical({ crv, kty, x }))));
}

export async function isSignedBy(jwk, value, signature) {
  const [x, bytes] = [jwk.x, signature].map(fromBase64url);
  const key = await crypto.subtle.importKey("raw", x, "Ed25519", false, ["verify"]);
  return crypto.subtle.verify("Ed25519", key, bytes, utf8(canonical(value)));
}

export async function commitmentTo(seed) {
  if (!/^[0-9a-f]{64}$/.test(seed)) throw new TypeError("a seed is 32 bytes in lower-case hex");
  return toHex(await sha256(fromHex(seed)));
}

export async function drawDice(seed, { campaign, author, nonce_by, nonce, position }, groups) {
  const words = streamOf(seed, ["rollbook/1/dice", campaign, author, nonce_by, nonce, position]);
  const drawn = [];
  for (const { sides, count, fate } of groups) {
    if (!Number.isInteger(sides) || sides < 1 || sides > 2 ** 32) {
      throw new RangeError(`no die has ${sides} sides`);
    }
    // Words past the last whole multiple of `sides` would favour the low faces.
    const fairBelow = 2 ** 32 - (2 ** 32 % sides);
    const faces = [];
    while (faces.length < count) {
      const word = Number((await words.next()).value);
      if (word < fairBelow) faces.push((word % sides) + 1 - (fate ? FATE_OFFSET : 0));
    }
    drawn.push(faces);
  }
  return drawn;
}

async function* streamOf(seed, context) {
  const hmac = { name: "HMAC", hash: "SHA-256" };
  const key = await crypto.subtle.importKey("raw", fromHex(seed), hmac, false, ["sign"]);
  for (let index = 0; ; index++) {
    const block = await crypto.subtle.sign("HMAC", key, utf8(canonical([...context, index])));
    for (let at = 0; at < block.byteLength; at += 4) yield new DataView(block).getUint32(at);
  }
}

// ---- Comparing an answer with what was sent

const passed = (detail) => ({ status: "passed", detail });
const failed = (detail) => ({ status: "failed", detail });
const unchecked = (detail) => ({ status: "unchecked", detail });

const SYSTEMS = ["three-rule", "pip-combat", "notation"];
const IN_EVERY_SYSTEM = /^\/(system|actor|label|tags|metadata|stakes|visibility|faces)(\/|$)/;
const NUMBERS = "gimmick pips hit_dice combat_dice armor rolled counter_to target dice".split(" ");
const SIDES = ["attacker", "defender", "helper"];
const SHEET_GIVES_A_ROLL = ["actor", "gimmick", "values"];
const SHEET_GIVES_A_SIDE = ["name", "pips", "hit_dice", "combat_dice", "armor"];
const SEALED = "Its body is sealed.";
const HIDDEN = "It is hidden, which was not asked for.";

export function compareAnswer(entry, sent, called, callIsSealed) {
  const checks = { request: orFail(() => checkRequest(entry, sent, called, callIsSealed)) };
  if (sent.author) checks.author = orFail(() => checkAuthor(entry, sent));
  if (sent.kind === "roll" || sent.batch) {
    checks.position = orFail(() => checkPosition(entry, sent));
  }
  if (sent.kind === "roll") checks.nonce = orFail(() => checkNonce(entry.body, sent.key));
  return checks;
}

function checkRequest({ campaign, kind, sealed, body }, sent, called, callIsSealed) {
  if (campaign !== sent.campaign) return failed("It belongs to another campaign.");
  if (kind !== sent.kind) return failed(`It is not of the kind ${sent.kind}.`);
  if (sent.call && sealed && callIsSealed === false) return failed(HIDDEN);
  if (body === null) {
    const blind = sent.call || (kind === "roll" && speltAlike(sent.request.visibility, "blind"));
    return blind && sealed ? unchecked(SEALED) : failed(HIDDEN);
  }
  if (sent.call && !called) return unchecked(`The call in entry ${sent.call} has not been read.`);

  const request = called ?? sent.request;
  const pointers =
    kind === "roll" ? rollDifferences(body, sent, request) : otherDifferences(body, sent);
  if (pointers.length) return failed(`It differs from what was sent, at ${pointers.join(", ")}.`);
  if (kind === "roll" && !isAsHiddenAsAsked(sealed, body)) {
    return failed("It is not as hidden or as open as its request says.");
  }
  // Only a GM may ask for a roll from a secret sheet, and the request of a call is a GM's.
  const madeBlind = body.visibility === "blind" && !speltAlike(request?.visibility, "blind");
  if (kind === "roll" && madeBlind && !sent.call && body.by.role !== "gm") return failed(HIDDEN);
  return !request || isKnownSystem(request)
    ? passed("It records what this client sent.")
    : unchecked("This client does not know its system, and compared only the common fields.");
}

function rollDifferences({ request: recorded }, { call, choices }, request) {
  if (!call) return requestDifferences(request, recorded);
  const { trait, faces } = tidied(choices);
  const asked = { ...request, call, ...(faces && { faces }) };
  if (!trait) return requestDifferences(asked, recorded);
  // Only the service knows which character is hers, but it is none of the secret ones.
  const candidates = placesIn(asked).flatMap(([pointer, place], index) => {
    if (!place.character || place.trait || recorded.secret_sides?.[pointer]) return [];
    const answered = structuredClone(asked);
    placesIn(answered)[index][1].trait = trait;
    return [requestDifferences(answered, recorded)];
  });
  return candidates.sort((one, other) => one.length - other.length)[0] ?? ["/trait"];
}

function otherDifferences(body, { seq, reason, player, request }) {
  const fields = Object.entries(tidied({ seq, reason, player }));
  const pointers = fields.flatMap(([name, value]) => differences(value, body[name], `/${name}`));
  const inRequest = request ? requestDifferences(request, body.request, { filled: false }) : [];
  return [...pointers, ...inRequest.map((pointer) => `/request${pointer}`)];
}

function isAsHiddenAsAsked(sealed, { request, visibility }) {
  const asked = request.visibility ?? (request.counter_to ? visibility : null) ?? "public";
  return asked === (visibility ?? "public") && sealed === (asked !== "public");
}

function checkAuthor({ author }, sent) {
  return author === sent.author
    ? passed("Its author is this client's key.")
    : failed("Its author is not this client's key.");
}

function checkPosition({ seq, body }, { kind, batch }) {
  if (batch && batch.answered !== batch.size) {
    return failed(`The answer has ${batch.answered} entries for ${batch.size} requests.`);
  }
  if (batch && seq !== batch.first + batch.index) return failed("Its batch is not in one piece.");
  if (kind !== "roll") return passed("It is in its place.");
  if (body === null) return unchecked(SEALED);
  const position = batch?.index ?? Object.keys(body.request.secret_sides ?? {}).length;
  return body.draw.position === position
    ? passed(`It was drawn at position ${position}, as it was sent.`)
    : failed(`It was not drawn at position ${position}, as it was sent.`);
}

function checkNonce(body, nonce) {
  if (body === null) return unchecked("That takes a body that has been checked.");
  return body.draw.nonce === nonce && body.draw.nonce_by === "client"
    ? passed("It records the nonce that this client chose.")
    : failed("It does not record the nonce that this client chose.");
}

export function requestDifferences(sent, recorded, { filled = true } = {}) {
  const expected = tidied(sent);
  if (!isObject(recorded)) return [""];
  respell(expected, recorded);
  if (filled) fillIn(expected, recorded);
  if (expected.visibility === "public" && !expected.counter_to) delete expected.visibility;
  const found = differences(expected, recorded, "");
  // Metadata is the caller's own, and is one value.
  const pointers = [
    ...new Set(found.map((each) => each.replace(/^(\/metadata)\/.*/s, "$1"))),
  ].sort();
  const isKnown = isKnownSystem(sent) || isKnownSystem(recorded);
  return isKnown ? pointers : pointers.filter((each) => IN_EVERY_SYSTEM.test(each));
}

function differences(one, other, pointer) {
  const lists = Array.isArray(one) && Array.isArray(other) && one.length === other.length;
  if (!lists && !(isObject(one) && isObject(other))) return one === other ? [] : [pointer];
  const own = (holder, name) => (Object.hasOwn(holder, name) ? holder[name] : undefined);
  return [...new Set([...Object.keys(one), ...Object.keys(other)])].flatMap((name) => {
    const step = name.replaceAll("~", "~0").replaceAll("/", "~1");
    return differences(own(one, name), own(other, name), `${pointer}/${step}`);
  });
}

/** The request itself, its sides and their helpers: each with its pointer. */
function placesIn(request) {
  const sides = SIDES.flatMap((role) => {
    const helpers = listOf(request[role]?.helpers);
    const helping = helpers.map((helper, index) => [`/${role}/helpers/${index}`, helper]);
    return [[`/${role}`, request[role]], ...helping];
  });
  return [["", request], ...sides].filter(([, place]) => isObject(place));
}

/** Takes the service's spelling of each word that it reads loosely. */
function respell(expected, recorded) {
  const shown = new Map(placesIn(recorded));
  for (const [pointer, place] of placesIn(expected)) {
    const there = shown.get(pointer) ?? {};
    for (const name of ["system", "part", ...(place.character ? ["trait"] : [])]) {
      if (speltAlike(place[name], there[name])) place[name] = there[name];
    }
  }
  for (const name of ["stakes", "values", "inputs"].filter((each) => isObject(expected[each]))) {
    const keys = Object.keys(recorded[name] ?? {});
    const spelt = (key) => keys.find((each) => speltAlike(each, key)) ?? key;
    expected[name] = mapEntries(expected[name], (key, value) => [spelt(key), value]);
  }
}

/** Takes what the service adds from sheets, which the client has no means to know. */
function fillIn(expected, recorded) {
  const shown = new Map(placesIn(recorded));
  for (const [pointer, place] of placesIn(expected).filter(([, each]) => each.character)) {
    const [there, role] = [shown.get(pointer) ?? {}, pointer.slice(1)];
    if (recorded.visibility === "blind") expected.visibility ??= "blind";
    // Each secret side moves the roll's position on, so none may be made up.
    const secret = SIDES.includes(role) && there.rolled && recorded.secret_sides?.[pointer];
    if (secret) expected.secret_sides = { ...expected.secret_sides, [pointer]: secret };
    if (secret === place.character) {
      expected[role] = { rolled: there.rolled, helpers: place.helpers };
      continue;
    }
    const given = role ? SHEET_GIVES_A_SIDE : SHEET_GIVES_A_ROLL;
    for (const name of role === "defender" ? [...given, "trait"] : given) {
      if (!listOf(recorded.overrides).includes(`${pointer}/${name}`)) place[name] ??= there[name];
    }
  }
  for (const name of ["sheets", "overrides", "follows"]) expected[name] = recorded[name];
}

/** A request, or an object within one, as the service reads it: see docs/reference/input.md. */
function tidied(given) {
  if (!isObject(given)) return given;
  const fields = mapEntries(withoutBlanks(given), (name, value) => [
    name,
    tidiedField(name, value),
  ]);
  // Beside a character, a zero is no default: it overrides the sheet.
  const zeros = !fields.character && { combat_dice: 0, armor: 0 };
  const defaults = { allow_counter: true, roll_under: false, ...zeros };
  const isEmpty = (value) => typeof value === "object" && !Object.keys(value).length;
  const kept = ([name, value]) => value !== defaults[name] && !isEmpty(value);
  return Object.fromEntries(Object.entries(fields).filter(kept));
}

function tidiedField(name, value) {
  const each = (read) => (Array.isArray(value) ? value.map(read) : value);
  const byName = (read) => (isObject(value) ? mapEntries(withoutBlanks(value), read) : value);
  if (NUMBERS.includes(name)) return asWhole(value);
  if (SIDES.includes(name)) return tidied(value);
  switch (name) {
    case "helpers":
      return each(tidied);
    case "modifiers":
      return each((modifier) => tidied(isObject(modifier) ? modifier : { dice: modifier }));
    case "tags":
      return Array.isArray(value) ? [...new Set(value.map(asText))] : value;
    case "stakes":
      return byName((outcome, text) => [outcome, asText(text)]);
    case "values":
      return byName((trait, number) => [trait, asWhole(number)]);
    case "inputs":
      return byName((input, sum) => [input, Array.isArray(sum) ? sum.map(asTerm) : asTerm(sum)]);
    case "faces":
      return byName((group, faces) => [group, listOf(faces).map(asWhole)]);
    case "character":
      return asText(`${value}`).toLowerCase();
    case "visibility":
      return ["public", "private", "blind"].find((word) => speltAlike(word, value)) ?? value;
    case "allow_counter":
    case "roll_under":
      return [true, false].find((flag) => speltAlike(`${flag}`, value)) ?? value;
    default:
      return asText(value);
  }
}

function mapEntries(object, change) {
  return Object.fromEntries(Object.entries(object).map(([name, value]) => change(name, value)));
}

function withoutBlanks(object) {
  const isGiven = ([, value]) => value !== undefined && value !== null && asText(value) !== "";
  return Object.fromEntries(Object.entries(object).filter(isGiven));
}

// White space as the service has it, which is not quite what `trim` takes off.
const SPACE = "\\t-\\r\\x1c-\\x1f\\x85\\p{Z}";
const OUTER_SPACE = new RegExp(`^[${SPACE}]+|(?<![${SPACE}])[${SPACE}]+$`, "gu");
const SEPARATORS = new RegExp(`[${SPACE}_-]`, "gu");

function asText(value) {
  return typeof value === "string" ? value.normalize("NFC").replace(OUTER_SPACE, "") : value;
}

function asWhole(value) {
  const match =
    typeof value === "string" && /^([+＋]|([-−－]))?(\p{Nd}+)(\.0*)?$/u.exec(asText(value));
  return match ? Number((match[2] ? "-" : "") + Array.from(match[3], digitOf).join("")) : value;
}

const asTerm = (term) => asText(asWhole(term));

/** Unicode keeps each script's digits in a row, from zero. */
function digitOf(character) {
  let start = character.codePointAt(0);
  while (/\p{Nd}/u.test(String.fromCodePoint(start - 1))) start--;
  return (character.codePointAt(0) - start) % 10;
}

function speltAlike(one, other) {
  // Down and then up is as near as JavaScript comes to Unicode's case folding.
  const folded = (word) => word.normalize("NFD").toLowerCase().toUpperCase().normalize("NFD");
  const spelling = (word) => folded(word).replace(SEPARATORS, "");
  return typeof one === "string" && typeof other === "string" && spelling(one) === spelling(other);
}

/** Every game that is defined as data has a request of one shape, with `inputs`. */
const isKnownSystem = ({ system, inputs }) =>
  inputs !== undefined || SYSTEMS.some((known) => speltAlike(known, system));

// ---- The verifier

const [GM, ROLLERS] = [["gm"], ["gm", "player"]];
const ROLES = ["gm", "player", "auditor", "viewer"];
const ADMIN = { name: "admin", role: "gm" };
const KINDS = new Map([
  ["campaign_opened", { writers: GM }],
  ["campaign_deleted", { writers: GM }],
  ["settings_changed", { writers: GM }],
  ["key_issued", { writers: GM }],
  ["key_revoked", { writers: GM }],
  ["token_replaced", { writers: GM }],
  ["roll", { writers: ROLLERS, sealable: true }],
  ["roll_voided", { writers: GM, sealable: true }],
  ["entry_unsealed", { writers: GM }],
  ["seed_revealed", { writers: GM, sealable: true }],
  ["character_set", { writers: ROLLERS }],
  ["secret_sheet_set", { writers: GM, sealable: true }],
  ["character_retired", { writers: ROLLERS }],
  ["roll_called", { writers: GM, sealable: true }],
  ["call_cancelled", { writers: GM, sealable: true }],
]);
const LONGEST_BATCH = 100; // No commit can hold more.
const NO_COMMITMENT_SEEN = "The log has not been read back to the seed's commitment.";

export function whyCannotVerify() {
  if (globalThis.crypto?.subtle) return null;
  return "Browsers offer WebCrypto only to pages on https or on localhost, and this is neither.";
}

export class Verifier {
  #campaign;
  #jwks = new Map(); // By the key itself, `x`: a `kid` that comes with a key is only a claim.
  #signers = null;
  #log = new ReadSoFar();

  constructor({ campaign, jwks }) {
    this.#campaign = campaign;
    if (jwks) this.trust(jwks);
  }

  trust(jwks) {
    for (const jwk of jwks.keys) if (jwk.crv === "Ed25519") this.#jwks.set(jwk.x, jwk);
    this.#signers = null;
  }

  async knowsSigner(entry) {
    return whyCannotVerify() ? this.#jwks.size > 0 : Boolean(await this.#signer(entry?.kid));
  }

  async add(entry) {
    await this.#admit(entry ?? {});
  }

  async check(entry, { nonce, sent, flags = [] } = {}) {
    entry ??= {};
    const checks = await this.#admit(entry);
    const note = async (name, check) => (checks[name] = await orFail(check));
    const body = checks.body.status === "passed" ? entry.body : null;

    if (!this.#obstacleTo(entry)) {
      await note("chain", () => this.#checkChain(entry));
      if (!KINDS.has(entry.kind)) checks.kind = unchecked("This client does not know its kind.");
    }
    const more = entry.kind === "roll" ? "dice" : entry.kind === "seed_revealed" && "seed";
    if (more && !body) {
      checks[more] = unchecked("That takes a body that has been checked.");
    } else if (more) {
      await note(more, () => (more === "dice" ? this.#checkDice(entry) : this.#checkSeed(entry)));
    }
    if (!this.#obstacleTo(entry) && checks.signature.status !== "failed") {
      Object.assign(checks, checkAgainstLog({ ...entry, body }, this.#log));
    }
    if (nonce !== undefined) await note("nonce", () => checkNonce(body, nonce));
    if (sent) {
      const call = this.#log.callAt(sent.call);
      Object.assign(checks, compareAnswer(entry, sent, call?.body?.request, call?.sealed));
    }
    for (const { kind, text } of flags) {
      if (kind === "wrong_answer") checks.answer = failed(text);
      if (kind === "seed_changed") checks.commitment = unchecked(text);
    }
    return reportOf(entry.seq, checks);
  }

  async checkAlone(entry) {
    const obstacle = this.#obstacleTo(entry ?? {});
    if (obstacle) return { signature: unchecked(obstacle), body: unchecked(obstacle) };
    const signature = await orFail(() => this.#checkSignature(entry));
    return { signature, body: await orFail(() => checkBody(entry)) };
  }

  #obstacleTo({ format }) {
    const newer = Number.isInteger(format) && format > FORMAT;
    return newer ? `This client does not know format ${format}.` : whyCannotVerify();
  }

  /** Checks what an entry shows by itself, and learns from as much of it as holds. */
  async #admit(entry) {
    const checks = await this.checkAlone(entry);
    const obstacle = this.#obstacleTo(entry);
    if (obstacle) return { ...checks, chain: unchecked(obstacle) };
    if (checks.signature.status !== "failed") {
      await this.#log.learn(entry, checks.body.status === "passed" ? entry.body : null);
    }
    return checks;
  }

  async #signer(kid) {
    const named = async (jwk) => [await thumbprint(jwk), jwk];
    this.#signers ??= Promise.all(Array.from(this.#jwks.values(), named));
    return (await this.#signers).find(([name]) => name === kid)?.[1];
  }

  async #checkSignature(entry) {
    const header = headerOf(entry);
    if (entry.format !== FORMAT) return failed("It names no format that there is.");
    if (entry.campaign !== this.#campaign) return failed("It belongs to another campaign.");
    if ((await digest(header)) !== entry.hash) return failed("Its header does not match its hash.");
    const jwk = await this.#signer(entry.kid);
    if (!jwk) return failed("It names a signer that is not among the service's keys.");
    try {
      const signed = await isSignedBy(jwk, header, entry.signature);
      return signed ? passed("The service signed it.") : failed("The service did not sign it.");
    } catch (error) {
      if (error.name !== "NotSupportedError") throw error;
      return unchecked("This browser is too old to check Ed25519 signatures.");
    }
  }

  #checkChain({ seq, prev, at }) {
    if (!Number.isSafeInteger(seq) || seq < 1) return failed("No entry has such a number.");
    if (new Date(at).toJSON() !== at) return failed("Its time is not spelt as the format asks.");
    if (this.#log.forksAt(seq)) return failed(`The service signed two entries as number ${seq}.`);
    if (seq === 1) {
      return prev === BEFORE_FIRST ? passed("It starts the log.") : failed("It is not the first.");
    }
    const before = this.#log.at(seq - 1);
    const earlier = this.#log.withHash(prev);
    if (!before && earlier) return failed(`It follows entry ${earlier.seq}, and skips a number.`);
    if (!before) return unchecked(`No sound copy of entry ${seq - 1} has been read.`);
    if (before.hash !== prev) return failed(`It does not follow from entry ${seq - 1}.`);
    if (at < before.at) return failed(`It is dated before entry ${seq - 1}.`);
    return passed(`It follows from entry ${seq - 1}.`);
  }

  async #checkDice(entry) {
    const { draw, dice } = entry.body;
    if (dice.some((group) => !["service", "physical"].includes(group.source))) {
      return failed("Some of its dice were neither drawn by the service nor physical.");
    }
    if (!dice.every(hasPossibleFaces)) return failed("It shows a face that its die does not have.");
    // Dice that follow from a seed prove nothing, unless that seed was fixed before the roll.
    const committer = this.#log.committerFor(entry);
    const name = entry.sealed ? "hidden" : "public";
    if (committer && committer.body.commitments[name] !== draw.commitment) {
      return failed(`It does not use the seed that entry ${committer.seq} committed to.`);
    }
    const drawn = dice.filter((group) => group.source === "service");
    if (!drawn.length) return unchecked("The service drew no dice for it.");
    const revealed = this.#log.seedOf(draw.commitment);
    if (!revealed) return unchecked(`The ${name} seed that it was drawn from is still secret.`);
    if (revealed.seq < entry.seq) return failed(`Entry ${revealed.seq} gave its seed away first.`);

    const groups = drawn.map(({ sides, fate, faces }) => ({ sides, fate, count: faces.length }));
    const stream = { ...draw, campaign: entry.campaign, author: entry.author };
    const redrawn = await drawDice(revealed.seed, stream, groups);
    if (canonical(redrawn) !== canonical(drawn.map((group) => group.faces))) {
      return failed(`The seed in entry ${revealed.seq} gives other dice.`);
    }
    if (!committer) return unchecked(NO_COMMITMENT_SEEN);
    if (drawn.length < dice.length) {
      return unchecked("The drawn dice follow from the seed, but no one can check physical ones.");
    }
    return passed(`They follow from the seed that entry ${committer.seq} committed to.`);
  }

  async #checkSeed(entry) {
    // The hidden seed comes right after the public one, whose entry holds the next commitments.
    const rotation = entry.sealed ? this.#log.at(entry.seq - 1) : entry;
    const committer = rotation && this.#log.committerFor(rotation);
    if (!committer) return unchecked(NO_COMMITMENT_SEEN);
    const commitment = committer.body.commitments[entry.sealed ? "hidden" : "public"];
    return commitment === (await commitmentTo(entry.body.seed))
      ? passed(`It is the seed that entry ${committer.seq} committed to.`)
      : failed(`It is not the seed that entry ${committer.seq} committed to.`);
  }
}

/** What the signed entries that have been read say, for others to be checked against. */
class ReadSoFar {
  #bySeq = new Map();
  #byHash = new Map();
  #forks = new Set();
  #seeds = new Map(); // By commitment.
  #firsts = new Map(); // By what may happen only once: the earliest entry that it happened in.
  #wholeTo = 0;
  /** The `seq` of the entry that deleted the campaign. */
  endsAt = Infinity;

  /** `body` is `null` unless it has been checked. */
  async learn({ seq, kind, author, sealed, hash, prev, at, body_hash }, body) {
    const kept = body && (await neededLater(kind, body));
    if (!this.#bySeq.has(seq)) {
      this.#bySeq.set(seq, { seq, kind, author, sealed, hash, prev, at, body_hash, body: null });
      this.#byHash.set(hash, this.#bySeq.get(seq));
    }
    if (kind === "campaign_deleted") this.endsAt = Math.min(this.endsAt, seq);
    const seen = this.#bySeq.get(seq);
    if (seen.hash !== hash) this.#forks.add(seq);
    else if (body) {
      seen.body = kept;
      for (const [event] of eventsOf(seen)) {
        if (!(this.#firsts.get(event)?.seq <= seq)) this.#firsts.set(event, seen);
      }
    }

    const seed =
      kind === "entry_unsealed" ? body?.body?.seed : kind === "seed_revealed" && body?.seed;
    const commitment = seed && (await commitmentTo(seed).catch(() => null));
    if (commitment && !(this.#seeds.get(commitment)?.seq <= seq)) {
      this.#seeds.set(commitment, { seed, seq });
    }
  }

  at(seq) {
    return this.#bySeq.get(seq);
  }

  withHash(hash) {
    return this.#byHash.get(hash);
  }

  forksAt(seq) {
    return this.#forks.has(seq);
  }

  seedOf(commitment) {
    return this.#seeds.get(commitment);
  }

  callAt(seq) {
    return this.at(seq)?.kind === "roll_called" ? this.at(seq) : undefined;
  }

  /** The first entry in which `event` happened, if that was before `seq`. */
  firstBefore(event, seq) {
    const first = this.#firsts.get(event);
    return first?.seq < seq ? first : undefined;
  }

  /** Whether an unbroken chain leads to it from the first entry, with every open body. */
  hasAllBefore({ seq, prev }) {
    for (let next; (next = this.at(this.#wholeTo + 1)); this.#wholeTo++) {
      if (!next.sealed && !next.body) break;
      if (next.seq > 1 && next.prev !== this.at(this.#wholeTo).hash) break;
    }
    return seq === 1 || (seq - 1 <= this.#wholeTo && this.at(seq - 1)?.hash === prev);
  }

  /** The entry that committed to the seeds in use at `entry`, if an unbroken chain leads there. */
  committerFor(entry) {
    const walked = [];
    for (let later = entry; ;) {
      const seen = this.at(later.seq - 1);
      if (!seen || seen.hash !== later.prev) return null;
      const committer = commits(seen) ? seen : seen.committer;
      if (committer) {
        for (const each of walked) each.committer = committer; // Keeps a whole log linear.
        return committer.body?.commitments ? committer : null;
      }
      walked.push((later = seen));
    }
  }
}

async function neededLater(kind, body) {
  if (kind === "roll") return { draw: body.draw };
  if (kind === "entry_unsealed")
    return { seq: body.seq, body_hash: await digest(body.body ?? null) };
  return body;
}

const startsRotation = ({ kind, sealed }) => kind === "seed_revealed" && !sealed;
const commits = (entry) => entry.kind === "campaign_opened" || startsRotation(entry);

/** What happens in an entry that may happen only once: each in a name, and in words. */
function eventsOf(entry) {
  const { kind, author, body } = entry;
  const event = (words, ...name) => [JSON.stringify(name), words];
  if (commits(entry)) {
    const commitments = [body.commitments?.public, body.commitments?.hidden];
    return commitments.map((each) => event("committed to the same seed", "commitment", each));
  }
  switch (kind) {
    case "roll":
      return [event("used the same nonce", author, body.draw?.nonce_by, body.draw?.nonce)];
    case "key_issued":
      return [event("issued a key with the same id", kind, body.id)];
    case "key_revoked":
      return [event("revoked the same key", kind, body.id)];
    case "roll_voided":
    case "entry_unsealed":
    case "call_cancelled":
      return [event(`did the same to entry ${body.seq}`, kind, body.seq)];
    default:
      return [];
  }
}

/**
 * A fault is reported as soon as it can be seen. That there is none may take every earlier entry to
 * say, and until they have been read the check is left out.
 */
function checkAgainstLog(entry, log) {
  const whole = log.hasAllBefore(entry);
  const earlier = (...name) => log.firstBefore(JSON.stringify(name), entry.seq);
  const checks = {};
  for (const [name, faultsOf, complete, sound] of [
    ["form", faultsOfForm, entry.body && KINDS.has(entry.kind), "It has the form of its kind."],
    ["key", faultsOfKey, whole, "Its author held a key that could write it."],
    ["history", faultsOfHistory, whole, "What can be read of the log before it allows it."],
  ]) {
    const check = orFail(() => {
      const [fault] = faultsOf(entry, { log, whole, earlier });
      return fault ? failed(fault) : complete && passed(sound);
    });
    if (check) checks[name] = check;
  }
  return checks;
}

function* faultsOfForm(entry) {
  const { seq, kind, author, sealed, body } = entry;
  if ((kind === "campaign_opened") !== (seq === 1)) yield "The first entry alone opens a campaign.";
  if (!KINDS.has(kind)) return;
  if (sealed && !KINDS.get(kind).sealable) yield "It is sealed, and its kind is for all to see.";
  if (!body) return;
  if (!/^[0-9a-f]{32}$/.test(body.salt)) yield "Its salt is not 16 bytes.";
  if (sealed !== "visibility" in body)
    yield "Its header and body disagree on whether it is sealed.";
  if (commits(entry) && body.commitments.public === body.commitments.hidden) {
    yield "It commits to one seed as both the public and the hidden one.";
  }
  if (kind !== "roll") return;
  const { nonce_by, position } = body.draw;
  if (!["client", "service"].includes(nonce_by))
    yield "Its nonce is by neither client nor service.";
  if (!isWholeFrom(0, LONGEST_BATCH, position)) yield "No batch has such a position.";
  if (body.visibility === "private" && body.reader !== author)
    yield "It is private to another key.";
}

function* faultsOfKey({ kind, author, body }, { whole, earlier }) {
  const revoked = earlier("key_revoked", author);
  if (revoked) yield `Entry ${revoked.seq} had revoked its author's key.`;
  const issued = author === "admin" ? ADMIN : earlier("key_issued", author)?.body;
  if (!issued && whole) yield "Its author was never issued a key.";
  if (issued && body && !isSameKey(issued, body.by)) yield "Its `by` is not its author's key.";
  if (kind === "campaign_deleted" && author !== "admin") yield "Only the admin deletes a campaign.";
  const role = (issued ?? body?.by)?.role;
  if (ROLES.includes(role) && KINDS.get(kind)?.writers.includes(role) === false) {
    yield `Its author's role is ${role}, which may not write it.`;
  }
}

function* faultsOfHistory(entry, past) {
  const { seq, kind, sealed, body } = entry;
  if (seq > past.log.endsAt) yield `Entry ${past.log.endsAt} had deleted the campaign.`;
  const before = past.log.withHash(entry.prev);
  if (before && startsRotation(before) !== (kind === "seed_revealed" && sealed)) {
    yield "A rotation reveals the public seed and, in the very next entry, the hidden one.";
  }
  if (!body) return;
  const batchStart = kind === "roll" ? seq - body.draw.position : seq;
  for (const [event, words] of eventsOf(entry)) {
    const first = past.log.firstBefore(event, batchStart);
    if (first) yield `Entry ${first.seq} ${words}.`;
  }
  if (kind === "roll") yield* faultsOfBatch(entry, past);
  if (kind === "key_revoked" || kind === "token_replaced") yield* faultsOfKeyChange(entry, past);
  if (["roll_voided", "entry_unsealed", "call_cancelled"].includes(kind)) {
    yield* faultsOfTarget(entry, past);
  }
}

/** With a free choice of position, a service could choose among several sets of dice. */
function* faultsOfBatch({ seq, author, body: { draw } }, { log }) {
  for (let position = 0; position < Math.min(draw.position, LONGEST_BATCH); position++) {
    const place = seq - draw.position + position;
    const other = log.at(place);
    const { nonce, nonce_by, position: shown } = other?.body?.draw ?? { ...draw, position };
    const inBatch = nonce === draw.nonce && nonce_by === draw.nonce_by && shown === position;
    if (place < 1 || !inBatch || (other && (other.kind !== "roll" || other.author !== author))) {
      yield `It claims position ${draw.position} in a batch that is not there.`;
    }
  }
}

function* faultsOfKeyChange({ body }, { whole, earlier }) {
  const issued = earlier("key_issued", body.id);
  if (issued ? !isSameKey(issued.body, body) : whole) yield "No such key had been issued.";
  if (earlier("key_revoked", body.id)) yield "That key had been revoked.";
}

function* faultsOfTarget({ seq, kind, sealed, body }, { log, whole, earlier }) {
  if (!isWholeFrom(1, seq - 1, body.seq)) yield "It names no earlier entry.";
  const target = log.at(body.seq);
  if (!target) return;
  if (kind === "entry_unsealed") {
    if (!target.sealed) yield `Entry ${body.seq} was never sealed.`;
    const shown = log.at(seq).body?.body_hash;
    if (shown !== target.body_hash) yield `The body that it shows is not entry ${body.seq}'s.`;
    return;
  }
  const wanted = kind === "roll_voided" ? "roll" : "roll_called";
  if (target.kind !== wanted) yield `Entry ${body.seq} is not of the kind ${wanted}.`;
  const hidden = target.sealed && !earlier("entry_unsealed", body.seq);
  if (sealed ? !hidden : hidden && whole) yield `It is not as hidden as entry ${body.seq} was.`;
}

const isSameKey = (one, other) => one.name === other.name && one.role === other.role;
const isWholeFrom = (low, high, value) => Number.isInteger(value) && value >= low && value <= high;

function hasPossibleFaces({ sides, faces, fate }) {
  return faces.every((face) => isWholeFrom(1, sides, face + (fate ? FATE_OFFSET : 0)));
}

async function checkBody({ body, body_hash, sealed }) {
  if (body === null) {
    return sealed ? unchecked("It is sealed.") : failed("It is not sealed, yet it was withheld.");
  }
  if (!isObject(body)) return failed("It is not an object.");
  return (await digest(body)) === body_hash
    ? passed("It matches the hash in the header.")
    : failed("It does not match the hash in the header.");
}

function reportOf(seq, checks) {
  const statuses = Object.values(checks).map((check) => check.status);
  const whole = statuses.includes("unchecked") ? "incomplete" : "passed";
  return { seq, status: statuses.includes("failed") ? "failed" : whole, checks };
}

/** An entry so misshapen that a check throws has failed that check. */
function orFail(check) {
  const malformed = (error) => failed(`It is malformed: ${error.message}`);
  try {
    const outcome = check();
    return outcome instanceof Promise ? outcome.catch(malformed) : outcome;
  } catch (error) {
    return malformed(error);
  }
}

// ---- Foundry VTT

const FOUNDRY_MARKS = ["success", "failure", "discarded", "rerolled", "exploded"];

export function dieTerms({ body, explanation }) {
  return (body?.dice ?? []).map(({ group, sides, faces, fate }) => {
    const allMarks = faces.map((_, index) => explanation?.marks[group]?.[index] ?? []);
    const counts = explanation ? countsOf(body, group, allMarks) : [];
    const results = allMarks.map((marks, index) => {
      const shared = marks.filter((mark) => FOUNDRY_MARKS.includes(mark));
      const active = !marks.includes("discarded") && !marks.includes("rerolled");
      return {
        result: faces[index],
        active,
        ...(active && counts[index] !== undefined && { count: counts[index] }),
        ...Object.fromEntries(shared.map((mark) => [mark, true])),
      };
    });
    // Foundry's `number` leaves out the die that each explosion and each reroll added.
    const added = ["exploded", "rerolled"].flatMap((mark) => results.filter((die) => die[mark]));
    return {
      class: fate ? "FateDie" : "Die",
      number: faces.length - added.length,
      faces: sides,
      results,
      options: { group },
      evaluated: true,
    };
  });
}

/** What each die of a group counts as. A die that counts as its face has no count. */
function countsOf({ request, result }, group, allMarks) {
  const by = (worths) => allMarks.map((marks) => worths[marks.find((it) => it in worths)] ?? 0);
  if (request.system === "notation") return countsInNotation(request.expression, group, allMarks);
  if (request.system === "three-rule") return by({ success: 1, double: 0.5 });
  if (request.system === "pip-combat") return group === "damage" ? [] : by({ success: 1 });
  const isPool = ["successes", "hits"].some((figure) => figure in (result.figures ?? {}));
  return isPool ? by({ success: 1, crit: 1, cancelled: -1 }) : [];
}

const NAME = /@\{[^}]*\}|@[\p{L}\p{N}_]+/gu;
const LABEL = /(?<!\[)\[[^[\]]*\]/g;
const MODIFIER =
  /(min|max|c[sf]|df|[kd][hl]?|r[ro]?|xo?|!!?|(?=[<>=]))([<>=]+-?\d+|\d*(?:[<>=]+-?\d+)?)/g;
const DICE_TERM =
  /(?<!\p{L})[dwкд](?:\d+|[%f]|\((?:[^()]|\([^()]*\))*\))((?:[a-z\d!<>=]|(?<=[<>=])-)*)/gu;

/** Marks do not say whether a failure is counted or deducted, so this reads the modifiers. */
function countsInNotation(expression, group, allMarks) {
  const plain = expression.normalize("NFKC").toLowerCase().replace(NAME, "1").replace(LABEL, "");
  const written = Array.from(plain.matchAll(DICE_TERM))[group]?.[1] ?? "";
  const modifiers = Array.from(written.matchAll(MODIFIER)).filter(([whole]) => whole);
  const last = (name) => modifiers.findLastIndex(([, each]) => name.test(each));
  const bound = (name) => modifiers[last(name)] && Number(modifiers[last(name)][2]);
  const worths = {
    success: 1,
    failure: last(/df/) > last(/cf/) ? -1 : 1,
    raised: bound(/min/),
    lowered: bound(/max/),
  };
  const counting = last(/^(c[sf])?$/);
  // A die that is added after the counting has missed it.
  const added = allMarks.flat().filter((mark) => mark === "exploded" || mark === "rerolled").length;
  const counted = last(/^[rx!]/) > counting ? allMarks.length - added : allMarks.length;
  return allMarks.map((marks, index) => {
    const worth = worths[marks.find((it) => it in worths)];
    return worth ?? (counting >= 0 && index < counted ? 0 : undefined);
  });
}
