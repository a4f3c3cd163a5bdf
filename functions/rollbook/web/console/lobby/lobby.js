// The admin's page: every campaign, and a form that opens another.

import { handOf } from "../shared/dice.js";
import { fill, h } from "../shared/dom.js";
import { emptyState } from "../shared/notices.js";
import { action } from "../shared/presses.js";
import { countOf, when } from "../shared/wording.js";
import { panel, topBar } from "../shell/frame.js";
import { deletedNotice, lostDeletions } from "./deleted.js";
import { askToDelete } from "./deleting.js";
import { openingForm } from "./opening.js";

/** @import { CampaignSummary, Rollbook } from "../../rollbook.js" */

/**
 * @param {import("../shell/visits.js").Page & {systems: import("../../rollbook.js").System[]}} page
 * @param {Rollbook} admin
 * @param {string} token
 */
export async function lobbyPage({ go, signal, systems }, admin, token) {
  /** @type {CampaignSummary[]} */
  let campaigns = [];
  for await (const campaign of admin.campaigns({ signal })) campaigns.push(campaign);
  const lost = await lostDeletions(
    admin,
    campaigns.map(({ id }) => id),
  );
  const notices = h("div.stack", { hidden: !lost.length }, lost.map(deletedNotice));
  const listing = h("div");

  /** @param {CampaignSummary} campaign */
  function row(campaign) {
    const { id, name, head, opened_at } = campaign;
    const facts = `${id} · ${countOf(head.seq, "entry", "entries")} · since ${when(opened_at)}`;
    const remove = action(() => askToDelete(admin, campaign, onDeleted));
    const enter = () => go({ token, campaign: id });
    return h(
      "li",
      h("div", h("strong", name), h("p.muted", facts)),
      h("button.quiet.small", { onclick: remove, "aria-label": `Delete ${name}` }, "Delete"),
      h("button", { onclick: enter, "aria-label": `Enter ${name}` }, "Enter"),
    );
  }

  /** @param {CampaignSummary[]} now */
  function show(now) {
    campaigns = now;
    const none = emptyState(handOf([1, 1]), "No campaigns yet", "Open the first one below.");
    fill(listing, campaigns.length ? h("ul.roster", campaigns.map(row)) : none);
  }
  const allBut = (/** @type {string} */ id) => campaigns.filter((each) => each.id !== id);

  /** @param {import("./deleted.js").Deleted} deleted */
  function onDeleted(deleted) {
    show(allBut(deleted.entry.campaign));
    const notice = deletedNotice(deleted);
    notices.hidden = false;
    notices.prepend(notice);
    notice.focus();
  }

  const opening = openingForm(admin, systems, signal, (opened) =>
    show([opened, ...allBut(opened.id)]),
  );
  show(campaigns);
  document.title = "Campaigns · Rollbook";
  return [
    topBar({ title: h("p.brand", "Rollbook"), leave: () => go({}) }),
    h(
      "main.doorway",
      h("h1", "Campaigns"),
      h("p.muted", "You hold the admin token, so you are GM in each of them."),
      notices,
      panel("On this service", listing),
      panel("A new campaign", opening),
    ),
  ];
}
