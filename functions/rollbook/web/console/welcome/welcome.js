// The page for someone with no seat: paste a link, or go back to a table.

import { handOf } from "../shared/dice.js";
import { h } from "../shared/dom.js";
import { iconButton, text } from "../shared/fields.js";
import { panel, topBar } from "../shell/frame.js";
import { problem } from "../shared/notices.js";
import { action } from "../shared/presses.js";
import { campaignOf, UnauthenticatedError } from "../../rollbook.js";
import { rememberedSeats, tokenIn } from "../shell/seats.js";
import { seatName } from "../shared/wording.js";
import { evidenceKept, forgetTable } from "./forgetting.js";

/** @import { Page } from "../shell/main.js" */

/** @param {Page} page @param {{error?: unknown, retry?: (() => unknown) | null}} [trouble] */
export function welcomePage({ go }, { error, retry } = {}) {
  document.title = "Rollbook";
  const link = text("Join link or token", {
    type: "password",
    required: true,
    hint: "Your GM has one for you. If you run this service, use its admin token.",
  });
  const onsubmit = (/** @type {Event} */ event) => {
    event.preventDefault();
    go({ token: tokenIn(link.get() ?? "") ?? link.get() });
  };
  const advice = [
    error instanceof UnauthenticatedError && h("p", "Ask your GM for a new link."),
    retry && h("button.small", { onclick: retry }, "Try again"),
  ];
  const seats = rememberedSeats().map((seat) => seatRow(seat, go));
  return [
    topBar({ title: h("p.brand", "Rollbook") }),
    h(
      "main.doorway",
      handOf([6, 3, 3, 5]),
      h("h1", "Dice you need not take on trust"),
      h("p.muted", "Every roll is signed, kept in order, and checked in your own browser."),
      Boolean(error) && problem(error, { advice }),
      evidenceKept(),
      seats.length > 0 && panel("Your tables", h("ul.roster", seats)),
      panel("Join a table", h("form.stack", { onsubmit }, link.node, h("button.primary", "Join"))),
    ),
  ];
}

/** @param {import("../shell/seats.js").RememberedSeat} seat @param {Page["go"]} go */
function seatRow({ token, title, name, role }, go) {
  const drop = action(async () => (await forgetTable(`${campaignOf(token)}`, token)) && go({}));
  return h(
    "li",
    h("div", h("strong", title), h("p.muted", seatName({ name, role }))),
    h("button", { onclick: () => go({ token }), "aria-label": `Open ${title} as ${name}` }, "Open"),
    iconButton("close", `Forget ${name}'s link to ${title}`, drop),
  );
}
