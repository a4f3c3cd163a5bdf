// Where an invite, a link or a token is pasted.

import { h } from "../shared/dom.js";
import { text } from "../shared/fields.js";

/**
 * @param {import("../shell/visits.js").Page} page
 * @param {{label: string, hint: string, verb: string}} words
 */
export function linkForm({ follow }, { label, hint, verb }) {
  const link = text(label, { type: "password", required: true, hint });
  const onsubmit = (/** @type {Event} */ event) => {
    event.preventDefault();
    follow(link.get() ?? "");
  };
  return h("form.stack", { onsubmit }, link.node, h("button.primary", verb));
}
