// A box of text to be copied, with or without a clipboard.

import { h } from "./dom.js";

/** `copy` says in `outcome` how it went. @param {string} label @param {string} value */
export function copying(label, value) {
  const input = h("input.link", { readonly: true, value, "aria-label": label });
  const outcome = h("p.muted", { role: "status" });
  const copy = async () => {
    input.select();
    try {
      await navigator.clipboard.writeText(value);
      outcome.textContent = "Copied.";
    } catch {
      // A page on plain http has no clipboard API, and a frame may be refused it.
      outcome.textContent = document.execCommand("copy") ? "Copied." : "Copy it from the box.";
    }
  };
  return { input, outcome, copy };
}
