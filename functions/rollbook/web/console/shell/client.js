// The client that the console's pages use.

import { Rollbook } from "../../rollbook.js";
import { fetchInTurn, SocketInTurn } from "../shared/requests.js";
import { HOME } from "../shared/storage.js";

// Someone is watching: better to say so soon, and let them try again.
const RETRY_FOR_MS = 8000;

/** @param {Partial<import("../../rollbook.js").Options>} [options] */
export const newClient = (options) =>
  new Rollbook({
    url: HOME,
    fetch: fetchInTurn,
    WebSocket: SocketInTurn,
    retryFor: RETRY_FOR_MS,
    waitOutProxies: true,
    ...options,
  });
