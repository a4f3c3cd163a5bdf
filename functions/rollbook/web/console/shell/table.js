// A campaign's page. Its views share a `table`: the client, the campaign, the log and the visit.

import { fill, h } from "../shared/dom.js";
import { fairnessView } from "../fairness/fairness.js";
import { topBar } from "./frame.js";
import { gmView } from "../gm/gm.js";
import { icon } from "../shared/icons.js";
import { logView } from "../log/log-view.js";
import { Log } from "../log/log.js";
import { rollView } from "../roll/roll-view.js";
import { seatName } from "../shared/wording.js";

export async function tablePage(visit) {
  const log = new Log(visit);
  await log.open();
  const { you } = visit.campaign;
  const table = {
    ...visit,
    log,
    you,
    isGm: you.role === "gm",
    mayRoll: ["gm", "player"].includes(you.role),
    /** Puts a request in the form, for the user to look over and roll. */
    prepare(request) {
      location.hash = "roll";
      showView();
      roll.prepare(request);
    },
  };

  const roll = rollView(table);
  const views = [
    { id: "roll", label: table.mayRoll ? "Roll" : "Odds", picture: "die", ...roll },
    { id: "log", label: "Log", picture: "book", ...logView(table) },
    { id: "fairness", label: "Fairness", picture: "chart", ...fairnessView(table) },
    table.isGm && { id: "gm", label: "GM", picture: "crown", ...gmView(table) },
  ].filter(Boolean);
  for (const view of views) {
    view.node.classList.add("view", `view-${view.id}`);
    view.link = h(`a.to-${view.id}`, { href: `#${view.id}` }, icon(view.picture), view.label);
  }
  const main = h(
    "main.table",
    views.map((view) => view.node),
  );
  const nav = h(
    "nav",
    { "aria-label": "Views" },
    views.map((view) => view.link),
  );

  function showView() {
    const first = views[table.mayRoll ? 0 : 1];
    const shown = views.find((view) => location.hash === `#${view.id}`) ?? first;
    if (main.dataset.view === shown.id) return;
    main.dataset.view = nav.dataset.view = shown.id;
    for (const view of views) {
      view.node.classList.toggle("shown", view === shown);
      view.link.setAttribute("aria-current", view === shown ? "page" : "false");
    }
    scrollTo(0, 0);
    shown.onShow?.();
  }

  const title = h("div");
  function showTitle() {
    document.title = `${log.settings.name} · Rollbook`;
    fill(title, h("h1", log.settings.name), h("p", seatName(you)));
  }

  addEventListener("hashchange", showView, { signal: visit.signal });
  log.on("settings", showTitle);
  showTitle();
  showView();
  return [topBar({ title, nav, leave: visit.leave }), main];
}
