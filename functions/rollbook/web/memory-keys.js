// Pinning the service's signing keys, and following an old key's word to a new one.

import { isShortText, keyReplaced, unannouncedKey } from "./memory-alarms.js";
import { isSignedBy, RollbookError, thumbprint, whyCannotVerify } from "./rollbook.js";

/** @import { Jwks, SignedEntry } from "./rollbook.js" */
/** @import { Remembered, StoredRecord } from "./memory-record.js" */

const STALE_FOR_MS = 1000;
const RETRY_FOR_MS = 1500;
const MOST_KEYS = 100;

/**
 * The keys to trust for these entries, once any new signer among them has been looked into.
 * @param {SignedEntry[]} entries
 * @param {import("./memory-log.js").Through} through
 * @param {boolean} [own] Whether they answer a write, which cannot be asked for again.
 */
export async function keysFor(entries, { stored, client, given, signal }, own) {
  const asker = own ? client.with({ retryFor: RETRY_FOR_MS }) : client;
  const fetchKeys = async () => named(await asker.jwks({ signal }));
  if (!(await stored.read()).keys) {
    const { keys } = await (given ? named(given) : fetchKeys());
    await stored.update((record) => (record.keys ??= keys));
  }
  const strangers = entries.filter((entry) => isStranger(stored.latest, entry));
  if (strangers.length) {
    const jwks = await withSignersOf(strangers, fetchKeys).catch((error) => {
      if (!own || signal?.aborted) throw error;
      return { keys: [] };
    });
    await meet(strangers, jwks, stored);
  }
  return stored.latest.keys ?? [];
}

/**
 * Pins the signers that the key in use has announced, and raises an alarm for the others.
 * @param {SignedEntry[]} strangers
 * @param {Jwks} jwks
 * @param {StoredRecord} stored
 */
async function meet(strangers, jwks, stored) {
  const announced = await isAnnounced(jwks, stored.latest.keys?.[0]);
  for (const entry of strangers) {
    if (!isStranger(stored.latest, entry)) continue;
    const trusted = announced !== false && hasSigner(jwks.keys, entry);
    const alarm = trusted ? keyReplaced(entry, !!announced) : await unannouncedKey(entry, jwks);
    await stored.update((record, raise) => {
      if (!isStranger(record, entry)) return; // Another tab has met it.
      if (trusted) pin(record, jwks);
      raise(alarm);
    });
  }
}

/**
 * One of the service's processes may sign with a key that another does not list yet.
 * @param {SignedEntry[]} entries
 * @param {() => Promise<Jwks>} fetchKeys
 */
async function withSignersOf(entries, fetchKeys) {
  const jwks = await fetchKeys();
  if (entries.every((entry) => hasSigner(jwks.keys, entry))) return jwks;
  await new Promise((wake) => setTimeout(wake, STALE_FOR_MS));
  return fetchKeys();
}

/** @param {Remembered} record @param {Jwks} jwks */
export function pin(record, { keys }) {
  const retired = (record.keys ?? []).filter((old) => !keys.some((key) => key.x === old.x));
  record.keys = [...keys, ...retired];
}

/** @param {Jwks["keys"]} keys @param {SignedEntry} entry */
export function hasSigner(keys, entry) {
  return keys.some(({ kid }) => kid === entry.kid);
}

/**
 * Whether its signer is neither pinned, nor the subject of an open alarm.
 * @param {Remembered} record
 * @param {SignedEntry} entry
 */
export function isStranger({ keys, alarms }, entry) {
  const open = alarms.filter((alarm) => alarm.kind === "unannounced_key" && !alarm.acknowledged);
  return !hasSigner(keys ?? [], entry) && !open.some(({ seen }) => seen[0]?.kid === entry.kid);
}

/**
 * With each `kid` worked out where that can be done: the one that comes with a key is a claim.
 * @param {Jwks} jwks
 * @returns {Promise<Jwks>}
 */
async function named({ keys, announcements }) {
  if (!Array.isArray(keys)) throw new RollbookError("An answer came without its keys.");
  const usable = keys.filter((key) => key?.crv === "Ed25519" && isShortText(key.x));
  const naming = usable.slice(0, MOST_KEYS).map(async ({ crv, x, kid }) => {
    const key = { kty: "OKP", crv, x };
    const claimed = isShortText(kid) ? kid : "";
    return { ...key, kid: whyCannotVerify() ? claimed : await thumbprint(key) };
  });
  const said = (Array.isArray(announcements) ? announcements : [])
    .slice(0, MOST_KEYS)
    .map((each) => ({ kid: each?.kid, signature: each?.signature }))
    .filter((each) => Object.values(each).every(isShortText));
  return { keys: await Promise.all(naming), announcements: said };
}

/**
 * `null` if it claims to be, and this page cannot check signatures.
 * @param {Jwks} jwks
 * @param {Jwks["keys"][number]} [old]
 */
async function isAnnounced({ keys, announcements }, old) {
  const announcement = announcements?.find(({ kid }) => kid === old?.kid);
  if (!old || !announcement) return false;
  if (whyCannotVerify()) return null;
  const message = ["rollbook/1/keys", keys.map(({ kid }) => kid)];
  return isSignedBy(old, message, announcement.signature).catch((error) =>
    error.name === "NotSupportedError" ? null : false,
  );
}
