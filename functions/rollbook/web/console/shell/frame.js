// What every page has: the bar along the top, and the choice of light or dark.

import { fixture, h, IS_FRAMED } from "../shared/dom.js";
import { iconButton } from "../shared/fields.js";
import { theme } from "./seats.js";

export function applyTheme() {
  document.documentElement.dataset.theme = theme.read() ?? "";
}

/** Switching back to what the device prefers means following the device again. */
function switchTheme() {
  const other = matchMedia("(prefers-color-scheme: dark)").matches ? "light" : "dark";
  theme.write(theme.read() === other ? null : other);
  applyTheme();
}

/** @param {{title: unknown, nav?: unknown, tools?: unknown, leave?: () => unknown}} parts */
export function topBar({ title, nav, tools, leave }) {
  return h(
    "header.top",
    h("img.logo", { src: fixture("icon").getAttribute("href"), alt: "" }),
    h("div.top-title", title),
    nav,
    tools,
    // A frame has its host's theme.
    !IS_FRAMED && iconButton("theme", "Switch between light and dark", switchTheme),
    leave && iconButton("leave", "Leave", leave),
  );
}

/** @param {string} title @param {...unknown} content */
export function panel(title, ...content) {
  return h("section.card.stack", h("h2", title), content);
}
