// A request in words, before it has been rolled.

import { leaderOf } from "../log/reading.js";
import { dice, isolated, listed, titled } from "../shared/wording.js";
import { EVERYONE } from "../sheets/sheets.js";

/** @import { Request, Roller } from "../log/reading.js" */

/**
 * `Karl attacks Dragon with Prowess, helped by Bryn`.
 * @param {import("../shell/table.js").Table} table
 * @param {Request} request
 */
export function requestInWords({ characters, log }, request) {
  /** @param {Roller} roller */
  function nameOf(
    { name, character, rolled },
    [everyone, unseen] = ["everyone", "someone unseen"],
  ) {
    if (character === EVERYONE) return everyone;
    return (
      name ??
      characters.get(character)?.name ??
      character ??
      log.want(rolled)?.explanation?.actor ??
      unseen
    );
  }
  const leader = leaderOf(request);
  const who = isolated(request.actor ?? nameOf(leader, ["Everyone", "Someone unseen"]));

  if (request.system === "pip-combat") {
    const verb = request.counter_to ? "counterattacks" : "attacks";
    const helpers = leader.helpers?.map((helper) => nameOf(helper)) ?? [];
    return [
      request.part
        ? `${who} rolls as the ${request.part}`
        : `${who} ${verb} ${isolated(nameOf(request.defender ?? {}))}`,
      leader.trait ? ` with ${isolated(leader.trait)}` : "",
      helpers.length ? `, helped by ${listed(helpers)}` : "",
    ].join("");
  }
  const pool = request.gimmick === undefined ? "a trait" : dice(request.gimmick);
  const what = request.expression ?? isolated(request.trait ?? pool);
  const against = request.target === undefined ? "" : ` against ${request.target}`;
  return `${request.actor || request.character ? `${who} rolls` : "Roll"} ${what}${against}`;
}

/** What else a player should know before she rolls it. @param {Request} request */
export function circumstancesOf(request) {
  const { label, visibility, stakes = {} } = request;
  const changes = (/** @type {Roller=} */ roller, whose = "") =>
    (roller?.modifiers ?? []).map((each) => {
      const { dice: count, reason } = typeof each === "number" ? { dice: each, reason: "" } : each;
      return `${whose}${count < 0 ? "−" : "+"}${dice(Math.abs(count))}${reason ? ` for ${reason}` : ""}`;
    });
  return [
    label,
    visibility === "private" && "Private",
    visibility === "blind" && "Blind: only the GM sees the result",
    ...changes(leaderOf(request)),
    ...changes(request.part ? undefined : request.defender, "Defender: "),
    ...Object.entries(stakes).map(([outcome, text]) => `${titled(outcome)}: ${text}`),
  ];
}
