// Tells the user of a roll whose answer was lost, and of how it was settled.

import { fill, h, whenChanged } from "../shared/dom.js";
import { iconButton } from "../shared/fields.js";
import { action, pausePresses } from "../shared/presses.js";
import { listed } from "../shared/wording.js";

/** @param {import("../shell/table.js").Table} table */
export function outboxNotice({ outbox, log }) {
  const [unsure, settled] = [h("div"), h("div", { role: "status" })];

  const draw = whenChanged((/** @type {string | null} */ what) => {
    if (what) fill(settled);
    fill(
      unsure,
      what &&
        h(
          "div.notice.bad",
          { role: "alert" },
          h(
            "p",
            "No answer came for “",
            h("bdi", what),
            "”. It may have landed. Sending it again cannot record it twice.",
          ),
          h(
            "div.buttons.start",
            h("button.small", { onclick: action(() => outbox.sendAgain()) }, "Send it again"),
            h("button.small", { onclick: () => outbox.forget() }, "Forget it"),
          ),
        ),
    );
  });
  log.on("change", () => draw(outbox.unanswered?.what ?? null));

  outbox.onLanding(({ what, entries, wasLost }) => {
    // She may be about to press Roll again, believing that it has not landed.
    if (wasLost) pausePresses();
    const place = listed(entries.map(({ seq }) => `#${seq}`));
    const text = h("p", "“", h("bdi", what), `” is in the log, once, as ${place}.`);
    const close = iconButton("close", "Dismiss", () => fill(settled));
    fill(settled, wasLost && h("div.notice.good.inline", text, close));
  });
  return [unsure, settled];
}
