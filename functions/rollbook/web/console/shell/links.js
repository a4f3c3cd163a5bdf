// Reading a link, a code or a token as people paste it, and as chats and mail hand it on.

import { inviteIn } from "../../rollbook.js";

/**
 * One of: an invite's `code`, a `token`, or a `fault`. An admin token may hold any punctuation, so
 * it is tried as it was given, and then `tidied`.
 * @typedef {{code?: string, token?: string, tidied?: string, fault?: "cut" | "no_link"}} Link
 */

const KEY_TOKEN = /rbk\.[\w-]+\.[\w-]+\.[\w-]{43}/;
const PART_OF_A_LINK = /rb[ki]\.|^\W*https?:|#(inv|tok)|…|\.\.\.\W*$/;
const WRAPPING = /^[\p{Quotation_Mark}<([*`]+|[\p{Quotation_Mark}>)\]*`.,;!]+$/gu;
/** The last before the secret, since a mail filter puts its own address in front. */
const ADDRESS = /https?:\/\/(?:(?!https?:)[^#])+(?=#(?:invite|token)=)/i;
const ASCII = /^[ -~]+$/;

/** Whether the part of an address from its `#` is meant as a link, and not as a view. @param {string} hash */
export const isLink = (hash) => /^#(inv|tok)|rb[ki]\./.test(hash);

/** @param {string} text @returns {Link} */
export function readLink(text) {
  const unbroken = withoutSpace(decoded(text));
  const code = inviteIn(unbroken)?.code;
  if (code) return { code };
  const [token] = KEY_TOKEN.exec(unbroken) ?? [];
  if (token) return { token };

  // Not `URLSearchParams`, which would read a `+` in an admin token as a space.
  const inLink = /#token=(.*)$/s.exec(text)?.[1];
  const given = (inLink === undefined ? text : decoded(inLink)).trim();
  const tidied = withoutSpace(given).replace(WRAPPING, "");
  if (PART_OF_A_LINK.test(given) || (inLink !== undefined && "rbk".startsWith(tidied))) {
    return { fault: "cut" };
  }
  const [first, second] = new Set([given, tidied].filter((each) => ASCII.test(each)));
  return first ? { token: first, tidied: second } : { fault: "no_link" };
}

/** That of the Rollbook that a link is for, with a closing slash. A bare code has none. @param {string} text */
export function addressIn(text) {
  const [written = ""] = ADDRESS.exec(withoutSpace(decoded(text))) ?? [];
  if (!URL.canParse(written)) return;
  const { origin, pathname } = new URL(written);
  return origin + pathname.replace(/\/?$/, "/");
}

/** @param {string} text */
const withoutSpace = (text) => text.replace(/[\s\p{Cf}]/gu, "");

/** @param {string} text */
function decoded(text) {
  try {
    return decodeURIComponent(text);
  } catch {
    return text;
  }
}
