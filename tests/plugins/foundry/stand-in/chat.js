// Chat messages, and the log that shows them.

import { Roll } from "./dice.js";

const MODES = { r: undefined, pr: "publicroll", gmr: "gmroll", br: "blindroll", sr: "selfroll" };

export class ChatMessage {
  constructor(data) {
    const blank = { flavor: "", content: "", whisper: [], blind: false, flags: {} };
    Object.assign(this, blank, data, {
      author: game.users.find(({ id }) => id === data.author),
      rolls: (data.rolls ?? []).map(Roll.fromData),
    });
  }

  get isAuthor() {
    return this.author === game.user;
  }

  get visible() {
    return this.rolls.length > 0 || this.#isFor(true);
  }

  get isContentVisible() {
    return this.#isFor(!this.blind || !this.rolls.length);
  }

  #isFor(andItsAuthor) {
    const isAddressed = !this.whisper.length || this.whisper.includes(game.user.id);
    return Boolean(isAddressed || (andItsAuthor && this.isAuthor));
  }

  async renderHTML() {
    const html = Object.assign(document.createElement("li"), { className: "chat-message" });
    html.dataset.messageId = this.id;
    html.innerHTML = `<header><h4>${this.author.name}</h4>${this.flavor}</header>`;
    const content = html.appendChild(document.createElement("div"));
    // Foundry makes links of these first, and the text then counts as HTML of the message's own.
    const enriched = this.content.replace(/\[\[\/r (.*?)\]\]/g, '<a class="inline-roll">$1</a>');
    Object.assign(content, { className: "message-content", innerHTML: enriched });
    if (this.rolls.length && !(content.childElementCount && this.isContentVisible)) {
      const shown = (text) => (this.isContentVisible ? text : "?");
      const drawn = ({ _formula, total }) =>
        `<div class="dice-formula">${shown(_formula)}</div><h4 class="dice-total">${shown(total)}</h4>`;
      content.innerHTML = this.rolls.map(drawn).join("");
    }
    Hooks.callAll("renderChatMessageHTML", this, html, {});
    return html;
  }

  static getSpeaker() {
    return { alias: `${game.user.name}` };
  }

  static applyRollMode(data, rollMode) {
    const readers = game.users.filter((user) =>
      rollMode === "selfroll" ? user.isSelf : user.isGM,
    );
    const whisper = rollMode === "publicroll" ? [] : readers.map(({ id }) => id);
    return { ...data, whisper, blind: rollMode === "blindroll" };
  }

  static async create(data) {
    Hooks.call("preCreateChatMessage", data);
    return game.messages.get(parent.world.create({ ...data, author: game.user.id }));
  }

  static _chosenMode() {
    if (game.release.generation < 14) return game.settings.get("core", "rollMode");
    return `${game.settings.get("core", "messageMode")}roll`;
  }
}

export class ChatLog {
  async processMessage(message) {
    const typed =
      game.release.generation < 14 ? message : `<p>${foundry.utils.escapeHTML(message)}</p>`;
    if (!Hooks.call("chatMessage", this, typed, {})) return;
    const [, command, formula] = /^\/(\w+) (.*)/.exec(message) ?? [];
    if (command) await new Roll(formula).toMessage({}, { rollMode: MODES[command] });
    else await ChatMessage.create({ content: message });
  }

  async updateMessage(message) {
    if (!message.visible) return;
    const html = await message.renderHTML();
    const old = document.querySelector(`[data-message-id="${message.id}"]`);
    if (old) old.replaceWith(html);
    else document.querySelector("#chat").append(html);
  }
}
