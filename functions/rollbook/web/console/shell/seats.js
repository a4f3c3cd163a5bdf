// Where tokens are kept. This tab's is in sessionStorage, so two tabs can be two people. A key's
// token is also remembered for next week, since a link is shown only once; the admin's never is.

import { dropAllOf, HOME, seatKey, stored } from "../shared/storage.js";

const current = stored("sessionStorage", "seat");
const remembered = stored("localStorage", "seats");
export const theme = stored("localStorage", "theme");

export const joinLink = (token) => `${HOME}#token=${token}`;

/** Not `URLSearchParams`, which would read a `+` in an admin token as a space. */
export function tokenIn(link) {
  const token = /#token=(.+)$/.exec(link)?.[1];
  try {
    return token && decodeURIComponent(token);
  } catch {
    return token;
  }
}

export const rememberedSeats = () => remembered.read() ?? [];

/** `{token, campaign?}`, or `{}` once the user has left. A new tab takes the last seat used. */
export const currentSeat = () => current.read() ?? rememberedSeats()[0] ?? {};

export const takeSeat = (seat) => current.write(seat);

export function remember(token, { id, name, you }) {
  const key = seatKey({ id, you });
  const others = rememberedSeats().filter((seat) => seat.key !== key);
  remembered.write([{ token, key, title: name, name: you.name, role: you.role }, ...others]);
}

export function forget(token) {
  for (const seat of rememberedSeats()) if (seat.token === token) dropAllOf(seat.key);
  remembered.write(rememberedSeats().filter((seat) => seat.token !== token));
}
