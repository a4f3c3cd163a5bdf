// One user's Foundry: its globals, and the order in which it starts a module.

import { ChatLog, ChatMessage } from "./chat.js";
import { Roll } from "./dice.js";

export class Hooks {
  static #listeners = [];

  static on(hook, listener) {
    return Hooks.#listeners.push({ hook, listener });
  }

  static once(hook, listener) {
    return Hooks.on(hook, listener); // No hook that the module hears once is called twice.
  }

  static call(hook, ...args) {
    return Hooks.#listeners.every((it) => it.hook !== hook || it.listener(...args) !== false);
  }

  static callAll(hook, ...args) {
    for (const it of Hooks.#listeners) if (it.hook === hook) it.listener(...args);
  }
}

export class ClientSettings {
  #registered = new Map();
  #own = new Map();

  register(namespace, key, data) {
    this.#registered.set(`${namespace}.${key}`, data);
  }

  registerMenu(namespace, key, data) {
    this.register(namespace, key, data);
  }

  get(namespace, key) {
    const id = `${namespace}.${key}`;
    const { scope, default: usual } = this.#registered.get(id);
    return (scope === "world" ? parent.world.settings[id] : this.#own.get(id)) ?? usual;
  }

  async set(namespace, key, value) {
    const id = `${namespace}.${key}`;
    if (this.#registered.get(id).scope !== "world") this.#own.set(id, value);
    else if (game.user.isGM) parent.world.set(id, value);
    else throw new Error("Only a GM may change the world's settings.");
    return value;
  }

  _changed(id) {
    this.#registered.get(id).onChange?.();
  }
}

export class ApplicationV2 {
  static DEFAULT_OPTIONS = {};
  #frame = null;

  async render({ force = false } = {}) {
    if (force && !this.#frame) {
      this.#frame = document.body.appendChild(document.createElement("section"));
      this.#frame.className = `application ${Object.getPrototypeOf(this.constructor).DEFAULT_OPTIONS.classes}`;
      this.#frame.ariaLabel = this.constructor.DEFAULT_OPTIONS.window.title;
      this.#frame.innerHTML = '<section class="window-content"></section>';
    }
    const content = this.#frame?.firstChild;
    if (content) this._replaceHTML(await this._renderHTML({}, {}), content, {});
    return this;
  }

  async close() {
    this.#frame?.remove();
    this.#frame = null;
    return this;
  }
}

/** As HTML, which is how Foundry shows them. */
const notifier = (level) => (html) =>
  document
    .querySelector("#notices")
    .insertAdjacentHTML("beforeend", `<li class="${level}">${html}</li>`);

export const utils = {
  escapeHTML: (text) => `${text}`.replace(/[&<>"']/g, (mark) => `&#${mark.charCodeAt(0)};`),
  getProperty: (object, path) => path.split(".").reduce((within, key) => within?.[key], object),
};

/** Each request is noted, and the tests may have `network.fault` lose it or its answer, or hang. */
function watchNetwork() {
  const network = { requests: [], fault: null };
  const send = window.fetch;
  window.fetch = async (url, request) => {
    network.requests.push(
      `${request.method} ${new URL(url).pathname.split("/").slice(4).join("/")}`,
    );
    if (network.fault === "hang") {
      await new Promise((_, reject) => request.signal.addEventListener("abort", reject));
    }
    const fault = request.method === "POST" && !url.endsWith("/feed") ? network.fault : null;
    const answer = fault === "request" ? null : await send(url, request);
    // Told to come back in a minute, the client gives up at once, and no test has to wait.
    return fault ? new Response("", { status: 503, headers: { "Retry-After": "60" } }) : answer;
  };
  return network;
}

export async function start(userId) {
  const { world } = parent;
  const users = world.users.map((user) => ({ ...user, isSelf: user.id === userId }));
  const messages = new Map();
  const game = {
    users,
    user: users.find((user) => user.isSelf),
    world: { id: world.id },
    release: { generation: world.generation },
    modules: new Map([["rollbook", structuredClone(world.manifest)]]),
    settings: new ClientSettings(),
    messages: Object.defineProperty(messages, "contents", { get: () => [...messages.values()] }),
  };
  const ui = {
    chat: new ChatLog(),
    notifications: { info: notifier("info"), warn: notifier("warn"), error: notifier("error") },
  };
  const api = { ApplicationV2, DialogV2: { confirm: async () => true } };
  Object.assign(window, { game, ui, Hooks, Roll, ChatMessage, network: watchNetwork() });
  window.foundry = { utils, applications: { api, dice: { RollResolver: ApplicationV2 } } };
  window.CONFIG = {
    sounds: {},
    Dice: { fulfillment: { methods: { manual: {} }, defaultMethod: "" } },
  };

  game.settings.register("core", "diceConfiguration", { default: {} });
  if (world.generation < 14) game.settings.register("core", "rollMode", { default: "publicroll" });
  else game.settings.register("core", "messageMode", { default: "public" });

  for (const script of world.manifest.esmodules) await import(`/module/${script}`);
  Hooks.callAll("init");
  function receive(json, hook) {
    const message = new ChatMessage(JSON.parse(json));
    messages.set(message.id, message);
    ui.chat.updateMessage(message);
    if (hook) Hooks.callAll(hook, message, {}, message.author.id);
  }
  for (const json of world.messages.values()) receive(json);
  world.clients.set(userId, { receive, settings: game.settings });
  Hooks.callAll("ready");
}
