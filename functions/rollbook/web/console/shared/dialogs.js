// Modal dialogs: asking before something that cannot be undone, and handing over a link.

import { newIdempotencyKey } from "../../rollbook.js";
import { fixture, h, newId } from "./dom.js";
import { action, pausePresses } from "./presses.js";

/** @param {string} title @param {...unknown} content */
export function showDialog(title, ...content) {
  const id = newId();
  const dialog = h("dialog.card", { "aria-labelledby": id }, h("h2", { id }, title), content);
  // Opening or closing, it puts other buttons under the finger.
  pausePresses();
  dialog.addEventListener("close", () => {
    pausePresses();
    dialog.remove();
  });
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
 * @property {HTMLElement} [aside] Something else that the user may want to do first.
 */

/**
 * Stays open until `work` has succeeded, so that a refusal loses nothing that was typed.
 * @param {Question} question
 * @param {(once: {idempotencyKey: string}) => unknown} work With `once`, a second press after a lost
 *   answer records nothing more. It may give a function, to be called when the dialog has closed.
 */
export function confirmThen(question, work) {
  const { title, text, warning, field, aside, verb, retreat = "Cancel" } = question;
  const trouble = h("div");
  let idempotencyKey = newIdempotencyKey();
  const oninput = () => (idempotencyKey = newIdempotencyKey());
  const submit = async () => {
    const afterwards = await work({ idempotencyKey });
    dialog.close();
    if (typeof afterwards === "function") afterwards();
  };
  const dialog = showDialog(
    title,
    h(
      "form.stack",
      { oninput, onsubmit: action(submit, trouble, field) },
      text && h("p", text),
      warning && h("p.notice", warning),
      field?.node,
      aside,
      trouble,
      h(
        "div.buttons",
        h("button", { type: "button", onclick: () => dialog.close() }, retreat),
        h("button.primary", verb),
      ),
    ),
  );
  return dialog;
}

/** Whether the user agrees. @param {Question} question @returns {Promise<boolean>} */
export function agrees(question) {
  return new Promise((resolve) => {
    const dialog = confirmThen(question, () => () => resolve(true));
    dialog.addEventListener("close", () => resolve(false));
  });
}

/** @param {string} name @param {string} link */
export function showLink(name, link) {
  const input = h("input.link", { readonly: true, value: link, "aria-label": "Join link" });
  const outcome = h("p.muted", { role: "status" });
  const copy = async () => {
    input.select();
    try {
      await navigator.clipboard.writeText(link);
      outcome.textContent = "Copied.";
    } catch {
      // A page on plain http has no clipboard API.
      outcome.textContent = document.execCommand("copy") ? "Copied." : "Copy it from the box.";
    }
  };
  const onlyHere = ["localhost", "127.0.0.1", "[::1]"].includes(location.hostname);
  const dialog = showDialog(
    `${name}'s link`,
    h(
      "div.stack",
      h("p", `Whoever opens this link is ${name}, so send it privately. It is shown only now.`),
      input,
      onlyHere &&
        h("p.notice", "For another device, put this computer's network address in the link."),
      outcome,
      h(
        "div.buttons",
        h("button", { onclick: () => dialog.close() }, "Done"),
        h("button.primary", { onclick: copy, autofocus: true }, "Copy link"),
      ),
    ),
  );
}
