// Decides which page to show: the welcome, an invitation, the admin's campaigns, or a table.

import { CampaignDeletedError, inviteIn, UnauthenticatedError } from "../../rollbook.js";
import { Alarms } from "../alarms/alarms.js";
import { memoryFor } from "../alarms/memory.js";
import { fill, fixture, h } from "../shared/dom.js";
import { problem } from "../shared/notices.js";
import { ignoreHeldKeys, pausePresses } from "../shared/presses.js";
import { watchPresses } from "../shared/shield.js";
import { dropAllOf, onOtherTabs, stored } from "../shared/storage.js";
import { finishJoins, joinsBackTo, pendingJoins } from "../welcome/joining.js";
import { refusalOfToken, troubleNotice } from "../welcome/troubles.js";
import { newClient } from "./client.js";
import { readLink } from "./links.js";
import { patiently } from "./patience.js";
import * as seats from "./seats.js";
import { whileSeated } from "./watch.js";

/**
 * @typedef {object} Seat
 * @property {string} [token]
 * @property {string} [campaign] The one that the admin is in.
 * @property {string} [tidied] What to try if the token is refused.
 * @property {boolean} [wasInAddress] So the browser's history has the token.
 */

/**
 * What a page is given.
 * @typedef {object} Page
 * @property {AbortSignal} signal Aborts when it is left, by any of the others but `show`.
 * @property {(content: unknown) => void} show
 * @property {(seat: Seat) => Promise<void>} go With no token, it leaves.
 * @property {(text: string) => unknown} follow Goes where a link, a code or a token leads.
 * @property {() => void} reopen Starts it again, with nothing that it had read.
 * @property {(error: unknown) => void} fail
 */

/**
 * The pages themselves, which the console and a tabletop's panel each choose.
 * @typedef {object} Screens
 * @property {typeof import("../welcome/welcome.js").welcomePage} welcome
 * @property {typeof import("../welcome/invitation.js").invitationPage} invitation
 * @property {(visit: import("./table.js").Visit) => Promise<unknown>} table
 * @property {typeof import("../lobby/lobby.js").lobbyPage} [lobby] Only the admin's token leads here.
 * @property {(text: string) => HTMLElement | undefined} [refusal] Why what was pasted is of no use
 *   here. It is asked before anything is sent.
 */

/** @type {Screens} */
let screens;

/** The code of the invite that this tab has opened, until she is seated or declines it. */
const invitation = stored("sessionStorage", "invitation");

/** @type {AbortController | undefined} */
let visit;

/** @returns {Page} */
function beginVisit() {
  if (visit) pausePresses(); // The next page's buttons are about to come under the finger.
  visit?.abort();
  const { signal } = (visit = new AbortController());
  const seat = seats.currentSeat();
  return {
    signal,
    go,
    follow,
    show(content) {
      if (signal.aborted) return;
      fill(fixture("page"), content);
      // They were for whoever sat here before.
      fill(fixture("toast"));
      fill(fixture("announcer"));
      scrollTo(0, 0);
    },
    reopen() {
      if (signal.aborted) return;
      if (seats.currentSeat().token) return openSeat();
      seats.takeSeat({});
      showDoor(troubleNotice("signed_out"));
    },
    fail: (error) => signal.aborted || recover(error, seat),
  };
}

/** @param {Seat} seat */
async function go(seat) {
  if (!seat.token && seats.isAdmin(seats.currentSeat())) seats.forgetAdmin();
  seats.takeSeat(seat);
  await openSeat();
}

/** Goes there, whatever invitation this tab had opened. @param {Seat} seat */
export function startAfresh(seat) {
  invitation.write(null);
  return go(seat);
}

/** @param {string} text */
export function follow(text, wasInAddress = false) {
  const refusal = screens.refusal?.(text);
  if (refusal) return showDoor(refusal);
  const { code, token, tidied, fault } = readLink(text);
  invitation.write(code ?? null);
  if (token) return go({ token, tidied, wasInAddress });
  if (fault) seats.takeSeat({});
  showDoor(fault && troubleNotice(fault));
}

