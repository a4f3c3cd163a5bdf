// Who may sit at the table: making join links, replacing them and revoking them.

import { select } from "../shared/choices.js";
import { agrees, confirmThen, showLink } from "../shared/dialogs.js";
import { fill, h, whenChanged } from "../shared/dom.js";
import { sideBySide, text } from "../shared/fields.js";
import { action } from "../shared/presses.js";
import { folded, ROLES, when } from "../shared/wording.js";
import { panel } from "../shell/frame.js";
import { joinLink } from "../shell/seats.js";

/** @import { IssuedKey, Key, Rollbook } from "../../rollbook.js" */
/** @import { Table } from "../shell/table.js" */

const ROLES_HINT =
  "A viewer watches public rolls. An auditor reads sealed ones too. Neither can roll.";

/** @param {Table} table */
export function keysPanel(table) {
  const { client, log, keys } = table;
  const roster = h("ul.roster");
  const draw = whenChanged((/** @type {Key[]} */ items) => {
    const inOrder = items.toSorted((one, other) =>
      `${one.issued_at}`.localeCompare(`${other.issued_at}`),
    );
    fill(
      roster,
      inOrder.map((key) => keyRow(table, key)),
    );
  });
  const fields = sideBySide({
    name: text("Name", { required: true }),
    role: select("Role", Object.entries(ROLES)),
  });

  async function invite() {
    const wanted = fields.get();
    // Read afresh: the namesake may be this very key, made by a press whose answer was lost.
    await keys.reload();
    const namesake = keys.items.find(
      ({ name, revoked_at }) => !revoked_at && folded(name) === folded(wanted.name ?? ""),
    );
    if (namesake && !(await agrees(secondKey(namesake)))) return;
    const key = await client.issueKey(wanted);
    showLink(key.name, joinLink(await tokenOf(client, key)));
    fields.set();
    log.poll();
  }

  log.on("change", () => draw(keys.items));
  draw(keys.items);
  const trouble = h("div");
  const form = h(
    "form.stack",
    { onsubmit: action(invite, trouble, fields) },
    fields.node,
    h("p.hint", ROLES_HINT),
    trouble,
    h("div.buttons.start", h("button.primary", "Make a join link")),
  );
  return panel("At the table", roster, form);
}

/** @param {Key} namesake */
const secondKey = ({ name }) => ({
  title: `${name} has a key already`,
  text:
    "Two keys of one name are hard to tell apart in the log. " +
    "If the link was lost, press New link beside the name instead.",
  verb: "Make a second key",
});

/**
 * A token is sent once. If that answer was lost on the way, only a new token will do.
 * @param {Rollbook} client
 * @param {IssuedKey} key
 * @returns {Promise<string>}
 */
async function tokenOf(client, key) {
  return key.token ?? tokenOf(client, await client.replaceToken(key.id));
}

/** @param {Table} table @param {Key} key */
function keyRow(table, key) {
  const facts = [
    ROLES[key.role] ?? key.role,
    key.id === table.you.id && "you",
    key.revoked_at && `revoked ${when(key.revoked_at)}`,
  ];
  /** @param {string} label @param {(table: Table, key: Key) => void} work */
  const button = (label, work) =>
    h(
      "button.small",
      { onclick: () => work(table, key), "aria-label": `${label}: ${key.name}` },
      label,
    );
  return h(
    key.revoked_at ? "li.revoked" : "li",
    h("div", h("strong", key.name), h("p.muted", facts.filter(Boolean).join(" · "))),
    !key.revoked_at && [button("New link", replaceLink), button("Revoke", revoke)],
  );
}

/** @param {Table} table @param {Key} key */
function replaceLink({ client, log, go, you }, { id, name }) {
  const question = {
    title: `Replace ${name}'s link?`,
    text: "The old link stops working at once. The key and its rolls stay as they are.",
    verb: "Replace",
  };
  confirmThen(question, async () => {
    const token = await tokenOf(client, await client.replaceToken(id));
    if (id === you.id) return go({ token }).then(() => showLink(name, joinLink(token)));
    log.poll();
    return () => showLink(name, joinLink(token));
  });
}

/** @param {Table} table @param {Key} key */
function revoke({ client, log, you }, { id, name }) {
  const question = {
    title: `Revoke ${name}'s key?`,
    text:
      id === you.id
        ? "This is your own key. You will be locked out, until a GM or the admin gives you another."
        : "Their link stops working for good. Their rolls stay in the log.",
    verb: "Revoke",
  };
  confirmThen(question, async () => {
    await client.revokeKey(id);
    log.poll();
  });
}
