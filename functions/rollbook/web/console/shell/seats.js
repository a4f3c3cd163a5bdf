// Where tokens are kept. This tab's is in sessionStorage, so two tabs can be two people. A key's
// token is also remembered for next week, since a link is shown only once; the admin's never is.

import { dropAllOf, HOME, seatKey, stored } from "../shared/storage.js";

/** @typedef {{token: string, key: string, title: string, name: string, role: string}} RememberedSeat */

const current = stored("sessionStorage", "seat");
const remembered = stored("localStorage", "seats");
export const theme = stored("localStorage", "theme");

/** @param {string} token */
export const joinLink = (token) => `${HOME}#token=${token}`;

/** Not `URLSearchParams`, which would read a `+` in an admin token as a space. @param {string} link */
export function tokenIn(link) {
  const token = /#token=(.+)$/.exec(link)?.[1];
  try {
    return token && decodeURIComponent(token);
  } catch {
    return token;
  }
}

/** @returns {RememberedSeat[]} */
export const rememberedSeats = () => remembered.read() ?? [];

/** It is `{}` once the user has left. A new tab takes the last seat used. @returns {import("./main.js").Seat} */
export const currentSeat = () => current.read() ?? rememberedSeats()[0] ?? {};

/** @param {import("./main.js").Seat} seat */
export const takeSeat = (seat) => current.write(seat);

/** @param {string} token @param {import("../../rollbook.js").Campaign} campaign */
export function remember(token, { id, name, you }) {
  const key = seatKey({ id, you });
  const others = rememberedSeats().filter((seat) => seat.key !== key);
  remembered.write([{ token, key, title: name, name: you.name, role: you.role }, ...others]);
}

/** @param {string} [token] */
export function forget(token) {
  for (const seat of rememberedSeats()) if (seat.token === token) dropAllOf(seat.key);
  remembered.write(rememberedSeats().filter((seat) => seat.token !== token));
}
