// Line icons. Each stands beside words, or in a button that has a label.

import { svg } from "./dom.js";

const SHIELD = "M12 3l7.5 3v5.5c0 4.5-3 8-7.5 9.5-4.5-1.5-7.5-5-7.5-9.5V6z";
const PATHS = {
  die: "M7 4h10a3 3 0 0 1 3 3v10a3 3 0 0 1-3 3H7a3 3 0 0 1-3-3V7a3 3 0 0 1 3-3zM8.5 8.5h.1M12 12h.1M15.5 15.5h.1",
  book: "M12 6c-2-1.5-5-2-8-1.5v13c3-.5 6 0 8 1.5 2-1.5 5-2 8-1.5v-13c-3-.5-6 0-8 1.5zv13",
  chart: "M4 20h16M7 16v-5M12 16V5M17 16V8",
  crown: "M4 8l4.5 4L12 5l3.5 7L20 8l-1.5 10h-13z",
  sheet: "M6 3h12v18H6zM12 11.5a2 2 0 1 0 0-4 2 2 0 0 0 0 4zM9 14.5h6M9 17.5h6",
  search: "M10.5 17a6.5 6.5 0 1 0 0-13 6.5 6.5 0 0 0 0 13zM15.5 15.5L20 20",
  rules: "M9 7h11M9 12h11M9 17h11M4.5 7h.1M4.5 12h.1M4.5 17h.1",
  bell: "M5 17h14l-1.5-3v-4a5.5 5.5 0 0 0-11 0v4zM10.5 20h3",
  pencil: "M4 20l1-4L16.5 4.5l3 3L8 19zM14.5 6.5l3 3",
  lock: "M6 11h12v9H6zM8.5 11V8a3.5 3.5 0 0 1 7 0v3",
  counter: "M9 5L4 10l5 5M4 10h10a5 5 0 0 1 0 10h-3",
  theme: "M20 14A8 8 0 1 1 10 4a6.5 6.5 0 0 0 10 10z",
  leave: "M10 4H5v16h5M15 8l4 4-4 4M19 12H9",
  link: "M10 14a4 4 0 0 0 5.7 0l3-3A4 4 0 0 0 13 5.3l-1 1M14 10a4 4 0 0 0-5.7 0l-3 3a4 4 0 0 0 5.7 5.7l1-1",
  plus: "M12 6v12M6 12h12",
  minus: "M6 12h12",
  sign: "M12 4v10M7 9h10M7 19h10",
  chevron: "M7 14l5-5 5 5",
  close: "M7 7l10 10M17 7L7 17",
  passed: `${SHIELD}M8.7 12l2.3 2.3 4.3-4.6`,
  unchecked: `${SHIELD}M9 12h6`,
  failed: `${SHIELD}M9.5 9.5l5 5M14.5 9.5l-5 5`,
};

export function icon(name) {
  return svg(
    "svg.icon",
    { viewBox: "0 0 24 24", "aria-hidden": "true" },
    svg("path", { d: PATHS[name] }),
  );
}
