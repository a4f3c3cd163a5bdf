// Keeps an open page to its seat. Any tab may forget that seat, or give it another token.

import { onOtherTabs } from "../shared/storage.js";
import { joinsBackTo } from "../welcome/joining.js";
import { currentSeat } from "./seats.js";

/**
 * Reopens the page once its token is no longer this tab's. It gives a wrapper for the page's
 * `fetch`, which looks again around each request, so that nothing rests on an event having come.
 * @param {import("./visits.js").Page} page
 * @param {string} token
 * @returns {(send: typeof fetch) => typeof fetch}
 */
export function whileSeated({ signal, reopen }, token) {
  const isOutdated = () => currentSeat().token !== token;
  onOtherTabs(() => isOutdated() && reopen(), signal);

  function giveUp() {
    reopen();
    // As if no answer had come, so that a roll is kept for the new token.
    throw new TypeError("This page's token is no longer its seat's.");
  }
  return (send) => async (url, options) => {
    if (isOutdated()) giveUp();
    const response = await send(url, options);
    if (response.status === 401 && (isOutdated() || joinsBackTo(token).length)) giveUp();
    return response;
  };
}
