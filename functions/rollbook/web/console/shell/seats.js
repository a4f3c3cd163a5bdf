// Where tokens are kept. A key's is remembered for next week, in localStorage. A tab only names the
// one that it sits in, so two tabs can be two people, and a seat that is forgotten is gone from all.
// A tab holds a token itself if that is the admin's, or a link's that has yet to be accepted.

import { campaignOf, newIdempotencyKey } from "../../rollbook.js";
import { dropAllOf, HOME, inEveryTab, keepOnlyFor, seatKey, stored } from "../shared/storage.js";

/** @import { Seat } from "./visits.js" */

/**
 * @typedef {object} RememberedSeat
 * @property {string} token
 * @property {string} key Its `seatKey`.
 * @property {string} title The campaign's name.
 * @property {string} name
 * @property {import("../../rollbook.js").Role} role
 * @property {string} [invite] The id of the invite that gave the token. Without one, a link holds it.
 */

const ADMIN = "admin";

const current = stored("sessionStorage", "seat");
const remembered = stored("localStorage", "seats");
export const theme = stored("localStorage", "theme");

/** @param {string} code */
export const inviteLink = (code) => `${HOME}#invite=${code}`;

/** It signs in whoever opens it, every time. @param {string} token */
export const seatLink = (token) => `${HOME}#token=${token}`;

/** @param {Seat} seat */
export const isAdmin = ({ token }) => Boolean(token && !campaignOf(token));

/** A key's `seatKey`, or `ADMIN`. @param {string} token */
const ownerOf = (token) => (campaignOf(token) ? token.split(".").slice(1, 3).join(".") : ADMIN);

/** A token that a tab holds is good while this random value is the one it saw. @param {string} token */
const passFor = (token) => stored("localStorage", `pass ${ownerOf(token)}`);

/** The last one used comes first. @returns {RememberedSeat[]} */
export const rememberedSeats = () => remembered.read() ?? [];

/** @param {string} campaign */
export const seatsAt = (campaign) =>
  rememberedSeats().filter(({ token }) => campaignOf(token) === campaign);

/** @param {string} [token] */
export const seatWith = (token) => rememberedSeats().find((seat) => seat.token === token);

/** @param {string} [key] */
const seatNamed = (key) => rememberedSeats().find((seat) => seat.key === key);

/** Whether this tab has sat anywhere, and not left. */
export const hasSat = () => Object.keys(current.read() ?? {}).length > 0;

/** It has no token once the user has left. A new tab takes the last seat used. @returns {Seat} */
export function currentSeat() {
  const { key, spare, pass, ...held } = current.read() ?? { key: rememberedSeats()[0]?.key };
  if (!held.token) return { token: seatNamed(key)?.token ?? spare };
  return pass === null || pass === passFor(held.token).read() || seatWith(held.token) ? held : {};
}

/** Where localStorage is refused or full, the tab keeps what a reload needs. @param {Seat} seat */
export function takeSeat(seat) {
  const { token } = seat;
  const known = seatWith(token);
  if (known) {
    current.write({ key: known.key, spare: remembered.isSaved() ? undefined : token });
  } else if (token) {
    const pass = passFor(token);
    pass.write(pass.read() ?? newIdempotencyKey());
    current.write({ ...seat, pass: pass.isSaved() ? pass.read() : null });
  } else current.write({});
}

/**
 * @param {string} token
 * @param {{id: string, name: string, you: import("../../rollbook.js").Key}} campaign
 * @param {string} [invite]
 */
export function remember(token, { id, name: title, you }, invite = seatWith(token)?.invite) {
  const key = seatKey({ id, you });
  const others = rememberedSeats().filter((seat) => seat.key !== key);
  remembered.write([{ token, key, title, name: you.name, role: you.role, invite }, ...others]);
}

/** @param {string} campaign @param {string} title */
export function retitle(campaign, title) {
  if (seatsAt(campaign).every((seat) => seat.title === title)) return;
  const retitled = (/** @type {RememberedSeat} */ seat) =>
    campaignOf(seat.token) === campaign ? { ...seat, title } : seat;
  remembered.write(rememberedSeats().map(retitled));
}

/** @param {string} seat Its `seatKey`. */
const isAdmins = (seat) => seat.endsWith(`.${ADMIN}`);

/** @param {string} seat Its `seatKey`. */
const isKept = (seat) => (isAdmins(seat) ? isAdmin(currentSeat()) : Boolean(seatNamed(seat)));
keepOnlyFor(isKept);

/** No other tab can reach into this one's storage. */
export const dropOrphanedForms = () => dropAllOf((seat) => !isKept(seat), ["sessionStorage"]);

/** Ends a seat in every tab, with all that was kept for it. */
export const forget = inEveryTab("forget", (token) => {
  const owner = ownerOf(token);
  // An old or a mistyped link to a key must not cost this browser its good one.
  if (seatNamed(owner) && !seatWith(token)) return;
  const sitting = currentSeat().token;
  if (sitting && ownerOf(sitting) === owner) takeSeat({});
  if (seatWith(token)) remembered.write(rememberedSeats().filter((seat) => seat.key !== owner));
  passFor(token).write(null);
  dropAllOf(owner === ADMIN ? isAdmins : (seat) => seat === owner);
});

/** Whichever admin token a tab holds, and without telling it this one. */
export const forgetAdmin = () => forget(ADMIN);
