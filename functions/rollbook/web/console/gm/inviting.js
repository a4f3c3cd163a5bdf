// Bringing people to the table with invites, and programs with bare tokens.

import { showInvite, showToken } from "../invites/handing-over.js";
import { makeInvite } from "../invites/making.js";
import { ROLE_WARNINGS } from "../invites/wording.js";
import { select } from "../shared/choices.js";
import { agrees } from "../shared/dialogs.js";
import { fill, h } from "../shared/dom.js";
import { record, stepper, text } from "../shared/fields.js";
import { makeWorking, makingForm } from "../shared/once.js";
import { seatKey } from "../shared/storage.js";
import { folded, isolated, ROLES } from "../shared/wording.js";
import { panel } from "../shell/frame.js";
import { tokenOf } from "./new-link.js";

/** @import { OpenInvites } from "../invites/open-invites.js" */
/** @import { Table } from "../shell/table.js" */

const TABLE_SEATS = 6;
const USUAL_HOURS = 72;
const LIFETIMES = [
  ["1", "An hour"],
  ["24", "A day"],
  ["72", "Three days"],
  ["168", "A week"],
  ["720", "30 days"],
];

/** @param {Table} table @param {OpenInvites} invites */
export function invitesPanel(table, invites) {
  const forPrograms = h(
    "details.extras",
    h("summary", "A token for a plugin or bot"),
    tokenForm(table),
  );
  return panel("Invites", invites.node, inviteForm(table, invites), forPrograms);
}

/** A role, and a word on what it may do. @param {string} label */
function roleField(label) {
  const field = select(label, Object.entries(ROLES));
  const note = h("div");
  const explain = () => {
    const warning = ROLE_WARNINGS[`${field.get()}`];
    const isViewer = field.get() === "viewer";
    fill(note, warning && h("p.notice", warning));
    if (isViewer) fill(note, h("p.hint", "A viewer watches public rolls, and cannot roll."));
  };
  return { ...field, note, explain };
}

function lifetimeField() {
  const field = select("Lasts", LIFETIMES);
  return {
    ...field,
    get: () => Number(field.get()),
    set: (hours = USUAL_HOURS) => field.set(`${hours}`),
  };
}

/** @param {Table} table @param {OpenInvites} invites */
function inviteForm(table, invites) {
  const role = roleField("Role");
  const uses = stepper("Seats", { value: TABLE_SEATS, min: 1, max: 100, required: true });
  const hours = lifetimeField();
  const name = text("Name (optional)", { placeholder: "For one person" });
  role.input.addEventListener("input", () =>
    uses.set(`${role.get()}` in ROLE_WARNINGS ? 1 : undefined),
  );
  const oninput = () => {
    role.explain();
    // A name is one person's.
    uses.node.hidden = uses.input.disabled = Boolean(name.get());
  };
  const rows = [h("div.row", role.node, hours.node), h("div.row", name.node, uses.node)];
  return makingForm({
    keptAs: `${seatKey(table.campaign)} inviting`,
    fields: record({ role, name, uses, hours }, h("div.stack", { oninput }, rows, role.note)),
    verb: "Make an invite",
    mayStart: ({ name }) => mayUseName(table, name),
    async make(request, once) {
      const invite = await makeInvite(table, request, once).finally(invites.refresh);
      if (!table.signal.aborted) showInvite(invite);
    },
  });
}

/** @param {Table} table */
function tokenForm(table) {
  const { client, log, signal } = table;
  const name = text("Its name", { required: true });
  const role = roleField("Its role");
  const node = h(
    "div.stack",
    { oninput: role.explain },
    h("div.row", name.node, role.node),
    role.note,
  );
  return makingForm({
    keptAs: `${seatKey(table.campaign)} issuing`,
    fields: record({ name, role }, node),
    verb: "Make a token",
    mayStart: ({ name }) => mayUseName(table, name),
    async make(request, attempt) {
      const issue = (/** @type {{idempotencyKey: string}} */ once) =>
        client.issueKey(request, once);
      const key = await makeWorking(attempt, issue, ({ revoked_at }) => !revoked_at);
      const token = await tokenOf(client, key);
      log.poll();
      if (!signal.aborted) showToken(key.name, token);
    },
  });
}

/** @param {Table} table @param {string} [wanted] */
async function mayUseName({ keys }, wanted) {
  if (!wanted) return true;
  await keys.reload();
  const namesake = keys.items.find(
    ({ name, revoked_at }) => !revoked_at && folded(name) === folded(wanted),
  );
  if (!namesake) return true;
  return agrees({
    title: `${isolated(namesake.name)} has a key already`,
    text:
      "Two keys of one name are hard to tell apart in the log. " +
      "If a device or a token was lost, press New link beside the name instead.",
    verb: "Make a second key",
  });
}
