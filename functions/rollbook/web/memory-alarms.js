// Each alarm and notice: what it says, what evidence it keeps, and which of them a record holds.

import { newIdempotencyKey } from "./rollbook.js";

/** @import { Alarm, AlarmKind, Flag, Jwks, Receipt, Sent, SignedEntry } from "./rollbook.js" */
/** @import { Remembered } from "./memory-record.js" */

const NOTICES = ["key_replaced", "seed_changed", "memory_failed"];
/** @type {Flag["kind"][]} */
const FLAGS = ["wrong_answer", "seed_changed"];
const RECEIPT = "format campaign seq kind at author sealed kid prev body_hash hash signature";
const ALARMS_OF_A_KIND = 10;
const EVENTS_OF_A_KIND = 200;
// So that a service cannot fill the store.
const LONGEST_FIELD = 200;
const LONGEST_TEXT = 600;
const LONGEST_BODY = 100_000;
const DEEPEST_BODY = 32;
const SAVE_IT = "Save the evidence, and ask whoever runs the service.";

/** Whether it is safe to store, copy and print. @param {unknown} value */
export function isShortValue(value) {
  return value !== undefined && typeof value !== "object" && `${value}`.length <= LONGEST_FIELD;
}

/** @param {unknown} value @param {number} levels @returns {boolean} */
function isShallow(value, levels) {
  if (value === null || typeof value !== "object") return true;
  return levels > 0 && Object.values(value).every((each) => isShallow(each, levels - 1));
}

/** @param {any} entry It may have any shape. @returns {Receipt} */
export function receiptFor(entry) {
  const fields = RECEIPT.split(" ").filter((name) => isShortValue(entry?.[name]));
  return /** @type {Receipt} */ (Object.fromEntries(fields.map((name) => [name, entry[name]])));
}

/** @param {any} entry */
function withBody(entry) {
  const body = entry?.body ?? null;
  const fits = isShallow(body, DEEPEST_BODY) && JSON.stringify(body).length <= LONGEST_BODY;
  return { ...receiptFor(entry), ...(fits && { body }) };
}

/** @param {any} entry */
const named = (entry) => (Number.isInteger(entry?.seq) ? `Entry ${entry.seq}` : "An entry");

/**
 * @param {AlarmKind} kind
 * @param {any} about The entry whose hash names the event. Without one, it is like no other.
 * @param {Partial<Alarm> & { text: string }} fields
 * @returns {Alarm}
 */
function newAlarm(kind, about, { text, ...fields }) {
  const { seq, hash } = receiptFor(about);
  // A service might give one entry as its answer to several requests.
  const request = kind === "wrong_answer" ? `:${fields.sent?.key}` : "";
  return {
    id: `${kind}:${hash ?? newIdempotencyKey()}${request}`,
    kind,
    level: NOTICES.includes(kind) ? "notice" : "alarm",
    seq: Number.isInteger(seq) ? seq : null,
    at: new Date().toISOString(),
    text: text.length > LONGEST_TEXT ? `${text.slice(0, LONGEST_TEXT)}…` : text,
    acknowledged: false,
    kept: [],
    seen: [],
    ...fields,
  };
}

/** @param {Receipt[]} kept @param {Receipt[]} seen @param {number} end */
export function shortened(kept, seen, end) {
  const last = kept[kept.length - 1];
  const text = `The log ends at entry ${end}, but this client has seen entry ${last.seq}.`;
  return newAlarm("shortened", last, { kept, seen, text: `${text} ${SAVE_IT}` });
}

/** @param {Receipt[]} kept @param {Receipt[]} seen */
export function forked(kept, seen) {
  const { seq } = kept[0];
  const text = `The log has been rewritten: entry ${seq} is not the one that this client saw.`;
  return newAlarm("forked", kept[0], { kept, seen, text: `${text} ${SAVE_IT}` });
}

