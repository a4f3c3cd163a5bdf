// An invite, in words.

import { countOf, isolated, ROLES, when } from "../shared/wording.js";

/** @import { Invite } from "../../rollbook.js" */

/** @type {Record<string, string>} */
export const ROLE_WARNINGS = {
  gm: "A GM reads every hidden roll and secret sheet, and can revoke any key, yours too.",
  auditor: "An auditor reads every hidden roll and secret sheet.",
};

/** @param {Invite} invite */
export function titleOf({ key, name, role, uses }) {
  if (name) return key ? `${isolated(name)}'s link` : `${isolated(name)}'s invite`;
  const who = role === "gm" ? ROLES.gm : role;
  return `Invite for ${countOf(uses, who)}`;
}

/** @param {Invite} invite */
export function factsOf({ key, name, role, uses, used, expires_at }) {
  const seats = key ? "back to the same seat" : `${uses - used} of ${countOf(uses, "seat")} left`;
  return [name && (ROLES[role] ?? role), seats, `until ${when(expires_at)}`]
    .filter(Boolean)
    .join(" · ");
}

/** @param {Invite} invite */
export function adviceOn({ key, name, role }) {
  if (name) {
    const others = key ? " Any other device in that seat is then signed out." : "";
    return `Whoever uses it first takes the seat, so send it privately.${others}`;
  }
  const where =
    role in ROLE_WARNINGS ? "Send it privately" : "Post it for the table, or let them scan it";
  return `${where}. Whoever opens it gives a name, and is seated.`;
}
