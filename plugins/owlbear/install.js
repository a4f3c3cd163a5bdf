// The page as it is outside Owlbear Rodeo: what it is for, and the address to paste there.

import { OWLBEAR_MANIFEST } from "../../functions/rollbook/web/console/gm/tabletops.js";
import { copying } from "../../functions/rollbook/web/console/shared/copying.js";
import { h } from "../../functions/rollbook/web/console/shared/dom.js";
import { applyTheme, panel } from "../../functions/rollbook/web/console/shell/frame.js";
import { doorway } from "./door.js";
import { consoleLink } from "./views.js";

const HOW =
  "In your Owlbear Rodeo profile, add a custom extension with this link. Then turn it on in your room.";
const NEEDS_HTTPS = "Owlbear Rodeo is on https, so it needs Rollbook to be on https too.";

export function installPage() {
  applyTheme();
  const { input, outcome, copy } = copying("Install link", OWLBEAR_MANIFEST);
  return doorway(
    "Rollbook for Owlbear Rodeo",
    "This page is a panel for an Owlbear Rodeo room: sheets, rolls, calls and the log, beside the map.",
    location.protocol !== "https:" && h("p.notice", NEEDS_HTTPS),
    panel(
      "Install it",
      h("p", HOW),
      input,
      h("div.heading", outcome, h("button.primary", { onclick: copy }, "Copy link")),
    ),
    h("p.hint.centred", "To play without Owlbear Rodeo, open ", consoleLink("the console"), "."),
  );
}
