// Modal dialogs: asking before something that cannot be undone, and handing over a link.

import { h, newId } from "./dom.js";
import { action } from "./notices.js";

function show(title, ...content) {
  const id = newId();
  const dialog = h("dialog.card", { "aria-labelledby": id }, h("h2", { id }, title), content);
  dialog.addEventListener("close", () => dialog.remove());
  document.getElementById("page").append(dialog);
  dialog.showModal();
  return dialog;
}

/** Stays open until `work` has succeeded, so that a refusal loses nothing that was typed. */
export function confirmThen({ title, text, field, verb }, work) {
  const trouble = h("div");
  const submit = async () => {
    const afterwards = await work();
    dialog.close();
    if (typeof afterwards === "function") afterwards();
  };
  const dialog = show(
    title,
    h(
      "form.stack",
      { onsubmit: action(submit, trouble) },
      h("p", text),
      field?.node,
      trouble,
      h(
        "div.buttons",
        h("button", { type: "button", onclick: () => dialog.close() }, "Cancel"),
        h("button.primary", verb),
      ),
    ),
  );
}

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
  const dialog = show(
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
