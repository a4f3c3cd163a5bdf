// What this browser remembers of the table, with the alarms that have been acknowledged.

import { fill, h } from "../shared/dom.js";
import { when } from "../shared/wording.js";
import { panel } from "../shell/frame.js";
import { evidenceButton } from "./evidence.js";
import { detailOf, titleOf } from "./wording.js";

/** @import { Alarm } from "../../rollbook.js" */

/** @param {import("../shell/table.js").Table} table */
export function rememberedPanel({ alarms, client }) {
  const past = h("div");
  const row = (/** @type {Alarm} */ alarm) =>
    h(
      "li",
      h("div", h("strong", titleOf(alarm)), h("p.muted", when(alarm.at)), detailOf(alarm)),
    );
  function refresh() {
    const rows = alarms.all.filter(({ acknowledged }) => acknowledged).map(row);
    fill(past, rows.length > 0 && [h("h3", "Acknowledged"), h("ul.roster", rows.reverse())]);
  }
  alarms.onChange(refresh);
  refresh();
  return panel(
    "What this browser remembers",
    h(
      "p.muted",
      "It keeps the service's signing keys and the last entry that it saw, and raises an alarm if ",
      "the log no longer agrees with them. The evidence holds those, and each alarm, as one file.",
    ),
    past,
    h("div.buttons.start", evidenceButton(client)),
  );
}
