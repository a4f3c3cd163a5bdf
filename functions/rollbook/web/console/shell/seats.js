// Where tokens are kept. This tab's is in sessionStorage, so two tabs can be two people. A key's
// token is also remembered for next week, since a link is shown only once; the admin's never is.

import { dropAllOf, HOME, seatKey, stored } from "../shared/storage.js";

/**
 * @typedef {object} RememberedSeat
 * @property {string} token
 * @property {string} key Its `seatKey`.
 * @property {string} title The campaign's name.
 * @property {string} name
 * @property {import("../../rollbook.js").Role} role
 * @property {string} [invite] The id of the invite that gave the token. Without one, a link holds it.
 */

const current = stored("sessionStorage", "seat");
const remembered = stored("localStorage", "seats");
export const theme = stored("localStorage", "theme");

/** @param {string} token */
export const joinLink = (token) => `${HOME}#token=${token}`;

/** @param {string} code */
export const inviteLink = (code) => `${HOME}#invite=${code}`;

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

/**
 * @param {string} token
 * @param {{id: string, name: string, you: import("../../rollbook.js").Key}} campaign
 * @param {string} [invite]
 */
export function remember(token, { id, name, you }, invite) {
  const key = seatKey({ id, you });
  invite ??= rememberedSeats().find((seat) => seat.token === token)?.invite;
  const others = rememberedSeats().filter((seat) => seat.key !== key);
  remembered.write([{ token, key, title: name, name: you.name, role: you.role, invite }, ...others]);
}

/** @param {string} campaign */
export const seatsAt = (campaign) =>
  rememberedSeats().filter(({ key }) => key.startsWith(`${campaign}.`));

/** @param {string} [token] */
export function forget(token) {
  for (const seat of rememberedSeats()) if (seat.token === token) dropAllOf(seat.key);
  remembered.write(rememberedSeats().filter((seat) => seat.token !== token));
}
