// Rollbook's module for Foundry VTT: where it is joined to Foundry's settings and hooks.

import { api } from "./api.js";
import { addBadge, refreshBadges } from "./chat/badge.js";
import { onChatLine } from "./chat/command.js";
import { noteCitations } from "./checks/citations.js";
import { METHOD, nextFace } from "./dice/fulfillment.js";
import { afterPosting } from "./dice/posting.js";
import { forgetTypedMode } from "./modes.js";
import { attempt } from "./notices.js";
import { keptSeat } from "./seat.js";
import { sitDown, views } from "./table.js";
import { callsWindow } from "./windows/calls.js";
import { SeatWindow, seatWindow, welcome } from "./windows/seat.js";

Hooks.once("init", () => {
  registerSettings();
  // It has no resolver. Foundry picks one only if each user names the method in their own settings,
  // and never for a blind roll, whereas it calls the handler in both cases.
  CONFIG.Dice.fulfillment.methods[METHOD] = {
    label: "Rollbook",
    interactive: false,
    handler: nextFace,
    resolver: foundry.applications.dice.RollResolver,
  };
  Object.assign(game.modules.get("rollbook"), { api });
});

Hooks.once("ready", () => {
  CONFIG.Dice.fulfillment.defaultMethod = METHOD;
  game.messages.contents
    .toSorted((one, other) => Number(one._stats.createdTime) - Number(other._stats.createdTime))
    .forEach(noteCitations);
  attempt(() => {
    sitDown();
    keptSeat.watch(sitDown);
    welcome();
  });
});

Hooks.on("chatMessage", (_log, line) => onChatLine(line));
Hooks.on("preCreateChatMessage", forgetTypedMode);
Hooks.on("createChatMessage", onPosted);
Hooks.on("updateChatMessage", onPosted);
Hooks.on("renderChatMessageHTML", addBadge);

views.onEntries = refreshBadges;
views.onCalls = () => callsWindow().showIfNew();
views.onSeat = () => {
  refreshBadges(() => true);
  seatWindow().render();
};

/** @param {ChatMessage.Implementation} message */
function onPosted(message) {
  noteCitations(message);
  if (message.isAuthor) afterPosting(message);
}

function registerSettings() {
  game.settings.registerMenu("rollbook", "seat", {
    name: "Your seat",
    label: "Join or invite",
    hint: "Paste your link, or as the GM make an invite for the players.",
    icon: "fa-solid fa-dice",
    type: SeatWindow,
    restricted: false,
  });
  game.settings.register("rollbook", "campaign", {
    scope: "world",
    config: false,
    type: String,
    default: "",
    onChange() {
      sitDown();
      if (!game.user.isGM) welcome();
    },
  });
  game.settings.register("rollbook", "sealUntilPosted", {
    name: "Seal a GM's rolls until they are posted",
    hint:
      "A sheet may decide to hide a roll only after the dice are drawn. Turn this off to let players " +
      "draw your public dice again from the seed, and set the chat's roll mode before each secret roll.",
    scope: "world",
    config: true,
    type: Boolean,
    default: true,
  });
  game.settings.register("rollbook", "recordBlindAsPrivate", {
    name: "Record players' blind rolls as private",
    hint:
      "A player could then look up their own blind roll in Rollbook. While this is off, Foundry " +
      "rolls those dice itself. A blind roll with /rb is always recorded, and always blind.",
    scope: "world",
    config: true,
    type: Boolean,
    default: false,
  });
}
