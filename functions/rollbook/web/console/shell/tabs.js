// A page's views, and the links between them. The address says which one is shown.

import { h, IS_FRAMED } from "../shared/dom.js";
import { icon } from "../shared/icons.js";

/** @typedef {{id: string, label: string, picture: string, node: HTMLElement, onShow?: () => unknown}} View */

/**
 * @param {AbortSignal} signal
 * @param {string} first The view to show when the address names none.
 * @param {View[]} views
 */
export function tabs(signal, first, views) {
  const labels = Object.fromEntries(views.map(({ id, label }) => [id, h("span", label)]));
  const links = views.map(({ id, picture }) => {
    const inPlace = (/** @type {Event} */ event) => {
      event.preventDefault();
      show(id);
    };
    const attributes = { href: `#${id}`, onclick: IS_FRAMED && inPlace };
    return h(`a.to-${id}`, attributes, icon(picture), labels[id]);
  });
  for (const { id, node } of views) node.classList.add("view", `view-${id}`);
  const main = h(
    "main.table",
    views.map((view) => view.node),
  );
  const nav = h("nav", { "aria-label": "Views" }, links);
  let shown = "";
  // On a wide screen the log has a form beside it: the last one that was shown.
  let form = first === "roll" ? "roll" : "sheet";

  function followAddress() {
    const wanted = views.find(({ id }) => location.hash === `#${id}`)?.id ?? first;
    if (shown === wanted) return;
    main.dataset.view = nav.dataset.view = shown = wanted;
    if (["sheet", "roll"].includes(shown)) form = shown;
    views.forEach(({ id, node, onShow }, at) => {
      node.classList.toggle("shown", id === shown);
      for (const each of [node, links[at]]) each.classList.toggle("beside-log", id === form);
      links[at].setAttribute("aria-current", id === shown ? "page" : "false");
      if (id === shown) onShow?.();
    });
    scrollTo(0, 0);
  }

  /** A frame shares its host's history, where Back must not step through these. @param {string} id */
  function show(id) {
    if (IS_FRAMED) location.replace(`#${id}`);
    else location.hash = id;
    followAddress();
  }

  addEventListener("hashchange", followAddress, { signal });
  followAddress();
  return {
    main,
    nav,
    shown: () => shown,
    show,
    /** @param {string} id @param {string} label */
    relabel: (id, label) => (labels[id].textContent = label),
  };
}
