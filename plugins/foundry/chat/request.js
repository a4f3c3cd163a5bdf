// Reads what follows `/rb` as a request: a game or notation, and then any `name=value` pairs.

import { Mistake } from "../notices.js";

/** @import { DefinedRequest, System } from "../../../functions/rollbook/web/rollbook.js" */

const PAIR = /\s+([a-z_]+)=(?:["“]([^"”]*)["”]|(\S+))/gi;
const SIDES = ["attacker", "defender", "helper"];
const LISTS = ["modifiers", "tags"];

/**
 * It leaves the judging of names and values to the service, whose refusals suggest what was meant.
 * @param {string} text
 * @param {System[]} systems
 * @returns {DefinedRequest}
 */
export function readRequest(text, systems) {
  if (/^\{\s*"/.test(text)) return fromJson(text);
  const rest = text.replace(PAIR, "").trim();
  const game = systems.find(({ id }) => id === rest.toLowerCase());
  const fields = Array.from(text.matchAll(PAIR), ([, name, quoted, word]) => ({
    name: name.toLowerCase(),
    value: quoted ?? word,
  }));
  const isInput = (/** @type {{name: string}} */ { name }) =>
    Object.hasOwn(game?.inputs ?? {}, name);
  const inputs = fields.filter(isInput).map(({ name, value }) => [name, termsIn(value)]);
  return {
    ...(game ? { system: game.id } : { system: "notation", expression: rest }),
    ...(game?.inputs && { inputs: Object.fromEntries(inputs) }),
    ...Object.fromEntries(fields.filter((field) => !isInput(field)).map(readField)),
  };
}

/** `7`, or a list to add up: `@Athletics,-2`. @param {string} value */
const termsIn = (value) => (value.includes(",") ? value.split(",") : value);

/** A side is `karl`, or `karl:Prowess`. @param {{name: string, value: string}} field */
function readField({ name, value }) {
  if (LISTS.includes(name)) return [name, value.split(",")];
  if (!SIDES.includes(name)) return [name, value];
  const [character, trait] = value.split(/:(.*)/s);
  return [name, { character, trait }];
}

/** @param {string} text */
function fromJson(text) {
  try {
    return JSON.parse(text);
  } catch (error) {
    throw new Mistake(`That is not JSON: ${error}`);
  }
}
