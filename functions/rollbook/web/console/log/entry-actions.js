// What can be done with an entry: answer it, use it, unseal it, void it, keep it.

import { confirmThen } from "../shared/dialogs.js";
import { download, h } from "../shared/dom.js";
import { text } from "../shared/fields.js";
import { icon } from "../shared/icons.js";
import { action } from "../shared/notices.js";

export const isOpenPart = (entry) =>
  entry.body?.request?.part && !entry.cited_by && !entry.voided_by;

const secrecyOf = ({ unsealed_by, body }) => (unsealed_by ? undefined : body?.visibility);

/** The buttons that carry the game on. */
export function nextSteps(table, entry) {
  const counterIsDue = entry.body?.result?.may_counter && !entry.countered_by && !entry.voided_by;
  if (!table.mayRoll || !(counterIsDue || isOpenPart(entry))) return null;
  const [label, draft] = counterIsDue
    ? [`Counterattack as ${entry.body.result.defender.name}`, counterattack]
    : ["Use in an exchange", exchangeWith];
  const onclick = action(async () => table.prepare(await draft(entry, table.client)));
  return h("button.accent.small", { onclick }, counterIsDue && icon("counter"), label);
}

async function counterattack(attack, client) {
  const { request, result } = attack.body;
  const [attacker, defender] = await Promise.all(
    ["defender", "attacker"].map(async (role) => {
      const source = request[role].rolled ? await client.entry(request[role].rolled) : attack;
      const sheet = source.body?.request[role] ?? { name: result[role].name };
      const helpers = sheet.helpers?.filter((helper) => !helper.rolled);
      return { sheet: { ...sheet, helpers }, source };
    }),
  );
  return {
    system: "pip-combat",
    counter_to: attack.seq,
    attacker: attacker.sheet,
    defender: defender.sheet,
    // An attack in parts is answered in parts, so that a secret sheet stays secret.
    part: request.attacker.rolled || request.defender.rolled ? "attacker" : undefined,
    visibility: secrecyOf(attacker.source) ?? secrecyOf(attack) ?? "public",
  };
}

function exchangeWith({ seq, body }) {
  return { system: "pip-combat", cite: { role: body.request.part, seq } };
}

/** The buttons that concern the record. */
export function recordActions(table, entry) {
  const button = (label, work) => h("button.small", { onclick: () => work(table, entry) }, label);
  return h(
    "div.buttons.start",
    button("Save a receipt", saveReceipt),
    table.isGm && entry.sealed && !entry.unsealed_by && button("Unseal", unseal),
    table.isGm && entry.kind === "roll" && !entry.voided_by && button("Void", voidRoll),
  );
}

function saveReceipt(_, entry) {
  download(
    `${entry.campaign}-${entry.seq}.json`,
    [`${JSON.stringify(entry)}\n`],
    "application/json",
  );
}

function unseal({ client, log }, { seq, kind }) {
  const confirm = kind === "seed_revealed";
  const question = {
    title: `Unseal #${seq}?`,
    text: confirm
      ? "This is a hidden seed. It gives away the dice of every private and blind roll made under it."
      : "Everyone at the table will be able to read it. This cannot be undone.",
    verb: "Unseal",
  };
  confirmThen(question, async () => log.wrote(await client.unseal(seq, { confirm })));
}

function voidRoll({ client, log }, { seq }) {
  const field = text("Reason", { required: true });
  const question = {
    title: `Void #${seq}?`,
    text: "The roll stays in the log, marked as void, with your reason.",
    verb: "Void the roll",
    field,
  };
  confirmThen(question, async () => log.wrote(await client.void(seq, field.get())));
}
