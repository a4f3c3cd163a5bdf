// The Owlbear Rodeo room that the panel is in. Only this file speaks to Owlbear, so all that
// Owlbear is told is here: a campaign's id, and this user's own notices and badge.

import OBR from "@owlbear-rodeo/sdk";

import { IS_FRAMED } from "../../functions/rollbook/web/console/shared/dom.js";
import { HOME } from "../../functions/rollbook/web/console/shared/storage.js";

/** @import { Metadata, Theme } from "@owlbear-rodeo/sdk" */

/** By deployment, since a campaign's id means nothing to another. */
const LINK = `rollbook ${HOME}`;
const CAMPAIGN_ID = /^[a-z\d][\w-]{0,63}$/i;

export const IS_IN_OWLBEAR = IS_FRAMED && OBR.isAvailable;

/** @returns {Promise<void>} */
export const whenGreeted = () => new Promise((ready) => OBR.onReady(ready));

/** Any player can write a room's metadata, so it may hold anything. @param {Metadata} metadata */
function campaignIn(metadata) {
  const { campaign } = Object(metadata[LINK]);
  return typeof campaign === "string" && CAMPAIGN_ID.test(campaign) ? campaign : undefined;
}

/**
 * @typedef {object} Facts
 * @property {string | undefined} campaign The id of the one that the room is linked to.
 * @property {boolean} isGm In Owlbear, whatever her role in Rollbook.
 * @property {string} name Hers, in Owlbear.
 * @property {boolean} isOpen Whether the panel is.
 * @property {Theme} theme
 */

export class Room {
  /** Of this room and this user together. */
  id = `${OBR.room.id} ${OBR.player.id}`;
  #facts;
  #changes = new EventTarget();

  static async enter() {
    const [role, name, isOpen, theme] = await Promise.all([
      OBR.player.getRole(),
      OBR.player.getName(),
      OBR.action.isOpen(),
      OBR.theme.getTheme(),
    ]);
    const room = new Room({ campaign: undefined, isGm: role === "GM", name, isOpen, theme });
    // Only now that it listens, or a link that the GM made in between would be missed.
    room.#learn({ campaign: campaignIn(await OBR.room.getMetadata()) });
    return room;
  }

  /** @param {Facts} facts */
  constructor(facts) {
    this.#facts = facts;
    OBR.room.onMetadataChange((metadata) => this.#learn({ campaign: campaignIn(metadata) }));
    OBR.player.onChange(({ role, name }) => this.#learn({ isGm: role === "GM", name }));
    OBR.action.onOpenChange((isOpen) => this.#learn({ isOpen }));
    OBR.theme.onChange((theme) => this.#learn({ theme }));
  }

  /** @returns {Readonly<Facts>} */
  get facts() {
    return this.#facts;
  }

  /** @param {keyof Facts} fact @param {() => unknown} listener @param {AbortSignal} [signal] */
  onChange(fact, listener, signal) {
    this.#changes.addEventListener(fact, listener, { signal });
  }

  /** For everyone in the room. With no campaign, it unlinks. @param {string} [campaign] */
  async link(campaign) {
    await OBR.room.setMetadata({ [LINK]: campaign ? { campaign } : null }).catch(() => {
      throw new Error("Owlbear Rodeo did not save the change to this room.");
    });
    this.#learn({ campaign });
  }

  /** To this user alone. @param {string} text @param {"DEFAULT" | "INFO" | "ERROR"} variant */
  notify(text, variant) {
    OBR.notification.show(text, variant).catch(() => {}); // The panel has it too.
  }

  /** On this user's button for the panel. @param {string} [text] */
  setBadge(text) {
    OBR.action.setBadgeText(text).catch(() => {});
  }

  /** Most of what Owlbear tells changes none of these. @param {Partial<Facts>} news */
  #learn(news) {
    const before = this.#facts;
    this.#facts = { ...before, ...news };
    for (const fact of /** @type {(keyof Facts)[]} */ (Object.keys(news))) {
      if (news[fact] !== before[fact]) this.#changes.dispatchEvent(new Event(fact));
    }
  }
}
