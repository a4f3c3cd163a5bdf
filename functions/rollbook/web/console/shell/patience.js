// Opening a page while the service is busy or out of reach: trying again, and saying so.

import { TemporaryError } from "../../rollbook.js";
import { h } from "../shared/dom.js";
import { fetchInTurn } from "../shared/requests.js";
import { topBar } from "./frame.js";

/** @import { Page } from "./visits.js" */

const FIRST_PAUSE_MS = 1000;
const GIVE_UP_AFTER_MS = 60_000;

/**
 * The client repeats each request for a few seconds. If that is not enough, this starts over.
 * @template Content
 * @param {Page} page
 * @param {(fetch: typeof globalThis.fetch) => Promise<Content>} open It makes its requests with that.
 */
export async function patiently(page, open) {
  const deadline = performance.now() + GIVE_UP_AFTER_MS;
  let isNews = true;
  function saySo() {
    if (isNews) page.show(waitingPage(page));
    isNews = false;
  }
  try {
    for (let pause = FIRST_PAUSE_MS; ; pause *= 2) {
      try {
        return await open(reportingTo(saySo));
      } catch (error) {
        if (!(error instanceof TemporaryError) || performance.now() + pause > deadline) throw error;
      }
      saySo();
      await new Promise((wake) => setTimeout(wake, pause));
      page.signal.throwIfAborted();
    }
  } finally {
    isNews = false; // An open page has its own ways to tell of trouble.
  }
}

/** @param {() => void} onTrouble @returns {typeof fetch} */
const reportingTo = (onTrouble) => async (url, options) => {
  const response = await fetchInTurn(url, options).catch((error) => {
    onTrouble();
    throw error;
  });
  if (response.status === 429 || response.status >= 500) onTrouble();
  return response;
};

/** @param {Page} page */
const waitingPage = ({ go }) => [
  topBar({ title: h("p.brand", "Rollbook"), leave: () => go({}) }),
  h(
    "main.doorway",
    h("h1", "Setting the table"),
    h("p.muted", { role: "alert" }, "Rollbook is busy, or cannot be reached. Trying again…"),
  ),
];
