// The page that an invite opens. It sends nothing until she presses its button.

import { TemporaryError, UnauthenticatedError } from "../../rollbook.js";
import { handOf } from "../shared/dice.js";
import { fill, h, whenChanged } from "../shared/dom.js";
import { record, text } from "../shared/fields.js";
import { Mistake } from "../shared/mistakes.js";
import { problem } from "../shared/notices.js";
import { action, pausePresses } from "../shared/presses.js";
import { onOtherTabs } from "../shared/storage.js";
import { panel, topBar } from "../shell/frame.js";
import { seatsAt } from "../shell/seats.js";
import { idOf, join, pendingJoin } from "./joining.js";
import { seatRow } from "./tables.js";
import { refusalOfInvite } from "./troubles.js";

/** @import { InviteCode } from "../../rollbook.js" */
/** @import { Page } from "../shell/visits.js" */
/** @import { RememberedSeat } from "../shell/seats.js" */

const NAME_HINT =
  "An alias will do. Everyone at the table sees this name, and the log keeps it for good.";
const ABOUT = {
  named: "Your GM has chosen your name. Joining seats you on this device.",
  key: "This invite seats you on this device. Any other device in that seat is signed out.",
};
const UNANSWERED = "Your seat may be waiting. Trying again cannot take a second one.";

/**
 * @param {Page} page
 * @param {InviteCode} invite
 * @param {{decline: () => unknown, notice?: unknown, name?: string}} options The name is only offered.
 */
export function invitationPage(page, invite, { decline, notice, name }) {
  const { code, campaign, form: kind } = invite;
  document.title = "Invitation · Rollbook";
  const joining = joinForm(page, invite, name);
  const choices = h("div.stack");
  const subtitle = h("p.muted");
  const gaveSeat = () => seatsAt(campaign).some((seat) => seat.invite === idOf(code));

  // A seat that she has comes first, so that opening the link again next week spends no other.
  const draw = whenChanged((/** @type {RememberedSeat[]} */ seats) => {
    fill(subtitle, "Table: ", h("strong", seats[0]?.title ?? campaign));
    if (!seats.length || pendingJoin(code)) return fill(choices, h("section.card", joining));
    pausePresses();
    const rows = seats.map((seat) => seatRow(page, seat, { isPrimary: true }));
    const other =
      kind === "key"
        ? !gaveSeat() && h("section.card", joining)
        : h("details.card.extras", h("summary", "Join as someone else"), joining);
    fill(choices, panel("You have a seat here already", h("ul.roster", rows)), other);
  });
  draw(seatsAt(campaign));

  // When another tab forgets the seat that this invite gave, its code must not stay behind here.
  let hadSeat = gaveSeat();
  onOtherTabs(() => {
    if (hadSeat && !gaveSeat()) return decline();
    hadSeat = gaveSeat();
    draw(seatsAt(campaign));
  }, page.signal);
  return [
    topBar({ title: h("p.brand", "Rollbook") }),
    h(
      "main.doorway",
      handOf([6, 3, 3, 5]),
      h("h1", kind === "key" ? "Your seat is ready" : "You are invited"),
      subtitle,
      notice,
      choices,
      h("button.quiet", { onclick: decline }, "Not now"),
    ),
  ];
}

/** @param {Page} page @param {InviteCode} invite @param {string} [value] Of the name. */
function joinForm({ go, signal }, { code, form: kind }, value) {
  const name = text("Your name", { value, required: true, hint: NAME_HINT, enterkeyhint: "go" });
  const fields = record(kind === "open" ? { name } : {});
  const trouble = h("div");
  const button = h("button.primary");

  /** Once it has been sent, the seat may have that name. */
  function showPending() {
    const pending = pendingJoin(code);
    if (pending) name.set(pending.name);
    name.input.readOnly = Boolean(pending);
    const verb = kind === "key" ? "Take my seat" : "Join";
    button.textContent = pending ? "Try again" : verb;
  }

  async function takeSeat() {
    if (kind === "open" && !name.get()) throw new Mistake("/name", "Give a name, or an alias.");
    try {
      const { token } = await join(code, fields.get().name);
      if (!signal.aborted) await go({ token });
    } catch (error) {
      showPending();
      if (error instanceof UnauthenticatedError) fill(trouble, refusalOfInvite(error));
      else if (!(error instanceof TemporaryError)) throw error;
      else fill(trouble, problem(error, { advice: h("p", UNANSWERED) }));
    }
  }

  const node = h(
    "form.stack",
    { onsubmit: action(takeSeat, trouble, fields) },
    kind === "open" ? name.node : h("p", ABOUT[kind]),
    trouble,
    button,
  );
  showPending();
  // She has pressed it already, before a reload or in a tab that has gone.
  if (pendingJoin(code)) node.dispatchEvent(new Event("submit"));
  return node;
}
