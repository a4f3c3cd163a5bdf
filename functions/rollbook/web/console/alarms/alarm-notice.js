// The open alarms, above every view until each is acknowledged.

import { confirmThen } from "../shared/dialogs.js";
import { fill, h, whenChanged } from "../shared/dom.js";
import { icon } from "../shared/icons.js";
import { action, pausePresses } from "../shared/presses.js";
import { evidenceButton } from "./evidence.js";
import { detailOf, meaningOf, titleOf } from "./wording.js";

/** @import { Alarm } from "../../rollbook.js" */

const TRUST = {
  title: "Trust the new key?",
  text: "This browser will accept whatever it signs. First ask whoever runs the service whether the key is theirs.",
  verb: "Trust it",
};

/** An honest service may be restored, so that is told calmly. @param {Alarm} alarm */
export const isGrave = ({ level, kind }) => level === "alarm" && kind !== "restored";

/** @param {import("../shell/table.js").Table} table */
export function alarmNotice({ alarms, client }) {
  const node = h("div");
  const count = h("span.muted");

  /** @param {Alarm} alarm */
  function notice(alarm) {
    const acknowledge = () => alarms.acknowledge(alarm);
    const press =
      alarm.kind === "unannounced_key" ? () => confirmThen(TRUST, acknowledge) : acknowledge;
    return h(
      isGrave(alarm) ? "div.notice.alarm.bad" : "div.notice.alarm",
      { role: alarm.level === "alarm" ? "alert" : "status" },
      h(
        "details",
        { open: true },
        h("summary", isGrave(alarm) && icon("failed"), h("strong", titleOf(alarm)), count),
        h("p", meaningOf(alarm)),
        detailOf(alarm),
        h(
          "div.buttons.start",
          alarm.kind !== "memory_failed" && evidenceButton(client),
          h("button.small", { onclick: action(press) }, "Acknowledge"),
        ),
      ),
    );
  }

  // One at a time, so that the rest of the page stays in reach.
  const draw = whenChanged((/** @type {Alarm | undefined} */ alarm) => {
    const hadFocus = node.contains(document.activeElement);
    // The next alarm's button is where the last one's was, under the finger.
    if (alarm || node.firstChild) pausePresses();
    fill(node, alarm && notice(alarm));
    if (hadFocus) node.querySelector("summary")?.focus();
  });
  function refresh() {
    const { open } = alarms;
    fill(count, open.length > 1 && `1 of ${open.length}`);
    draw(open[0]);
  }
  alarms.onChange(refresh);
  refresh();
  return h("section", { "aria-label": "Alarms" }, node);
}
