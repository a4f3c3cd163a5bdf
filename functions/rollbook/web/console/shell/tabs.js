// A page's views, and the links between them. The address says which one is shown.

import { h } from "../shared/dom.js";
import { icon } from "../shared/icons.js";

/**
 * @param {AbortSignal} signal
 * @param {string} first The view to show when the address names none.
 * @param {{id: string, picture: string, node: HTMLElement, onShow?: () => unknown}[]} views
 */
export function tabs(signal, first, views) {
  const labels = views.map(() => h("span"));
  const links = views.map(({ id, picture }, at) =>
    h(`a.to-${id}`, { href: `#${id}` }, icon(picture), labels[at]),
  );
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

  addEventListener("hashchange", followAddress, { signal });
  followAddress();
  return {
    main,
    nav,
    shown: () => shown,
    /** @param {string} id */
    show(id) {
      location.hash = id;
      followAddress();
    },
    /** @param {Record<string, string>} names */
    label: (names) => views.forEach(({ id }, at) => (labels[at].textContent = names[id])),
  };
}
