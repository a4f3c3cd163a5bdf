// Tells the user of a roll whose answer was lost, and of how it was settled.

import { fill, h, whenChanged } from "../shared/dom.js";
import { iconButton } from "../shared/fields.js";
import { action, pausePresses } from "../shared/presses.js";
import { listed } from "../shared/wording.js";

/** @import { Pending } from "./outbox.js" */

/** @param {import("../shell/table.js").Table} table */
export function outboxNotice({ outbox, log }) {
  const [unsure, settled] = [h("div.stack.unanswered"), h("div", { role: "status" })];

  /** @param {Pending} pending */
  function notice(pending) {
    const advice = "It may have landed. Sending it again cannot record it twice.";
    return h(
      "div.notice.bad",
      { role: "alert" },
      h("p", "No answer came for “", pending.what, `”. ${advice}`),
      h(
        "div.buttons.start",
        h("button.small", { onclick: action(() => outbox.sendAgain(pending)) }, "Send it again"),
        h("button.small", { onclick: action(() => outbox.forget(pending)) }, "Forget it"),
      ),
    );
  }
  const draw = whenChanged((/** @type {Pending[]} */ unanswered) => {
    if (unanswered.length) fill(settled);
    fill(unsure, unanswered.map(notice));
  });
  log.on("change", () => draw(outbox.unanswered));

  outbox.onLanding(({ what, entries, wasLost }) => {
    // After a long wait she may be about to press again, believing that it has not landed.
    pausePresses();
    const place = listed(entries.map(({ seq }) => `#${seq}`));
    const text = h("p", "“", what, `” is in the log, once, as ${place}.`);
    const close = iconButton("close", "Dismiss", () => fill(settled));
    fill(settled, wasLost && h("div.notice.good.inline", text, close));
  });
  return [unsure, settled];
}
