// The console: its screens, and the links that come in its address bar.

import { fairnessView } from "../fairness/fairness.js";
import { gmView } from "../gm/gm.js";
import { lobbyPage } from "../lobby/lobby.js";
import { reviewView } from "../review/review.js";
import { invitationPage } from "../welcome/invitation.js";
import { welcomePage } from "../welcome/welcome.js";
import { applyTheme } from "./frame.js";
import { isLink } from "./links.js";
import { tablePage } from "./table.js";
import { follow, resume, startVisits } from "./visits.js";

/** @type {import("./table.js").Additions} */
const additions = (table) => ({
  views: [
    { id: "fairness", label: "Fairness", picture: "chart", ...fairnessView(table) },
    table.readsAll && { id: "review", label: "Review", picture: "search", ...reviewView(table) },
    table.isGm && { id: "gm", label: "GM", picture: "crown", ...gmView(table) },
  ],
});

/** @type {import("./visits.js").Screens} */
const screens = {
  welcome: welcomePage,
  invitation: invitationPage,
  lobby: lobbyPage,
  table: (visit) => tablePage(visit, additions),
};

/** Takes a link out of the address bar, where a shared screen would show it. Gives whether there was one. */
function followAddress() {
  const { hash } = location;
  if (!isLink(hash)) return false;
  history.replaceState(null, "", location.pathname);
  follow(hash, true);
  return true;
}

export function start() {
  addEventListener("hashchange", followAddress);
  applyTheme();
  startVisits(screens, () => followAddress() || resume());
}
