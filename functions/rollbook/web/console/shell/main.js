// Decides which page to show: the welcome, the admin's campaigns, or a campaign's table.

import { fill, fixture } from "../shared/dom.js";
import { ignoreHeldKeys } from "../shared/presses.js";
import { HOME } from "../shared/storage.js";
import { applyTheme } from "./frame.js";
import { lobbyPage } from "../lobby/lobby.js";
import { campaignOf, Rollbook, UnauthenticatedError } from "../../rollbook.js";
import { currentSeat, forget, remember, takeSeat, tokenIn } from "./seats.js";
import { tablePage } from "./table.js";
import { welcomePage } from "../welcome/welcome.js";

// Someone is watching: better to say so soon, and let them try again.
const RETRY_FOR_MS = 8000;

let visit;

/** What a page is given: `signal` aborts when it is left, by `go` or by `fail`. */
function beginVisit() {
  visit?.abort();
  const { signal } = (visit = new AbortController());
  const show = (page) => {
    if (signal.aborted) return;
    fill(fixture("page"), page);
    fill(fixture("toast")); // It was for whoever sat here before.
    scrollTo(0, 0);
  };
  const fail = (error) => {
    if (signal.aborted) return;
    const seat = currentSeat();
    const refused = error instanceof UnauthenticatedError;
    if (refused) {
      forget(seat.token);
      takeSeat({});
    }
    const next = beginVisit();
    next.show(welcomePage(next, { error, retry: refused ? null : () => go(seat) }));
  };
  return { signal, show, go, fail };
}

async function go(seat) {
  takeSeat(seat);
  const page = beginVisit();
  await pageFor(seat, page).then(page.show, page.fail);
}

async function pageFor({ token, campaign }, page) {
  if (!token) return welcomePage(page);
  const client = new Rollbook({ url: HOME, token, campaign, retryFor: RETRY_FOR_MS });
  if (!client.campaign) return lobbyPage(page, client, token);
  const [settings, systems] = await Promise.all([client.getCampaign(page), client.systems(page)]);
  const isAdmin = !campaignOf(token);
  if (!isAdmin) remember(token, settings);
  const leave = () => go(isAdmin ? { token } : {});
  return tablePage({ ...page, leave, client, campaign: settings, systems });
}

/** Takes the token out of the address bar, where a shared screen would show it. */
function seatFromLink() {
  const token = tokenIn(location.hash);
  if (token) history.replaceState(null, "", location.pathname);
  return token && { token };
}

addEventListener("hashchange", () => {
  const seat = seatFromLink();
  if (seat) go(seat);
});
applyTheme();
ignoreHeldKeys();
go(seatFromLink() || currentSeat());
