// Tables at the dishonest server, whose clients have a memory.

import { Memory } from "../../functions/rollbook/web/memory.js";
import { Rollbook } from "../../functions/rollbook/web/rollbook.js";

export const url = process.env.ROLLBOOK_DISHONEST_URL;
export const admin = new Rollbook({ url, token: process.env.ROLLBOOK_ADMIN_TOKEN, retryFor: 0 });
export const FROLON = { system: "three-rule", actor: "Frolon", gimmick: 4 };

/** It answers later, as a file would, so that changes which were not atomic would interleave. */
export function newStore() {
  const items = new Map();
  const later = () => new Promise(setImmediate);
  return {
    items,
    getItem: (key) => later().then(() => items.get(key)),
    setItem: (key, value) => later().then(() => items.set(key, value)),
  };
}

/** `ana` remembers, and `gm` does not. `reload` gives Ana as another tab or process would be. */
export async function openTable(store = newStore()) {
  const gm = admin.with({ token: (await admin.openCampaign({ name: "Hen Ogledd" })).key.token });
  const key = await gm.issueKey({ name: "Ana", role: "player" });
  const told = [];
  const reload = (options) => {
    const memory = new Memory(store, { onAlarm: (alarm) => told.push(alarm) });
    return gm.with({ token: key.token, memory, ...options });
  };
  const cheat = async (trick) => {
    const answer = await fetch(`${url}/cheat/${trick}?campaign=${gm.campaign}`, { method: "POST" });
    if (!answer.ok) throw new Error(await answer.text());
  };
  const kinds = () => told.map(({ kind }) => kind);
  return { gm, key, ana: reload(), reload, cheat, store, told, kinds };
}

/** A `fetch` whose answers to some routes, as "POST /rolls", are what `change` makes of them. */
export function altering(route, change) {
  return async (address, request) => {
    const answer = await fetch(address, request);
    const path = new URL(address).pathname.replace(/^\/v1\/campaigns\/[^/]+/, "");
    if (`${request.method} ${path}`.trim() !== route) return answer;
    const changed = await change(await answer.json());
    return changed instanceof Response ? changed : Response.json(changed);
  };
}

export const unavailable = () => Response.json({}, { status: 503 });

export function failures({ checks }) {
  return Object.keys(checks).filter((name) => checks[name].status === "failed");
}

export async function all(items) {
  const found = [];
  for await (const item of items) found.push(item);
  return found;
}
