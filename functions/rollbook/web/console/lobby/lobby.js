// The admin's page: every campaign, and a form that opens another.

import { handOf } from "../shared/dice.js";
import { showLink } from "../shared/dialogs.js";
import { fill, h } from "../shared/dom.js";
import { record, text } from "../shared/fields.js";
import { panel, topBar } from "../shell/frame.js";
import { emptyState } from "../shared/notices.js";
import { action } from "../shared/presses.js";
import { playersRollField } from "../rules/settings.js";
import { joinLink } from "../shell/seats.js";
import { countOf, when } from "../shared/wording.js";

export async function lobbyPage({ go, signal }, client, token) {
  const campaigns = [];
  for await (const campaign of client.campaigns({ signal })) campaigns.push(campaign);

  const row = ({ id, name, head, opened_at }) => {
    const facts = `${id} · ${countOf(head.seq, "entry", "entries")} · since ${when(opened_at)}`;
    const onclick = () => go({ token, campaign: id });
    return h(
      "li",
      h("div", h("strong", name), h("p.muted", facts)),
      h("button", { onclick, "aria-label": `Enter ${name}` }, "Enter"),
    );
  };
  const listing = h("div");
  const showCampaigns = () =>
    fill(
      listing,
      campaigns.length
        ? h("ul.roster", campaigns.map(row))
        : emptyState(handOf([1, 1]), "No campaigns yet", "Open the first one below."),
    );

  const name = text("Name", { required: true });
  const id = text("Id (optional)", { placeholder: "hen-ogledd", autocapitalize: "none" });
  const playersRoll = playersRollField();
  const fields = record(
    { name, id, players_roll: playersRoll },
    h("div.stack", h("div.row", name.node, id.node), playersRoll.node),
  );
  const open = async () => {
    const { campaign, key } = await client.openCampaign(fields.get());
    campaigns.unshift(campaign);
    showCampaigns();
    fields.set();
    showLink(key.name, joinLink(key.token));
  };
  const trouble = h("div");
  const button = h("button.primary", "Open the campaign");

  showCampaigns();
  document.title = "Campaigns · Rollbook";
  return [
    topBar({ title: h("p.brand", "Rollbook"), leave: () => go({}) }),
    h(
      "main.doorway",
      h("h1", "Campaigns"),
      h("p.muted", "You hold the admin token, so you are GM in each of them."),
      panel("On this service", listing),
      panel(
        "A new campaign",
        h("form.stack", { onsubmit: action(open, trouble, fields) }, fields.node, trouble, button),
      ),
    ),
  ];
}
