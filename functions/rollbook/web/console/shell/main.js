// Decides which page to show: the welcome, the admin's campaigns, or a campaign's table.

import { campaignOf, UnauthenticatedError } from "../../rollbook.js";
import { Alarms } from "../alarms/alarms.js";
import { memoryFor } from "../alarms/memory.js";
import { lobbyPage } from "../lobby/lobby.js";
import { fill, fixture } from "../shared/dom.js";
import { ignoreHeldKeys } from "../shared/presses.js";
import { join, pendingJoins } from "../welcome/joining.js";
import { welcomePage } from "../welcome/welcome.js";
import { newClient } from "./client.js";
import { applyTheme } from "./frame.js";
import { patiently } from "./patience.js";
import { currentSeat, forget, remember, rememberedSeats, takeSeat, tokenIn } from "./seats.js";
import { tablePage } from "./table.js";

/** @typedef {{token?: string, campaign?: string}} Seat */

/**
 * What a page is given.
 * @typedef {object} Page
 * @property {AbortSignal} signal Aborts when it is left, by any of the others but `show`.
 * @property {(content: unknown) => void} show
 * @property {(seat: Seat) => Promise<void>} go
 * @property {() => void} reopen Starts it again, with nothing that it had read.
 * @property {(error: unknown) => void} fail
 */

/** @type {AbortController | undefined} */
let visit;

/** @returns {Page} */
function beginVisit() {
  visit?.abort();
  const { signal } = (visit = new AbortController());
  return {
    signal,
    go,
    show(content) {
      if (signal.aborted) return;
      fill(fixture("page"), content);
      fill(fixture("toast")); // It was for whoever sat here before.
      scrollTo(0, 0);
    },
    reopen() {
      if (!signal.aborted) go(currentSeat());
    },
    async fail(error) {
      if (signal.aborted) return;
      const seat = currentSeat();
      let refused = error instanceof UnauthenticatedError;
      if (refused) {
        await finishJoins();
        if (signal.aborted) return;
        const newer = rememberedSeats().find(
          ({ key, token }) => seat.token?.startsWith(`rbk.${key}.`) && token !== seat.token,
        );
        if (newer?.invite) return go({ token: newer.token });
        refused = !pendingJoins().length;
      }
      if (refused) {
        // Not the memory: a service must not be able to wipe out the evidence against it.
        forget(seat.token);
        takeSeat({});
      }
      const next = beginVisit();
      next.show(welcomePage(next, { error, retry: refused ? null : () => go(seat) }));
    },
  };
}

/** @param {Seat} seat */
async function go(seat) {
  takeSeat(seat);
  const page = beginVisit();
  await patiently(page, (fetch) => pageFor(seat, page, fetch)).then(page.show, page.fail);
}

/** @param {Seat} seat @param {Page} page @param {typeof globalThis.fetch} fetch */
async function pageFor({ token, campaign }, page, fetch) {
  if (!token) return welcomePage(page);
  const plain = newClient({ token, campaign, fetch });
  if (!plain.campaign) return lobbyPage(page, plain, token);
  const client = plain.with({ memory: memoryFor(plain.campaign) });
  const alarms = new Alarms(client, page);
  await alarms.reload();
  const settings = await client.getCampaign(page);
  const systems = JSON.parse(`${fixture("systems").textContent}`);
  const isAdmin = !campaignOf(token);
  if (!isAdmin) remember(token, settings);
  const leave = () => go(isAdmin ? { token } : {});
  return tablePage({ ...page, leave, client, alarms, campaign: settings, systems });
}

/** Takes the token out of the address bar, where a shared screen would show it. */
function seatFromLink() {
  const token = tokenIn(location.hash);
  if (token) history.replaceState(null, "", location.pathname);
  return token && { token };
}

const finishJoins = () => Promise.allSettled(pendingJoins().map(({ code }) => join(code)));

export async function start() {
  addEventListener("hashchange", () => {
    const seat = seatFromLink();
    if (seat) go(seat);
  });
  applyTheme();
  ignoreHeldKeys();
  const linked = seatFromLink();
  await finishJoins();
  go(linked || currentSeat());
}
