// Rollbook's client, for browsers and Node 20. It is one file so that it can be copied or imported
// by URL. In order: errors, the client, the bytes of format 1, the verifier, Foundry's die terms.
// rollbook.d.ts documents what is exported.

// ---- Errors

export class RollbookError extends Error {
  name = "RollbookError";

  constructor(message, { status, code, requestId, errors, retryAfter, ...options } = {}) {
    super(message, options);
    this.status = status ?? null;
    this.code = code ?? "unexpected_answer";
    this.requestId = requestId ?? null;
    this.errors = errors ?? [];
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

/** The JSON of a good answer. A gateway or a proxy may answer too, and with anything at all. */
function readAnswer({ ok, status, headers }, text) {
  let json = null;
  try {
    json = JSON.parse(text);
  } catch {
    // Reported below, with the status.
  }
  if (ok && json) return json;
  const Refusal = ERRORS_BY_STATUS[status] ?? (status >= 500 ? UnavailableError : RollbookError);
  throw new Refusal(json?.detail ?? `An answer came with status ${status}, but not Rollbook's.`, {
    status,
    code: json?.code,
    errors: json?.errors,
    requestId: json?.request_id,
    retryAfter: Number(headers.get("Retry-After")) || null,
  });
}

// ---- The client

const PAGE_LIMIT = 500;
const FIRST_PAUSE_MS = 250;
const LONGEST_PAUSE_MS = 8000;

export function campaignOf(token) {
  return /^rbk\.([\w-]+)\.[\w-]+\.[\w-]+$/.exec(token)?.[1] ?? null;
}

// Not `randomUUID`: a page on plain http has only `getRandomValues`.
export function newIdempotencyKey() {
  return toHex(crypto.getRandomValues(new Uint8Array(16)));
}

export class Rollbook {
  #options;
  #headers = {};
  #nonces = new WeakMap();
  #verifier;
  #verifiedTo = 0;

  constructor(options) {
    const { url, campaign, actingAs, timeout = 10_000, retryFor = 60_000 } = options;
    const token = options.token?.trim();
    if (!/^https?:\/\/./i.test(url)) throw new TypeError("url must start with http:// or https://");
    if (token && !/^[ -~]+$/.test(token)) throw new TypeError("A token is ASCII, on one line.");
    this.url = String(url).replace(/\/+$/, "");
    this.campaign = campaign || campaignOf(token);
    this.#options = { ...options, timeout, retryFor };
    if (token) this.#headers.Authorization = `Bearer ${token}`;
    // Sent even if empty or undefined, to be refused: an unset user id must not act as the admin.
    if ("actingAs" in options) this.#headers["Rollbook-As"] = actingAs ?? "";
    this.#verifier = new Verifier({ campaign: this.campaign, jwks: options.jwks });
  }

  with(options) {
    return new Rollbook({ ...this.#options, ...options });
  }

  async roll(request, { idempotencyKey = newIdempotencyKey(), signal } = {}) {
    const entry = await this.#append("/rolls", request, { idempotencyKey, signal });
    this.#nonces.set(entry, idempotencyKey);
    return entry;
  }

  async rollBatch(rolls, { idempotencyKey = newIdempotencyKey(), signal } = {}) {
    const { items } = await this.#append("/rolls/batch", { rolls }, { idempotencyKey, signal });
    for (const entry of items) this.#nonces.set(entry, idempotencyKey);
    return items;
  }

  async odds(request, { signal } = {}) {
    return this.#send("POST", this.#path("/odds"), { body: request, signal });
  }

  async entry(seq, { signal } = {}) {
    return this.#send("GET", this.#path(`/entries/${segment(seq)}`), { signal });
  }

  async *entries({ signal, ...query } = {}) {
    yield* this.#list(this.#path("/entries"), { limit: PAGE_LIMIT, ...query }, signal);
  }

  async *rolls({ signal, ...query } = {}) {
    yield* this.#list(this.#path("/rolls"), query, signal);
  }

  async *follow({ after = 0, interval = 1000, signal, onPoll } = {}) {
    const impatient = this.with({ retryFor: 0 });
    for (let failures = 0; !signal?.aborted;) {
      let trouble = null;
      try {
        for await (const entry of impatient.entries({ after, signal })) {
          if (signal?.aborted) return;
          if (entry.seq !== Number(after) + 1) throw gapAfter(after);
          after = entry.seq;
          yield entry;
        }
        failures = 0;
      } catch (error) {
        if (signal?.aborted) return;
        if (!(error instanceof TemporaryError)) throw error;
        trouble = error;
      }
      onPoll?.(trouble);
      await sleep(Math.max(interval, trouble ? pauseAfter(trouble, failures++) : 0), signal);
    }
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
    for await (const each of this.entries({ after: this.#verifiedTo, signal })) {
      await this.#trustSignerOf(each, signal);
      await this.#verifier.add(each);
      this.#verifiedTo = each.seq;
    }
    await this.#trustSignerOf(entry, signal);
    const report = await this.#verifier.check(entry, { nonce: this.#nonces.get(entry) });
    if (entry.seq <= this.#verifiedTo) return report;
    const chain = failed(`The log ends at entry ${this.#verifiedTo}, without it.`);
    return { ...report, status: "failed", checks: { ...report.checks, chain } };
  }

  async stats({ signal, ...query } = {}) {
    return this.#send("GET", this.#path("/stats"), { query, signal });
  }

  async review({ signal, ...query } = {}) {
    return this.#send("GET", this.#path("/review"), { query, signal });
  }

  async *characters({ signal } = {}) {
    yield* this.#list(this.#path("/characters"), { limit: PAGE_LIMIT }, signal);
  }

  async character(id, { signal } = {}) {
    return this.#send("GET", this.#path(`/characters/${segment(id)}`), { signal });
  }

  async putCharacter(id, sheet, options) {
    return this.#write("PUT", `/characters/${segment(id)}`, sheet, options);
  }

  async changeCharacter(id, change, options) {
    return this.#write("PATCH", `/characters/${segment(id)}`, change, options);
  }

  async retireCharacter(id, options) {
    return this.#write("DELETE", `/characters/${segment(id)}`, undefined, options);
  }

  async call(calls, options) {
    return (await this.#append("/calls", { calls }, options)).items;
  }

  async *calls({ signal } = {}) {
    yield* this.#list(this.#path("/calls"), { limit: PAGE_LIMIT }, signal);
  }

  async answer(seq, { idempotencyKey = newIdempotencyKey(), signal, ...choices } = {}) {
    const rest = `/entries/${segment(seq)}/answer`;
    const entry = await this.#append(rest, choices, { idempotencyKey, signal });
    this.#nonces.set(entry, idempotencyKey);
    return entry;
  }

  async cancel(seq, reason, options) {
    return this.#append(`/entries/${segment(seq)}/cancel`, { reason }, options);
  }

  async void(seq, reason, options) {
    return this.#append(`/entries/${segment(seq)}/void`, { reason }, options);
  }

  async unseal(seq, { confirm = false, ...options } = {}) {
    return this.#append(`/entries/${segment(seq)}/unseal`, { confirm }, options);
  }

  async rotateSeeds(options) {
    return (await this.#append("/seeds/rotate", {}, options)).items;
  }

  async getCampaign({ signal } = {}) {
    return this.#send("GET", this.#path(""), { signal });
  }

  async changeSettings(change, { signal } = {}) {
    return this.#send("PATCH", this.#path(""), { body: change, signal });
  }

  async *keys({ signal } = {}) {
    yield* this.#list(this.#path("/keys"), {}, signal);
  }

  async issueKey({ name, role }, options) {
    return this.#append("/keys", { name, role }, options);
  }

  async replaceToken(keyId, options) {
    return this.#append(`/keys/${segment(keyId)}/token`, {}, options);
  }

  async revokeKey(keyId, { signal } = {}) {
    return this.#send("DELETE", this.#path(`/keys/${segment(keyId)}`), { signal });
  }

  async *campaigns({ signal } = {}) {
    yield* this.#list("/v1/campaigns", {}, signal);
  }

  async openCampaign(settings, { signal } = {}) {
    // The id is what makes a retry safe here.
    const id = settings.id || newIdempotencyKey().slice(0, 16);
    try {
      return await this.#send("POST", "/v1/campaigns", { body: { ...settings, id }, signal });
    } catch (error) {
      if (settings.id || error.code !== "campaign_exists") throw error;
    }
    // No one else knows that id, so an attempt landed, and its answer was lost with the token.
    const opened = this.with({ campaign: id });
    const { value: first } = await opened.keys({ signal }).next();
    const key = await opened.replaceToken(first.id, { signal });
    return { campaign: await opened.getCampaign({ signal }), key };
  }

  async systems({ signal } = {}) {
    return (await this.#send("GET", "/v1/systems", { signal })).items;
  }

  async jwks({ signal } = {}) {
    return this.#send("GET", "/.well-known/jwks.json", { signal });
  }

  async #trustSignerOf(entry, signal) {
    if (this.#options.jwks || (await this.#verifier.knowsSigner(entry))) return;
    this.#verifier.trust(await this.jwks({ signal }));
  }

  #path(rest) {
    if (!this.campaign) throw new TypeError("This token names no campaign: pass `campaign`.");
    return `/v1/campaigns/${segment(this.campaign)}${rest}`;
  }

  async *#list(path, query, signal) {
    let cursor = null;
    do {
      const page = await this.#send("GET", path, { query: { ...query, cursor }, signal });
      yield* page.items;
      cursor = page.next;
    } while (cursor);
  }

  async #append(rest, body, options) {
    return this.#write("POST", rest, body, options);
  }

  async #write(method, rest, body, { idempotencyKey = newIdempotencyKey(), signal } = {}) {
    const headers = { "Idempotency-Key": idempotencyKey };
    try {
      return await this.#send(method, this.#path(rest), { body, headers, signal });
    } catch (error) {
      if (error instanceof RollbookError) error.idempotencyKey = idempotencyKey;
      throw error;
    }
  }

  /** Every request here is safe to repeat: it changes nothing, or it carries its own identity. */
  async #send(method, path, { query = {}, body, headers, signal }) {
    const url = this.url + path + queryString(query);
    const type = body === undefined ? {} : { "Content-Type": "application/json" };
    const request = {
      method,
      headers: new Headers({ ...this.#headers, ...type, ...headers }),
      body: JSON.stringify(body),
      cache: "no-store",
    };
    const deadline = performance.now() + this.#options.retryFor;
    for (let failures = 0; ; failures++) {
      try {
        return await this.#attempt(url, request, signal);
      } catch (error) {
        if (!(error instanceof TemporaryError)) throw error;
        const pause = pauseAfter(error, failures);
        if (performance.now() + pause > deadline) throw error;
        await sleep(pause, signal);
      }
    }
  }

  async #attempt(url, request, signal) {
    signal?.throwIfAborted();
    const { timeout, fetch = globalThis.fetch } = this.#options;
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
    return readAnswer(response, text);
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

/** Jittered, so that a table that was refused together does not come back together. */
function pauseAfter(error, failures) {
  const backoff = Math.min(FIRST_PAUSE_MS * 2 ** failures, LONGEST_PAUSE_MS);
  return 1000 * (error.retryAfter ?? 0) + backoff * (0.5 + Math.random() / 2);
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

// ---- The verifier

const KINDS = [
  ...["campaign_opened", "settings_changed", "key_issued", "key_revoked", "token_replaced"],
  ...["roll", "roll_voided", "entry_unsealed", "seed_revealed"],
  ...["character_set", "secret_sheet_set", "character_retired", "roll_called", "call_cancelled"],
];
const NO_COMMITMENT_SEEN = "The log has not been read back to the seed's commitment.";

const passed = (detail) => ({ status: "passed", detail });
const failed = (detail) => ({ status: "failed", detail });
const unchecked = (detail) => ({ status: "unchecked", detail });

export function whyCannotVerify() {
  if (globalThis.crypto?.subtle) return null;
  return "Browsers offer WebCrypto only to pages on https or on localhost, and this is neither.";
}

export class Verifier {
  #campaign;
  #jwks = new Map(); // By the key itself, `x`: a `kid` that comes with a key is only a claim.
  #signers = null;
  #seen = new Map(); // By seq: what other entries are checked against.
  #forked = new Set();
  #seeds = new Map(); // By commitment.

  constructor({ campaign, jwks }) {
    this.#campaign = campaign;
    if (jwks) this.trust(jwks);
  }

  trust(jwks) {
    for (const jwk of jwks.keys) if (jwk.crv === "Ed25519") this.#jwks.set(jwk.x, jwk);
    this.#signers = null;
  }

  async knowsSigner(entry) {
    return whyCannotVerify() ? this.#jwks.size > 0 : Boolean(await this.#signer(entry.kid));
  }

  async add(entry) {
    await this.#admit(entry);
  }

  async check(entry, { nonce } = {}) {
    const checks = await this.#admit(entry);
    const note = async (name, check) => (checks[name] = await orFail(check));
    const draw = checks.body.status === "passed" ? entry.body.draw : null;

    if (!this.#obstacleTo(entry)) {
      await note("chain", () => this.#checkChain(entry));
      if (!KINDS.includes(entry.kind))
        checks.kind = unchecked("This client does not know its kind.");
    }
    const more = { roll: "dice", seed_revealed: "seed" }[entry.kind];
    if (more && checks.body.status !== "passed") {
      checks[more] = unchecked("That takes a body that has been checked.");
    } else if (more) {
      await note(more, () => (more === "dice" ? this.#checkDice(entry) : this.#checkSeed(entry)));
    }
    if (nonce !== undefined) checks.nonce = checkNonce(draw, nonce);

    const statuses = Object.values(checks).map((check) => check.status);
    const whole = statuses.includes("unchecked") ? "incomplete" : "passed";
    return { seq: entry.seq, status: statuses.includes("failed") ? "failed" : whole, checks };
  }

  #obstacleTo({ format }) {
    const newer = Number.isInteger(format) && format > FORMAT;
    return newer ? `This client does not know format ${format}.` : whyCannotVerify();
  }

  /** Checks what an entry shows by itself, and learns from as much of it as holds. */
  async #admit(entry) {
    const obstacle = this.#obstacleTo(entry);
    if (obstacle) {
      return {
        signature: unchecked(obstacle),
        body: unchecked(obstacle),
        chain: unchecked(obstacle),
      };
    }
    const signature = await orFail(() => this.#checkSignature(entry));
    const body = await orFail(() => checkBody(entry));
    if (signature.status !== "failed") {
      await this.#learn(entry, body.status === "passed" ? entry.body : null);
    }
    return { signature, body };
  }

  async #learn({ seq, kind, sealed, hash, prev, at }, body) {
    const commits = kind === "campaign_opened" || (kind === "seed_revealed" && !sealed);
    if (!this.#seen.has(seq)) this.#seen.set(seq, { seq, hash, prev, at, commits });
    const seen = this.#seen.get(seq);
    if (seen.hash !== hash) this.#forked.add(seq);
    else if (commits && body) seen.commitments = body.commitments;

    const seed = { seed_revealed: body?.seed, entry_unsealed: body?.body?.seed }[kind];
    const commitment = seed && (await commitmentTo(seed).catch(() => null));
    if (commitment && !(this.#seeds.get(commitment)?.seq <= seq)) {
      this.#seeds.set(commitment, { seed, seq });
    }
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
      const [x, signature] = [jwk.x, entry.signature].map(fromBase64url);
      const key = await crypto.subtle.importKey("raw", x, "Ed25519", false, ["verify"]);
      const signed = await crypto.subtle.verify("Ed25519", key, signature, utf8(canonical(header)));
      return signed ? passed("The service signed it.") : failed("The service did not sign it.");
    } catch (error) {
      if (error.name !== "NotSupportedError") throw error;
      return unchecked("This browser is too old to check Ed25519 signatures.");
    }
  }

  #checkChain({ seq, prev, at }) {
    if (this.#forked.has(seq)) return failed(`The service signed two entries as number ${seq}.`);
    if (seq === 1) {
      return prev === BEFORE_FIRST ? passed("It starts the log.") : failed("It is not the first.");
    }
    const before = this.#seen.get(seq - 1);
    if (!before) return unchecked(`No sound copy of entry ${seq - 1} has been read.`);
    if (before.hash !== prev) return failed(`It does not follow from entry ${seq - 1}.`);
    if (at < before.at) return failed(`It is dated before entry ${seq - 1}.`);
    return passed(`It follows from entry ${seq - 1}.`);
  }

  /** The entry that committed to the seeds in use at `entry`, if an unbroken chain leads there. */
  #committerFor(entry) {
    const walked = [];
    for (let later = entry; ;) {
      const seen = this.#seen.get(later.seq - 1);
      if (!seen || seen.hash !== later.prev) return null;
      const committer = seen.commits ? seen : seen.committer;
      if (committer) {
        for (const each of walked) each.committer = committer; // Keeps a whole log linear.
        return committer.commitments ? committer : null;
      }
      walked.push((later = seen));
    }
  }

  async #checkDice(entry) {
    const { draw, dice } = entry.body;
    const drawn = dice.filter((group) => group.source === "service");
    if (!drawn.length) return unchecked("The service drew no dice for it.");
    if (dice.some((group) => !["service", "physical"].includes(group.source))) {
      return unchecked("Some of its dice have a source that this client does not know.");
    }
    // Dice that follow from a seed prove nothing, unless that seed was fixed before the roll.
    const committer = this.#committerFor(entry);
    const name = entry.sealed ? "hidden" : "public";
    if (committer && committer.commitments[name] !== draw.commitment) {
      return failed(`It does not use the seed that entry ${committer.seq} committed to.`);
    }
    const revealed = this.#seeds.get(draw.commitment);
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
    const rotation = entry.sealed ? this.#seen.get(entry.seq - 1) : entry;
    const committer = rotation && this.#committerFor(rotation);
    if (!committer) return unchecked(NO_COMMITMENT_SEEN);
    const commitment = committer.commitments[entry.sealed ? "hidden" : "public"];
    return commitment === (await commitmentTo(entry.body.seed))
      ? passed(`It is the seed that entry ${committer.seq} committed to.`)
      : failed(`It is not the seed that entry ${committer.seq} committed to.`);
  }
}

async function checkBody({ body, body_hash, sealed }) {
  if (body === null) {
    return sealed ? unchecked("It is sealed.") : failed("It is not sealed, yet it was withheld.");
  }
  return (await digest(body)) === body_hash
    ? passed("It matches the hash in the header.")
    : failed("It does not match the hash in the header.");
}

function checkNonce(draw, nonce) {
  if (!draw) return unchecked("That takes a body that has been checked.");
  return draw.nonce === nonce && draw.nonce_by === "client"
    ? passed("It records the nonce that this client chose.")
    : failed("It does not record the nonce that this client chose.");
}

/** An entry so misshapen that a check throws has failed that check. */
async function orFail(check) {
  try {
    return await check();
  } catch (error) {
    return failed(`It is malformed: ${error.message}`);
  }
}

// ---- Foundry VTT

const FOUNDRY_MARKS = ["success", "failure", "discarded", "rerolled", "exploded"];

export function dieTerms({ body, explanation }) {
  return (body?.dice ?? []).map(({ group, sides, faces, fate }) => {
    const results = faces.map((result, index) => {
      const marks = explanation?.marks[group]?.[index] ?? [];
      const shared = marks.filter((mark) => FOUNDRY_MARKS.includes(mark));
      const active = !marks.includes("discarded") && !marks.includes("rerolled");
      return { result, active, ...Object.fromEntries(shared.map((mark) => [mark, true])) };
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
