// The seats that this browser remembers, and the joins that have had no answer.

import { campaignOf } from "../../rollbook.js";
import { fill, h, whenChanged } from "../shared/dom.js";
import { iconButton } from "../shared/fields.js";
import { action, pausePresses } from "../shared/presses.js";
import { onOtherTabs } from "../shared/storage.js";
import { seatName } from "../shared/wording.js";
import { newClient } from "../shell/client.js";
import { panel } from "../shell/frame.js";
import { rememberedSeats, retitle, seatsAt, seatWith } from "../shell/seats.js";
import { abandonJoin, forgetSeat } from "./forgetting.js";
import { onJoinEnded, pendingJoins } from "./joining.js";

/** @import { Page } from "../shell/visits.js" */
/** @import { RememberedSeat } from "../shell/seats.js" */
/** @import { Join } from "./joining.js" */

const MOST_ASKED = 5;

/**
 * @param {Page} page
 * @param {() => unknown} onForgetting
 * @param {{only?: string, title?: string, verb?: string}} [options] `only` is a campaign's id.
 */
export function yourTables(page, onForgetting, { only, title = "Your tables", verb } = {}) {
  const node = h("div");
  const seatsOnShow = () => (only ? seatsAt(only) : rememberedSeats());
  const joinsOnShow = () => pendingJoins().filter(({ campaign }) => !only || campaign === only);
  /** @param {string} label @param {() => Promise<boolean>} forget */
  function closer(label, forget) {
    const press = async () => {
      if (!(await forget())) return;
      refresh();
      onForgetting();
    };
    return iconButton("close", label, action(press));
  }

  const draw = whenChanged((/** @type {[Join[], RememberedSeat[]]} */ [joins, seats]) => {
    const rows = [
      ...joins.map((each) =>
        joinRow(page, each, closer(`Forget joining ${each.campaign}`, () => abandonJoin(each))),
      ),
      ...seats.map((seat) => {
        const label = `Forget ${seat.name}'s seat at ${seat.title}`;
        return seatRow(page, seat, { verb, more: closer(label, () => forgetSeat(seat)) });
      }),
    ];
    if (node.firstChild) pausePresses(); // Another row may have come under the finger.
    node.hidden = !rows.length;
    fill(node, rows.length > 0 && panel(title, h("ul.roster", rows)));
  });
  const refresh = () => draw([joinsOnShow(), seatsOnShow()]);
  function readAfresh() {
    refresh();
    readTitles(seatsOnShow(), page.signal).then(refresh);
  }
  readAfresh();
  onJoinEnded(readAfresh, page.signal);
  onOtherTabs(refresh, page.signal);
  return node;
}

/**
 * A campaign may have been renamed since this browser was last there.
 * @param {RememberedSeat[]} seats
 * @param {AbortSignal} signal
 */
async function readTitles(seats, signal) {
  const tokens = new Map(seats.map(({ token }) => [campaignOf(token), token]));
  const read = async (/** @type {string} */ token) => {
    const { id, name } = await newClient({ token, retryFor: 0 }).getCampaign({ signal });
    retitle(id, name);
  };
  // Opening a table tells of whatever is wrong with it.
  await Promise.allSettled([...tokens.values()].slice(0, MOST_ASKED).map(read));
}

/**
 * @param {Page} page
 * @param {RememberedSeat} seat
 * @param {{isPrimary?: boolean, verb?: string, more?: HTMLElement}} options
 */
export function seatRow({ go }, { token, title, name, role }, { isPrimary, verb = "Open", more }) {
  const open = { onclick: () => seatWith(token) && go({ token }), "aria-label": `${verb} ${title} as ${name}` };
  return h(
    "li",
    h("div", h("strong", title), h("p.muted", seatName({ name, role }))),
    h(isPrimary ? "button.primary" : "button", open, verb),
    more,
  );
}

/** @param {Page} page @param {Join} join @param {HTMLElement} more */
function joinRow({ follow }, { code, campaign, name }, more) {
  const facts = [name, "Joining has had no answer"].filter(Boolean).join(" · ");
  const finish = { onclick: () => follow(code), "aria-label": `Finish joining ${campaign}` };
  return h("li", h("div", h("strong", campaign), h("p.muted", facts)), h("button", finish, "Finish"), more);
}
