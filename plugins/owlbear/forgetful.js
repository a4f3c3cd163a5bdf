// Where a browser gives the frame no storage, a seat lasts only until the room is closed or reloaded.
// Its invite is spent by then, so the way back is a link that holds the seat's own token.

import { handOver } from "../../functions/rollbook/web/console/invites/handing-over.js";
import { h } from "../../functions/rollbook/web/console/shared/dom.js";
import { canRemember } from "../../functions/rollbook/web/console/shared/storage.js";
import { currentSeat, seatLink, seatWith } from "../../functions/rollbook/web/console/shell/seats.js";
import { adviceNotice } from "../../functions/rollbook/web/console/welcome/troubles.js";

const FORGETS = "This browser will not remember you here.";
const WHAT_IS_LOST =
  "With third-party cookies off, closing or reloading the room loses your seat, any unsent roll, " +
  "and what has been checked. You will get a link that brings your seat back.";
const ABOUT_THE_LINK =
  "Paste it into this panel, or into the console, to have your seat again. It works every time, " +
  "for whoever has it, so keep it as you would a password.";

/** @type {Set<string | undefined>} The tokens whose links she has been shown. */
const shown = new Set();
const reminder = h(
  "div.notice",
  { role: "status" },
  h("p", h("strong", FORGETS), " Keep your link, and paste it next time."),
  h("button.small", { onclick: showSeatLink }, "Show my link"),
);

/** For before she takes a seat. */
export const forgetfulNotice = () => !canRemember() && adviceNotice(FORGETS, WHAT_IS_LOST, true);

export function showSeatLink() {
  const { token = "" } = currentSeat();
  shown.add(token);
  reminder.remove();
  const value = seatLink(token);
  handOver({ title: "Your seat's link", label: "Link", value, verb: "Copy link" }, [
    h("p", ABOUT_THE_LINK),
  ]);
}

/**
 * A reminder that stays until she has seen her link, unless she came by it.
 * @param {import("../../functions/rollbook/web/console/shell/table.js").Table} table
 */
export function keepYourLink({ alarms }) {
  if (canRemember()) return;
  // She was told at the door, and the client's own notices of it would fill the panel.
  function acknowledge() {
    const repeat = alarms.open.find(({ kind }) => kind === "memory_failed");
    if (repeat) alarms.acknowledge(repeat);
  }
  alarms.onChange(acknowledge);
  acknowledge();
  const { token } = currentSeat();
  return seatWith(token)?.invite && !shown.has(token) ? reminder : undefined;
}
