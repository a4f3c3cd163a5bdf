// The GM's side of a call: whom a request asks, and taking a call back.

import { ConflictError } from "../../rollbook.js";
import { charactersIn, leaderOf } from "../log/reading.js";
import { oneOf } from "../shared/choices.js";
import { agrees, confirmThen } from "../shared/dialogs.js";
import { text } from "../shared/fields.js";
import { toast } from "../shared/notices.js";
import { countOf, listed } from "../shared/wording.js";
import { EVERYONE, partyAt, traitNamed } from "../sheets/sheets.js";

/** @import { Request } from "../log/reading.js" */
/** @import { Table } from "../shell/table.js" */

/** @typedef {{player: string, request: Request}} Call */

/** The keys that can be called on. @param {Table} table @param {string | null} [also] A key to keep, whatever it is. */
export const playersAt = ({ keys }, also) =>
  keys.items
    .filter(({ id, role, revoked_at }) => id === also || (role === "player" && !revoked_at))
    .sort((one, other) => one.name.localeCompare(other.name));

/**
 * A call for each player that the request's sheets name: that of whoever acts, or else defends.
 * @param {Table} table
 * @param {Request} request
 * @returns {Call[]}
 */
export function callsBySheet(table, request) {
  const requests = charactersIn(request).includes(EVERYONE)
    ? partyAt(table).map((character) => requestFor(character, request))
    : [request];
  return requests.flatMap((each) => {
    const ids = [leaderOf(each).character, each.defender?.character];
    const player = ids.map((id) => table.characters.get(id)?.player).find(Boolean);
    return player && !table.keys.get(player)?.revoked_at ? { player, request: each } : [];
  });
}

/**
 * A character who lacks the trait is left to choose one.
 * @param {import("../../rollbook.js").Character} character
 * @param {Request} request
 * @returns {Request}
 */
function requestFor(character, request) {
  const own = (/** @type {any} */ roller) =>
    roller?.character === EVERYONE
      ? { ...roller, character: character.id, trait: traitNamed(character, roller.trait) }
      : roller;
  return { ...own(request), attacker: own(request.attacker), defender: own(request.defender) };
}

/**
 * For a request that names no player. None, if the GM thinks again.
 * @param {Table} table
 * @param {Request} request
 * @returns {Promise<Call[]>}
 */
export async function callsByChoice(table, request) {
  const players = playersAt(table);
  const field = oneOf("Who rolls", [
    ...(players.length > 1 ? [{ value: EVERYONE, label: "Everyone" }] : []),
    ...players.map(({ id, name }) => ({ value: id, label: name })),
  ]);
  if (!(await agrees({ title: "Call for this roll", field, verb: "Call" }))) return [];
  const asked = players.filter(({ id }) => [id, EVERYONE].includes(`${field.get()}`));
  return asked.map(({ id }) => ({ player: id, request }));
}

/** @param {Table} table @param {number[]} seqs */
export function cancelCalls({ client, log, calls }, seqs) {
  const field = text("Reason", { value: "No longer needed", required: true });
  const what = seqs.length > 1 ? countOf(seqs.length, "call") : "the call";
  confirmThen(
    { title: `Cancel ${what}?`, field, verb: `Cancel ${what}`, retreat: "Keep" },
    async () => {
      const answered = [];
      for (const seq of seqs) {
        try {
          await client.cancel(seq, field.get() ?? "");
        } catch (error) {
          if (!(error instanceof ConflictError)) throw error;
          if (error.code === "already_answered") answered.push(`#${seq}`);
        }
      }
      log.poll();
      await calls.catchUp();
      const tooLate = `Too late for ${listed(answered)}: the roll has been made.`;
      return answered.length > 0 ? () => toast(tooLate, "bad") : undefined;
    },
  );
}
