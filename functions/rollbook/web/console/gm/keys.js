// Who may sit at the table: making join links, replacing them and revoking them.

import { confirmThen, showLink } from "../shared/dialogs.js";
import { h } from "../shared/dom.js";
import { record, select, text } from "../shared/fields.js";
import { panel } from "../shell/frame.js";
import { action, loader } from "../shared/notices.js";
import { joinLink } from "../shell/seats.js";
import { ROLES, when } from "../shared/wording.js";

const ROLES_HINT =
  "A viewer watches public rolls. An auditor reads sealed ones too. Neither can roll.";

export function keysPanel(table) {
  const { client, log } = table;
  const roster = h("div");
  const reload = loader(roster, async (signal) => {
    const keys = [];
    for await (const key of client.keys({ signal })) keys.push(key);
    keys.sort((one, other) => one.issued_at.localeCompare(other.issued_at));
    return h(
      "ul.roster",
      keys.map((key) => keyRow(table, key)),
    );
  });
  const fields = record({
    name: text("Name", { required: true }),
    role: select("Role", Object.entries(ROLES)),
  });
  const invite = async () => {
    const key = await client.issueKey(fields.get());
    showLink(key.name, joinLink(await tokenOf(client, key)));
    fields.set();
    log.poll();
  };
  log.on("arrived", ({ kind }) => kind.startsWith("key_") && reload());

  const trouble = h("div");
  const form = h(
    "form.stack",
    { onsubmit: action(invite, trouble) },
    fields.node,
    h("p.hint", ROLES_HINT),
    trouble,
    h("div.buttons.start", h("button.primary", "Make a join link")),
  );
  return { node: panel("At the table", roster, form), reload };
}

/** A token is sent once. If that answer was lost on the way, only a new token will do. */
async function tokenOf(client, key) {
  return key.token ?? tokenOf(client, await client.replaceToken(key.id));
}

function keyRow(table, key) {
  const isYou = key.id === table.you.id;
  const facts = [
    ROLES[key.role] ?? key.role,
    isYou && "you",
    key.revoked_at && `revoked ${when(key.revoked_at)}`,
  ];
  const button = (label, work) =>
    h(
      "button.small",
      { onclick: () => work(table, key, isYou), "aria-label": `${label}: ${key.name}` },
      label,
    );
  return h(
    key.revoked_at ? "li.revoked" : "li",
    h("div", h("strong", key.name), h("p.muted", facts.filter(Boolean).join(" · "))),
    !key.revoked_at && [button("New link", replaceLink), button("Revoke", revoke)],
  );
}

function replaceLink({ client, log, go }, { id, name }, isYou) {
  const question = {
    title: `Replace ${name}'s link?`,
    text: "The old link stops working at once. The key and its rolls stay as they are.",
    verb: "Replace",
  };
  confirmThen(question, async () => {
    const token = await tokenOf(client, await client.replaceToken(id));
    if (isYou) await go({ token });
    else log.poll();
    return () => showLink(name, joinLink(token));
  });
}

function revoke({ client, log }, { id, name }, isYou) {
  const question = {
    title: `Revoke ${name}'s key?`,
    text: isYou
      ? "This is your own key. You will be locked out, until a GM or the admin gives you another."
      : "Their link stops working for good. Their rolls stay in the log.",
    verb: "Revoke",
  };
  confirmThen(question, async () => {
    await client.revokeKey(id);
    log.poll();
  });
}
