// Types for memory.js. What a memory offers is on the client: see `checkLog` in rollbook.d.ts.

import type { Alarm, Jwks, Rollbook } from "./rollbook.js";

/** `localStorage` is one. Each method may be async. */
export interface Store {
  getItem(key: string): string | null | undefined | Promise<string | null | undefined>;
  setItem(key: string, value: string): unknown;
  /** Without it, a record is dropped by setting it to "". */
  removeItem?(key: string): unknown;
}

export interface MemoryOptions {
  /** Told once of each alarm and notice that this page or process raises. By default, a warning. */
  onAlarm?: (alarm: Alarm) => unknown;
  /** Runs `work` while no other process does so for that key. By default it uses Web Locks. */
  lock?: (key: string, work: () => Promise<void>) => Promise<unknown>;
}

export class Memory {
  constructor(store: Store, options?: MemoryOptions);
  /** For the client to call. */
  watch(client: Rollbook, jwks?: Jwks): unknown;
}

/** Where a campaign's record is stored. A `storage` event with this key is another tab's change. */
export function memoryKey(client: { url: string; campaign: string | null }): string;
