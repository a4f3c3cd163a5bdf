// Pinning the service's signing keys, and following an old key's word to a new one.

import { isShortValue, keyReplaced, unannouncedKey } from "./memory-alarms.js";
import { isSignedBy, RollbookError, thumbprint, whyCannotVerify } from "./rollbook.js";

/** @import { Jwks, SignedEntry } from "./rollbook.js" */
/** @import { Remembered } from "./memory-record.js" */

const STALE_FOR_MS = 1000;
const MOST_KEYS = 100;

/**
 * The keys to trust for these entries, once any new signer among them has been looked into.
 * @param {SignedEntry[]} entries
 * @param {import("./memory-log.js").Through} through
 * @param {boolean} [own] Whether they answer a write, which cannot be asked for again.
 */
export async function keysFor(entries, { stored, client, given, signal }, own) {
  const fetchKeys = async () => named(await client.jwks({ signal }));
  if (!(await stored.read()).keys) {
    const { keys } = await (given ? named(given) : fetchKeys());
    await stored.update((record) => (record.keys ??= keys));
  }
  const strangers = entries.filter((entry) => isStranger(stored.latest, entry));
  if (strangers.length) {
    const jwks = await withSignersOf(strangers, fetchKeys).catch((error) => {
      if (!own) throw error;
      return { keys: [] };
    });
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
function isStranger({ keys, alarms }, entry) {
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
  const usable = keys.filter((key) => key?.crv === "Ed25519" && isShortValue(key.x));
  const naming = usable.slice(0, MOST_KEYS).map(async ({ crv, x, kid }) => {
    const key = { kty: "OKP", crv, x };
    return {
      ...key,
      kid: whyCannotVerify() ? `${isShortValue(kid) && kid}` : await thumbprint(key),
    };
  });
  const said = (Array.isArray(announcements) ? announcements : [])
    .slice(0, MOST_KEYS)
    .map((each) => ({ kid: each?.kid, signature: each?.signature }))
    .filter((each) => Object.values(each).every(isShortValue));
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
