// Making a thing once, however many answers are lost. An attempt is kept in the browser from before
// it is sent until it is answered, so the same request goes on with it, after a reload too.

import { newIdempotencyKey, TemporaryError } from "../../rollbook.js";
import { fill, h } from "./dom.js";
import { changed } from "./fields.js";
import { action } from "./presses.js";
import { stored } from "./storage.js";

const MOST_KEPT = 10;
const KEPT_MS = 3_600_000;
const MOST_REMAKES = 10;

const UNANSWERED =
  "No answer came to this. Press the button again to finish it: it is made only once.";

/**
 * @typedef {object} Attempt
 * @property {string} idempotencyKey
 * @property {Record<string, any>} notes What its earlier tries have learnt.
 * @property {(notes: object) => void} note
 */

/** @typedef {{request: any, idempotencyKey: string, notes: object, at: number}} Kept */

/** @param {string} name */
function attemptsKeptAs(name) {
  const kept = stored("localStorage", name);
  /** @returns {Kept[]} The latest first. */
  const all = () =>
    (kept.read() ?? []).filter((/** @type {Kept} */ it) => Date.now() - it.at < KEPT_MS);
  /** @param {unknown} request @returns {(attempt: Kept) => boolean} */
  const isFor = (request) => (it) => JSON.stringify(it.request) === JSON.stringify(request);
  return {
    latest: () => all().at(0),
    find: (/** @type {unknown} */ request) => all().find(isFor(request)),
    /** @param {unknown} request @param {Kept} [attempt] With none, it is dropped. */
    put(request, attempt) {
      const others = all().filter((it) => !isFor(request)(it));
      const now = attempt ? [attempt, ...others].slice(0, MOST_KEPT) : others;
      kept.write(now.length ? now : null);
    },
  };
}

/**
 * @typedef {object} Making
 * @property {string} keptAs The name under which its attempts are stored.
 * @property {import("./fields.js").Field} fields
 * @property {string} verb
 * @property {(request: any) => Promise<boolean>} [mayStart] Asked of a new request only.
 * @property {(request: any, attempt: Attempt) => Promise<unknown>} make
 */

/** @param {Making} making */
export function makingForm({ keptAs, fields, verb, mayStart, make }) {
  const attempts = attemptsKeptAs(keptAs);
  const [trouble, advice] = [h("div"), h("div")];
  const advise = () =>
    fill(advice, attempts.find(fields.get()) && h("p.notice", { role: "status" }, UNANSWERED));
  /** @param {unknown} [request] */
  const show = (request) => {
    fields.set(request);
    changed(fields.node);
  };

  async function submit() {
    const request = fields.get();
    const earlier = attempts.find(request);
    if (!earlier && mayStart && !(await mayStart(request))) return;
    const { idempotencyKey = newIdempotencyKey(), notes = {} } = earlier ?? {};
    const note = (/** @type {object} */ more) => {
      Object.assign(notes, more);
      attempts.put(request, { request, idempotencyKey, notes, at: Date.now() });
    };
    note({});
    fill(advice);
    try {
      await make(request, { idempotencyKey, notes, note });
    } catch (error) {
      if (!(error instanceof TemporaryError)) attempts.put(request);
      advise();
      throw error;
    }
    attempts.put(request);
    show();
  }

  const form = h(
    "form.stack",
    { oninput: () => form.matches(".busy") || advise(), onsubmit: action(submit, trouble, fields) },
    fields.node,
    trouble,
    advice,
    h("div.buttons.start", h("button.primary", verb)),
  );
  show(attempts.latest()?.request);
  return form;
}

/**
 * A repeated request gives what the first one made, which may since have been withdrawn or revoked.
 * Then this makes another, and that too only once.
 * @template Made
 * @param {{idempotencyKey: string}} once
 * @param {(once: {idempotencyKey: string}) => Promise<Made>} make
 * @param {(made: Made) => boolean} works
 */
export async function makeWorking({ idempotencyKey }, make, works) {
  for (let count = 0; count < MOST_REMAKES; count++) {
    const made = await make({ idempotencyKey: `${idempotencyKey}-${count}` });
    if (works(made)) return made;
  }
  throw new Error("Each one that was made had been withdrawn already. Try again.");
}
