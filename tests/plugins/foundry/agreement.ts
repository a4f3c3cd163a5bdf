// Holds the stand-in to Foundry's types: each public member that it declares is one of Foundry's,
// and those that the module reads have Foundry's type.

import type * as chat from "./stand-in/chat.js";
import type * as client from "./stand-in/client.js";
import type * as dice from "./stand-in/dice.js";

type None<Names extends never> = Names;
type Invented<Ours, Theirs> = Exclude<keyof Ours, keyof Theirs | `_${string}`>;
type Fits<Ours extends Pick<Theirs, Names>, Theirs, Names extends keyof Theirs> = Ours;

type Application = foundry.applications.api.ApplicationV2;

export type NothingIsInvented = [
  None<Invented<dice.Roll, Roll>>,
  None<Invented<typeof dice.Roll, typeof Roll>>,
  None<Invented<dice.Die, foundry.dice.terms.Die>>,
  None<Invented<typeof dice.RollTerm, typeof foundry.dice.terms.RollTerm>>,
  None<Invented<chat.ChatMessage, ChatMessage>>,
  None<Invented<typeof chat.ChatMessage, typeof ChatMessage>>,
  None<Invented<typeof client.Hooks, typeof Hooks>>,
  None<Invented<client.ClientSettings, foundry.helpers.ClientSettings>>,
  None<Invented<client.ApplicationV2, Application>>,
  None<Invented<typeof client.utils, typeof foundry.utils>>,
];

export type WhatTheModuleReadsFits = [
  Fits<dice.Roll, Roll, "formula" | "total">,
  Fits<typeof dice.Roll, typeof Roll, "getFormula">,
  Fits<dice.Die, foundry.dice.terms.Die, "denomination" | "expression" | "roll" | "randomFace">,
  Fits<chat.ChatMessage, ChatMessage, "isAuthor" | "isContentVisible" | "renderHTML">,
  Fits<typeof client.utils, typeof foundry.utils, "escapeHTML">,
];
