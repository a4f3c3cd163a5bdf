// Modal dialogs: showing something, and asking before something is done.

import { newIdempotencyKey, TemporaryError } from "../../rollbook.js";
import { fill, fixture, h, newId } from "./dom.js";
import { toast } from "./notices.js";
import { action, pausePresses } from "./presses.js";
import { raiseShield, SHIELD_MS } from "./shield.js";

/** @param {string} title @param {...unknown} content */
export function showDialog(title, ...content) {
  const id = newId();
  const dialog = h("dialog.card", { "aria-labelledby": id }, h("h2", { id }, title), content);
  dialog.addEventListener("close", () => {
    raiseShield();
    pausePresses(); // It may have gone by itself, from under a finger.
    if (!dialog.open) dialog.remove();
  });
  return open(dialog);
}

/** @param {HTMLDialogElement} dialog */
function open(dialog) {
  raiseShield();
  fixture("page").append(dialog);
  dialog.showModal();
  return dialog;
}

/**
 * @typedef {object} Question
 * @property {string} title
 * @property {string} verb
 * @property {string} [retreat] What the other button says.
 * @property {string} [text]
 * @property {string | false | null} [warning]
 * @property {import("./fields.js").Field} [field]
 * @property {boolean} [novalidate] Whether `work` is left to judge the field.
 * @property {HTMLElement} [aside] Something else that the user may want to do first.
 */

/**
 * Stays open until `work` has succeeded, so that a refusal loses nothing that was typed. Work that
 * has begun cannot be cancelled. The user may stop waiting for it, and is then told how it ended.
 * @param {Question} question
 * @param {(once: {idempotencyKey: string}) => unknown} work With `once`, a second press after a lost
 *   answer records nothing more. It may give a function, to be called when the dialog has closed,
 *   or `false` if the user has thought again and the dialog should stay.
 */
export function confirmThen(question, work) {
  const { title, text, warning, field, novalidate, aside, verb, retreat = "Cancel" } = question;
  const what = title.replace(/\?$/, "");
  const behind = fixture("page").firstChild;
  const close = () => dialog.close();
  const [trouble, progress] = [h("div"), h("div", { role: "status" })];
  const cancel = h("button", { type: "button", onclick: close }, retreat);
  let idempotencyKey = newIdempotencyKey();
  let isUnderWay = false;

  /** Gives what `work` gives, and meanwhile offers nothing that would seem to stop it. */
  async function carryOut() {
    raiseShield();
    cancel.disabled = isUnderWay = true;
    fill(progress);
    const slow = setTimeout(() => isUnderWay && fill(progress, underWay(close)), SHIELD_MS);
    try {
      return await work({ idempotencyKey });
    } finally {
      clearTimeout(slow);
      cancel.disabled = isUnderWay = false;
      fill(progress);
    }
  }

  /** With what was typed, unless the page is someone else's by now. */
  const comeBack = () => !dialog.open && behind?.isConnected && open(dialog);

  async function submit() {
    const outcome = await carryOut().catch((error) => {
      if (error instanceof TemporaryError) {
        fill(progress, h("p.notice", "It may have gone through even so."));
        fill(cancel, "Close");
      }
      comeBack();
      throw error;
    });
    if (outcome === false) return comeBack();
    if (!dialog.open || !dialog.isConnected) toast(`Done: ${what}.`);
    close();
    if (typeof outcome === "function" && behind?.isConnected) outcome();
  }

  function oninput() {
    idempotencyKey = newIdempotencyKey();
    fill(trouble);
  }

  const dialog = showDialog(
    title,
    h(
      "form.stack",
      { novalidate, oninput, onsubmit: action(submit, trouble, field) },
      text && h("p", text),
      warning && h("p.notice", warning),
      field?.node,
      aside,
      h("div.stack.foot", trouble, progress, h("div.buttons", cancel, h("button.primary", verb))),
    ),
  );
  // Escape, or a phone's Back. A browser lets the second of those through, whatever the page says.
  dialog.addEventListener("cancel", (event) => isUnderWay && event.preventDefault());
  dialog.addEventListener("close", () => isUnderWay && toast(`Still under way: ${what}.`, "plain"));
  return dialog;
}

/** @param {() => void} close */
const underWay = (close) =>
  h(
    "div.notice.under-way",
    h("p", "This is under way, and can no longer be cancelled. You will be told how it ends."),
    h("button.small", { type: "button", onclick: close }, "Carry on meanwhile"),
  );

/** Whether the user agrees. @param {Question} question @returns {Promise<boolean>} */
export function agrees(question) {
  return new Promise((resolve) => {
    const dialog = confirmThen(question, () => () => resolve(true));
    dialog.addEventListener("close", () => resolve(false));
  });
}