/** @param {Receipt[]} kept @param {Receipt[]} seen @param {{ seq: number, at: string }} restore */
export function restored(kept, seen, { seq, at }) {
  const last = kept[kept.length - 1];
  const text =
    `The service says that it was restored from a backup at ${at}. What came after entry ${seq} ` +
    `is lost, and this client had seen up to entry ${last.seq}. Ask whoever runs the service.`;
  return newAlarm("restored", last, { kept, seen, text });
}

/** @param {SignedEntry} entry @param {Jwks} jwks */
export function unannouncedKey(entry, jwks) {
  const text =
    `${named(entry)} is signed by a key that the pinned key has not announced. Ask whoever runs ` +
    "the service. Acknowledging this trusts any keys that the service listed.";
  return newAlarm("unannounced_key", entry, { seen: [receiptFor(entry)], jwks, text });
}

/** @param {SignedEntry} entry @param {boolean} checked Whether the announcement's signature was. */
export function keyReplaced(entry, checked) {
  const text = checked
    ? "The service has a new signing key, which its old key announced. Nothing is wrong."
    : "The service has a new signing key. This page cannot check that its old key announced it.";
  return newAlarm("key_replaced", entry, { seen: [receiptFor(entry)], text });
}

/** @param {SignedEntry} entry @param {string} why @param {boolean} [own] If it is her answer. */
export function falseEntry(entry, why, own) {
  const text = `${named(entry)} fails its checks. ${why} ${SAVE_IT}`;
  return newAlarm("false_entry", entry, { seen: [(own ? withBody : receiptFor)(entry)], text });
}

/** @param {{ seq: number, hash: string }} head @param {number} seq */
export function withheld(head, seq) {
  const text = `The log should run to entry ${head.seq}, but the service left out entry ${seq}.`;
  return newAlarm("false_entry", head, { seq, text: `${text} ${SAVE_IT}` });
}

/** @param {SignedEntry | undefined} entry @param {Sent} sent @param {string[]} faults */
export function wrongAnswer(entry, sent, faults) {
  const text = `${named(entry)} is not what this client asked for. ${faults.join(" ")} ${SAVE_IT}`;
  return newAlarm("wrong_answer", entry, { seen: entry ? [withBody(entry)] : [], sent, text });
}

/** @param {Receipt} entry */
export function seedChanged(entry) {
  const text =
    `The seeds changed between the request for entry ${entry.seq} and its answer. That happens ` +
    "when someone reveals them at that moment, but it is also how whoever runs the service would " +
    "dodge a roll that he foresaw.";
  return newAlarm("seed_changed", entry, { seen: [withBody(entry)], text });
}

/** @param {string} text */
export function memoryFailed(text) {
  return newAlarm("memory_failed", null, { text });
}

/** Whether the event is new. @param {Remembered} record @param {Alarm} alarm */
export function keep(record, alarm) {
  const { id, kind, text } = alarm;
  if (record.raised.some((each) => each.id === id)) return false;
  const events = record.raised.filter((each) => each.id.startsWith(`${kind}:`));
  if (events.length >= EVENTS_OF_A_KIND) record.raised.splice(record.raised.indexOf(events[0]), 1);
  record.raised.push({ id, text: FLAGS.some((flag) => flag === kind) ? text : "" });

  const alike = record.alarms.filter((each) => each.kind === kind);
  if (alike.length >= ALARMS_OF_A_KIND) {
    const spent = alike.find((each) => each.acknowledged);
    if (!spent) return true;
    record.alarms.splice(record.alarms.indexOf(spent), 1);
  }
  record.alarms.push(alarm);
  return true;
}

/** @param {Remembered} record @param {SignedEntry} entry @returns {Flag[]} */
export function flagsOn({ raised }, entry) {
  return FLAGS.flatMap((kind) => {
    const event = raised.find(({ id }) =>
      `${id}:`.startsWith(`${kind}:${receiptFor(entry).hash}:`),
    );
    return event ? [{ kind, text: event.text }] : [];
  });
}
