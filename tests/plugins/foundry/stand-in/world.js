// Foundry's server: a world whose messages and settings reach every user, each of whom is a frame.

export class World {
  users = [
    { id: "gm00000000000001", name: "Gamemaster", isGM: true },
    { id: "ana0000000000002", name: "Ana", isGM: false },
    { id: "rhys000000000003", name: "Rhys", isGM: false },
  ];
  settings = {};
  /** As JSON, by id. */
  messages = new Map();
  clients = new Map();
  /** How far the server's clock has been put forward. */
  lateBy = 0;

  constructor({ id, generation, manifest }) {
    Object.assign(this, { id, generation, manifest });
  }

  /** Also for a reload. The frames share one `localStorage`, as users of one browser do. */
  async signIn(name) {
    const { id } = this.users.find((user) => user.name === name);
    document.getElementsByName(name)[0]?.remove();
    this.clients.delete(id);
    const frame = Object.assign(document.createElement("iframe"), {
      name,
      src: "/stand-in/client.html",
    });
    await new Promise((loaded) => (document.body.appendChild(frame).onload = loaded));
    await frame.contentWindow.start(id);
  }

  create(data) {
    const id = `message${this.messages.size}`;
    this.#store(
      { ...data, id, _stats: { createdTime: Date.now() + this.lateBy } },
      "createChatMessage",
    );
    return id;
  }

  update(id, data) {
    this.#store({ ...JSON.parse(this.messages.get(id)), ...data }, "updateChatMessage");
  }

  set(id, value) {
    this.settings[id] = value;
    for (const client of this.clients.values()) client.settings._changed(id);
  }

  #store(data, hook) {
    this.messages.set(data.id, JSON.stringify(data));
    for (const client of this.clients.values()) client.receive(this.messages.get(data.id), hook);
  }
}
