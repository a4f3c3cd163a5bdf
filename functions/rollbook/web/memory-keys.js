// Pinning the service's signing keys, and following an old key's word to a new one.

import { keyReplaced, unannouncedKey } from "./memory-alarms.js";
import { isSignedBy, RollbookError, thumbprint, whyCannotVerify } from "./rollbook.js";

/** @import { Jwks, Rollbook, SignedEntry } from "./rollbook.js" */
/** @import { Remembered, StoredRecord } from "./memory-record.js" */

const STALE_FOR_MS = 1000;
const MOST_KEYS = 100;

/**
 * The keys to trust for these entries, once any new signer among them has been looked into.
 * @param {SignedEntry[]} entries
 * @param {{ stored: StoredRecord, client: Rollbook, given?: Jwks, signal?: AbortSignal }} through
 */
export async function keysFor(entries, { stored, client, given, signal }) {
  const fetchKeys = async () => named(await client.jwks({ signal }));
  if (!(await stored.read()).keys) {
    const { keys } = await (given ? named(given) : fetchKeys());
    await stored.update((record) => (record.keys ??= keys));
  }
  const strangers = entries.filter((entry) => isStranger(stored.latest, entry));
  if (strangers.length) {
    let jwks = await fetchKeys();
    if (!strangers.every((entry) => hasSigner(jwks.keys, entry))) {
      await new Promise((wake) => setTimeout(wake, STALE_FOR_MS));
      jwks = await fetchKeys();
    }
    const announced = await isAnnounced(jwks, stored.latest.keys?.[0]);
    await stored.update((record, raise) => {
      for (const entry of strangers) {
        if (!isStranger(record, entry)) continue;
        if (announced !== false && hasSigner(jwks.keys, entry)) {
          pin(record, jwks);
          raise(keyReplaced(entry, announced === true));
        } else raise(unannouncedKey(entry, jwks));
      }
    });
  }
  return stored.latest.keys ?? [];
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

/** Neither pinned, nor the subject of an open alarm. @param {Remembered} record @param {SignedEntry} entry */
function isStranger({ keys, alarms }, entry) {
  const open = alarms.filter((alarm) => alarm.kind === "unannounced_key" && !alarm.acknowledged);
  return !hasSigner(keys ?? [], entry) && !open.some(({ seen }) => seen[0]?.kid === entry.kid);
}

/**
 * With each `kid` worked out where that can be done, since the one that comes with a key is a claim.
 * @param {Jwks} jwks
 * @returns {Promise<Jwks>}
 */
async function named({ keys, announcements }) {
  if (!Array.isArray(keys)) throw new RollbookError("An answer came without its keys.");
  const usable = keys.filter((key) => key?.crv === "Ed25519" && /^[\w-]{43}$/.test(key.x));
  const naming = usable.slice(0, MOST_KEYS).map(async ({ crv, x, kid }) => {
    const key = { kty: "OKP", crv, x: String(x) };
    return { ...key, kid: whyCannotVerify() ? String(kid) : await thumbprint(key) };
  });
  const said = Array.isArray(announcements) ? announcements.slice(0, MOST_KEYS) : [];
  return {
    keys: await Promise.all(naming),
    announcements: said.filter((each) => /^[\w-]{86}$/.test(each?.signature)),
  };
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