/** This tab's invitation, or else the welcome. @param {HTMLElement} [notice] */
function showDoor(notice) {
  const page = beginVisit();
  const invite = inviteIn(invitation.read());
  const decline = () => {
    invitation.write(null);
    openSeat();
  };
  seats.dropOrphanedForms();
  page.show(
    invite ? screens.invitation(page, invite, { decline, notice }) : screens.welcome(page, notice),
  );
}

/** @param {HTMLElement} [notice] For the admin, above the campaigns. */
async function openSeat(notice) {
  const seat = seats.currentSeat();
  if (!seat.token) {
    seats.takeSeat({}); // This tab may still name one that has been forgotten.
    return showDoor();
  }
  const page = beginVisit();
  const { token, campaign, wasInAddress } = seat;
  const guard = whileSeated(page, token);
  try {
    const open = async (/** @type {typeof globalThis.fetch} */ fetch) => {
      await finishJoins(joinsBackTo(token));
      return pageFor(page, token, newClient({ token, campaign, fetch: guard(fetch) }));
    };
    const content = await patiently(page, open);
    if (page.signal.aborted) return;
    invitation.write(null);
    page.show(content);
    if (seats.isAdmin(seat) && wasInAddress) notice ??= troubleNotice("admin_in_history");
    if (notice) fixture("page").querySelector("main")?.prepend(notice);
  } catch (error) {
    page.fail(error);
  }
}

/** @param {Page} page @param {string} token @param {import("../../rollbook.js").Rollbook} plain */
async function pageFor(page, token, plain) {
  const systems = JSON.parse(`${fixture("systems").textContent}`);
  if (!plain.campaign) return screens.lobby?.({ ...page, systems }, plain, token);
  const client = plain.with({ memory: memoryFor(plain.campaign) });
  const alarms = new Alarms(client, page);
  await alarms.reload();
  const settings = await client.getCampaign(page);
  const isAdmin = seats.isAdmin({ token });
  // The seat may have been forgotten, or given another token, since that answer came.
  if (seats.currentSeat().token !== token) page.reopen();
  page.signal.throwIfAborted();
  if (!isAdmin) {
    seats.remember(token, settings);
    seats.takeSeat({ token });
  }
  const leave = () => go(isAdmin ? { token } : {});
  return screens.table({ ...page, leave, client, alarms, campaign: settings, systems });
}

/** @param {unknown} error @param {Seat} seat The one that met it. */
function recover(error, seat) {
  const { token = "", campaign, tidied } = seat;
  if (error instanceof CampaignDeletedError) {
    dropAllOf((each) => each === `${campaign}.admin`);
    seats.takeSeat({ token });
    return openSeat(troubleNotice("deleted"));
  }
  if (!(error instanceof UnauthenticatedError)) {
    const advice = h("button.small", { onclick: () => openSeat() }, "Try again");
    return showDoor(problem(error, { advice }));
  }
  if (tidied) return go({ ...seat, token: tidied, tidied: undefined });
  const notice = refusalOfToken(error, token);
  // Not the memory: a service must not be able to wipe out the evidence against it. Nor the admin's
  // other tabs, which may hold the right token.
  if (!seats.isAdmin(seat)) seats.forget(token);
  seats.takeSeat({});
  showDoor(notice);
}

/** @param {Screens} chosen @param {() => unknown} showFirst */
export function startVisits(chosen, showFirst) {
  screens = chosen;
  onOtherTabs(seats.dropOrphanedForms);
  ignoreHeldKeys();
  watchPresses();
  showFirst();
  seats.dropOrphanedForms();
  finishJoins(pendingJoins()).catch(() => {}); // What fails is offered among her tables.
}

/** Goes on from a reload, or from a tab that was closed while it joined. */
export function resume() {
  if (!seats.hasSat()) invitation.write(invitation.read() ?? pendingJoins()[0]?.code ?? null);
  const seat = seats.currentSeat();
  seats.takeSeat(seat);
  if (invitation.read()) showDoor();
  else openSeat();
}
