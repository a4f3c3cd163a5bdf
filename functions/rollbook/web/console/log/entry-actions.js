// What can be done with an entry as a record: keep it, unseal it, void it.

import { confirmThen } from "../shared/dialogs.js";
import { download, h } from "../shared/dom.js";
import { text } from "../shared/fields.js";
import { asRoll } from "./reading.js";

/** @import { Entry } from "../../rollbook.js" */
/** @import { Table } from "../shell/table.js" */

/** @param {Table} table @param {Entry} entry */
export function recordActions(table, entry) {
  /** @param {string} label @param {(table: Table, entry: Entry) => void} work */
  const button = (label, work) => h("button.small", { onclick: () => work(table, entry) }, label);
  return h(
    "div.buttons.start",
    button("Save a receipt", saveReceipt),
    table.isGm && entry.sealed && !entry.unsealed_by && button("Unseal", unseal),
    table.isGm && entry.kind === "roll" && !entry.voided_by && button("Void", voidRoll),
  );
}

/** @param {Table} _ @param {Entry} entry */
function saveReceipt(_, entry) {
  download(
    `${entry.campaign}-${entry.seq}.json`,
    [`${JSON.stringify(entry)}\n`],
    "application/json",
  );
}

/** @param {Table} table @param {Entry} entry */
function unseal({ client, log }, entry) {
  const { seq, kind } = entry;
  const confirm = kind === "seed_revealed";
  const showsSheet = kind === "secret_sheet_set" || Boolean(asRoll(entry)?.body.request.exchange);
  const question = {
    title: `Unseal #${seq}?`,
    text: confirm
      ? "This is a hidden seed. It gives away the dice of every private and blind roll made under it."
      : "Everyone at the table will be able to read it. This cannot be undone.",
    warning: showsSheet && "It holds the numbers of a secret sheet.",
    verb: "Unseal",
  };
  confirmThen(question, async (once) => log.wrote(await client.unseal(seq, { confirm, ...once })));
}

/** @param {Table} table @param {Entry} entry */
function voidRoll({ client, log }, { seq, cited_by }) {
  const field = text("Reason", { required: true });
  const question = {
    title: `Void #${seq}?`,
    text: "The roll stays in the log, marked as void, with your reason.",
    warning:
      cited_by !== null &&
      `This part has been used in #${cited_by}. That exchange still stands, unless you void it too.`,
    verb: "Void the roll",
    field,
  };
  confirmThen(question, async (once) => log.wrote(await client.void(seq, field.get() ?? "", once)));
}
