// This browser's connection to the world's campaign, for as long as its user has a seat there.

import { forPlayers } from "../../functions/rollbook/web/console/shared/wording.js";
import { Memory } from "../../functions/rollbook/web/memory.js";
import { campaignOf } from "../../functions/rollbook/web/rollbook.js";
import { Calls } from "./calls.js";
import { Log } from "./checks/log.js";
import { attempt, Mistake, notify } from "./notices.js";
import { clientWith, keptSeat, linkedCampaign } from "./seat.js";

/**
 * What shows the table, and has to be told of changes. main.js fills it in.
 * @type {{onSeat?(): void, onCalls?(): void, onEntries?(hasChanged: (seq: number) => boolean): void}}
 */
export const views = {};

export class Table {
  /** Cleared when a roll gets no answer, so that the next ones do not wait too. */
  isReachable = true;
  #leaving = new AbortController();

  /** @param {import("./seat.js").Seat} seat @param {string} campaign */
  constructor(seat, campaign) {
    this.seat = seat;
    this.campaign = campaign;
    const memory = new Memory(localStorage, { onAlarm: (alarm) => this.#raise(alarm) });
    this.client = clientWith({ token: seat.token, memory });
    this.calls = new Calls(this.client, seat.id, () => views.onCalls?.());
    this.log = new Log(this.client, campaign, {
      onEntry: (entry) => this.calls.notice(entry),
      onRead: (hasChanged) => {
        this.isReachable = true;
        this.calls.catchUp();
        views.onEntries?.(hasChanged);
      },
    });
  }

  async open() {
    await attempt(() => this.log.follow(this.#leaving.signal));
    views.onSeat?.();
  }

  close() {
    this.#leaving.abort();
  }

  /** @param {import("../../functions/rollbook/web/rollbook.js").Alarm} alarm */
  #raise({ level, text }) {
    const isAlarm = level === "alarm";
    notify(isAlarm ? "error" : "warn", `Rollbook: ${forPlayers(text)}`, { permanent: isAlarm });
    views.onSeat?.();
  }
}

/** @type {Table | null} */
let table = null;

export const currentTable = () => table;

export function seatedTable() {
  if (!table) throw new Mistake("Join Rollbook first: type /rb, and paste your link.");
  return table;
}

/** Starts afresh, with the seat that this browser keeps, if that is in the world's campaign. */
export function sitDown() {
  table?.close();
  const [seat, campaign] = [keptSeat.read(), linkedCampaign()];
  table = seat && campaignOf(seat.token) === campaign ? new Table(seat, campaign) : null;
  table?.open();
  views.onSeat?.();
  views.onCalls?.();
}
