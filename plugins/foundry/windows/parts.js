// What the module's windows are made of. They are built as elements, so users' text stays text.

import { h } from "../../../functions/rollbook/web/console/shared/dom.js";
import { attempt } from "../notices.js";

export class PlainWindow extends foundry.applications.api.ApplicationV2 {
  /** @override @type {typeof foundry.applications.api.ApplicationV2.DEFAULT_OPTIONS} */
  static DEFAULT_OPTIONS = { classes: ["rollbook-window"], position: { width: 420 } };

  /** @override @param {HTMLElement} drawn @param {HTMLElement} content */
  _replaceHTML(drawn, content) {
    content.replaceChildren(drawn);
  }
}

/** It cannot be pressed again until its work is done. @param {string} label @param {() => unknown} work */
export function button(label, work) {
  const element = h("button", { type: "button" }, label);
  element.addEventListener("click", async () => {
    element.disabled = true;
    await attempt(work).finally(() => (element.disabled = false));
  });
  return element;
}
