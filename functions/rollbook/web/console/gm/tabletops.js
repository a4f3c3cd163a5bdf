// The addresses from which a GM installs the plugins.

import { copying } from "../shared/copying.js";
import { h } from "../shared/dom.js";
import { HOME } from "../shared/storage.js";
import { panel } from "../shell/frame.js";

export const OWLBEAR_MANIFEST = `${HOME}plugins/owlbear/manifest.json`;
const FOUNDRY_MANIFEST = `${HOME}plugins/foundry/module.json`;

export const tabletopsPanel = () =>
  panel(
    "Virtual tabletops",
    h("p.muted", "Install the plugin from its link. It will then ask for an invite with the role GM."),
    installLink("Foundry VTT", FOUNDRY_MANIFEST),
    installLink("Owlbear Rodeo", OWLBEAR_MANIFEST),
  );

/** @param {string} tabletop @param {string} address */
function installLink(tabletop, address) {
  const { input, outcome, copy } = copying(`Install link for ${tabletop}`, address);
  const button = h("button.small", { onclick: copy }, `Copy for ${tabletop}`);
  return [input, h("div.heading", outcome, button)];
}
