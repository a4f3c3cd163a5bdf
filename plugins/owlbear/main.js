// The Owlbear Rodeo panel: the console's screens, held to the campaign that the room is linked to.
// Owlbear keeps this page running while the panel is closed, so there is no background page, and
// a token has no other frame to reach.

import { fill, fixture, h } from "../../functions/rollbook/web/console/shared/dom.js";
import { problem } from "../../functions/rollbook/web/console/shared/notices.js";
import { action } from "../../functions/rollbook/web/console/shared/presses.js";
import { seatKey, stored } from "../../functions/rollbook/web/console/shared/storage.js";
import { seatsAt } from "../../functions/rollbook/web/console/shell/seats.js";
import { tablePage } from "../../functions/rollbook/web/console/shell/table.js";
import { startAfresh, startVisits } from "../../functions/rollbook/web/console/shell/visits.js";
import { invitationPage } from "../../functions/rollbook/web/console/welcome/invitation.js";
import { doorPage, doorway, refusalIn } from "./door.js";
import { offerDownloadsAsText } from "./downloads.js";
import { forgetfulNotice, keepYourLink } from "./forgetful.js";
import { installPage } from "./install.js";
import { tellOfNews, tellOfTrouble } from "./news.js";
import { IS_IN_OWLBEAR, Room, whenGreeted } from "./room.js";
import { followTheme } from "./theme.js";
import { playersView, roomView } from "./views.js";

/** @import { Visit } from "../../functions/rollbook/web/console/shell/table.js" */

/**
 * The `seatKey` of the seat that she took in this room. No other opens unasked, since any player
 * could link the room to another of her campaigns.
 * @param {Room} room
 */
const seatIn = (room) => stored("localStorage", `room ${room.id}`);

/** @param {Room} room */
function followLink(room) {
  const { campaign } = room.facts;
  const key = seatIn(room).read();
  const seat = campaign ? seatsAt(campaign).find((each) => each.key === key) : undefined;
  return startAfresh({ token: seat?.token });
}

/** @param {Room} room @param {Visit} visit */
async function sitIn(room, visit) {
  const { campaign } = room.facts;
  // She may have pressed a seat's button just as the room was linked to another campaign.
  if (campaign && campaign !== visit.campaign.id) return followLink(room);
  seatIn(room).write(seatKey(visit.campaign));
  // A GM links a room by taking a seat in it. That is a change, so the table then opens afresh.
  if (!campaign) return room.link(visit.campaign.id);

  const leave = () => {
    seatIn(room).write(null);
    visit.leave();
  };
  return tablePage({ ...visit, leave }, (table) => {
    tellOfNews(room, table);
    return {
      notice: keepYourLink(table),
      views: [
        table.isGm && { id: "players", label: "Players", picture: "crown", ...playersView(table) },
        { id: "room", label: "Room", picture: "link", ...roomView(room, table) },
      ],
    };
  });
}

/** @param {Room} room */
function startIn(room) {
  followTheme(room);
  offerDownloadsAsText();
  room.onChange("campaign", () => followLink(room));
  room.onChange("isGm", () => followLink(room));
  /** @type {import("../../functions/rollbook/web/console/shell/visits.js").Screens} */
  const screens = {
    welcome(page, notice) {
      if (notice) tellOfTrouble(room, page.signal);
      return doorPage(room, page, notice);
    },
    invitation(page, invite, { decline, notice = forgetfulNotice() }) {
      return invitationPage(page, invite, { decline, notice, name: room.facts.name });
    },
    table: (visit) => sitIn(room, visit),
    refusal: (text) => refusalIn(room, text),
  };
  startVisits(screens, () => followLink(room));
}

export async function start() {
  if (!IS_IN_OWLBEAR) return fill(fixture("page"), installPage());
  fill(fixture("page"), doorway("Waiting for Owlbear Rodeo", "If this lasts, reload the room."));
  await whenGreeted();
  await Room.enter().then(startIn, () => {
    const advice = h("button.small", { onclick: action(start) }, "Try again");
    const trouble = problem(new Error("Owlbear Rodeo did not answer."), { advice });
    fill(fixture("page"), doorway("Waiting for Owlbear Rodeo", "", trouble));
  });
}
