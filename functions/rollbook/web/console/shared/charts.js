// Two kinds of chart, in plain elements.

import { h } from "./dom.js";
import { percent, titled } from "./wording.js";

const MOST_COLUMNS = 40;
const MOST_LABELS = 12;

/** A bar for each `{outcome, share, title?}`. It is a table, so it reads as one. */
export function outcomeBars(label, rows) {
  const row = ({ outcome, share, title }) =>
    h(
      "tr",
      { "data-outcome": outcome, title },
      h("th", { scope: "row" }, titled(outcome)),
      h("td", h("div.track", h("div.bar", { "--share": share }))),
      h("td", percent(share)),
    );
  return h("table.bars", { "aria-label": label }, h("tbody", rows.map(row)));
}

/** Even steps from the lowest `at` to the highest, with neighbours pooled if there are too many. */
function binned(points) {
  const low = points[0].at;
  const span = points.at(-1).at - low + 1;
  const width = Math.ceil(span / MOST_COLUMNS);
  const bins = Array.from({ length: Math.ceil(span / width) }, (_, place) => {
    const from = low + place * width;
    return { from, to: Math.min(from + width, low + span) - 1, value: 0 };
  });
  for (const { at, value } of points) bins[Math.floor((at - low) / width)].value += value;
  return bins;
}

/**
 * Columns for `points`, each `{at, value}`, in order. `say` words a value. `band` is a stretch of
 * values to shade, and holds for single points only. `kindOf(from, to)` may name an outcome.
 */
export function columns(label, points, { say, band, kindOf }) {
  const bins = binned(points);
  const shaded = bins.every(({ from, to }) => from === to) ? band : null;
  const top = Math.max(shaded?.high ?? 0, ...bins.map((bin) => bin.value)) || 1;
  const longest = Math.max(...bins.map(({ from }) => `${from}`.length));
  const every = Math.ceil((bins.length * Math.max(longest, 2)) / (2 * MOST_LABELS));
  const told = bins.map(
    ({ from, to, value }) => `${from === to ? from : `${from} to ${to}`}: ${say(value)}`,
  );
  const column = ({ from, to, value }, place) =>
    h(
      "div.column",
      { title: told[place], "--share": value / top, "data-outcome": kindOf?.(from, to) },
      place % every === 0 && h("span", `${from}`),
    );
  return h(
    "div.columns",
    { role: "img", "aria-label": `${label}. ${told.join("; ")}` },
    shaded && h("div.band", { "--low": shaded.low / top, "--high": shaded.high / top }),
    bins.map(column),
  );
}
