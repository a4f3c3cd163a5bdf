// A campaign's page. Its views share a `table`: the client, the log, and what follows from the log.

import { alarmNotice } from "../alarms/alarm-notice.js";
import { callsView } from "../calls/calls-view.js";
import { charactersAfter, keysAfter, openCallsIn } from "../log/listed.js";
import { LiveList } from "../log/live-list.js";
import { logView } from "../log/log-view.js";
import { Log, STRETCH } from "../log/log.js";
import { asRoll } from "../log/reading.js";
import { latestRoll } from "../roll/latest.js";
import { outboxNotice } from "../roll/outbox-notice.js";
import { Outbox } from "../roll/outbox.js";
import { rollView } from "../roll/roll-view.js";
import { houseRulesButton } from "../rules/house-rules.js";
import { Revealer } from "../seeds/revealer.js";
import { Seeds } from "../seeds/seeds.js";
import { fill, h } from "../shared/dom.js";
import { pausePresses } from "../shared/presses.js";
import { mayRoll } from "../shared/rights.js";
import { seatName } from "../shared/wording.js";
import { sheetView } from "../sheets/sheet-view.js";
import { topBar } from "./frame.js";
import { retitle } from "./seats.js";
import { tabs } from "./tabs.js";

/** @import * as api from "../../rollbook.js" */

/**
 * @typedef {object} Seated
 * @property {api.Rollbook} client
 * @property {api.Campaign} campaign As it was when the page opened.
 * @property {api.System[]} systems
 * @property {import("../alarms/alarms.js").Alarms} alarms
 * @property {() => void} leave
 */

/** @typedef {import("./visits.js").Page & Seated} Visit */

/**
 * @typedef {Visit & Awaited<ReturnType<typeof sitDown>> & {
 *   prepare: (suggestion: import("../roll/roll-card.js").Suggestion) => void,
 *   showView: (id: string) => void }} Table
 * `prepare` puts a request in a form, for the user to look over and roll.
 */

/**
 * What a page has besides the sheet, the roll form and the log.
 * @callback Additions
 * @param {Table} table
 * @returns {{views: (import("./tabs.js").View | false)[], notice?: HTMLElement}}
 */

/** @param {Visit} visit */
async function sitDown(visit) {
  const { client, signal } = visit;
  const { you } = visit.campaign;
  const readsAll = ["gm", "auditor"].includes(you.role);
  const log = new Log(visit);
  const characters = new LiveList(
    log,
    () => client.characters({ signal }),
    ({ kind }) => kind.startsWith("character_"),
  );
  const keys = new LiveList(
    log,
    () => (readsAll ? client.keys({ signal }) : []),
    ({ kind }) => kind.startsWith("key_"),
  );
  /** @type {LiveList<api.CallEntry>} */
  const calls = new LiveList(
    log,
    () => client.calls({ signal }),
    // A roll that this key cannot read may be her own blind answer.
    (entry) =>
      ["roll_called", "call_cancelled"].includes(entry.kind) ||
      Boolean(asRoll(entry)?.body.request.call) ||
      (!entry.body && calls.items.some((call) => call.body?.player === entry.author)),
  );
  // The first view depends on the characters. The other lists can wait until it has been drawn.
  if (visit.campaign.head.seq > STRETCH) await characters.reload();
  await log.open();
  characters.startFrom((entries) => charactersAfter(entries, readsAll));
  keys.startFrom((entries) => (readsAll ? keysAfter(entries) : []));
  calls.startFrom(openCallsIn);
  const outbox = new Outbox(visit, log);
  const seeds = new Seeds(visit, log);
  const revealer = new Revealer({ ...visit, log, seeds, outbox });
  const isGm = you.role === "gm";
  return { log, characters, keys, calls, outbox, seeds, revealer, you, isGm, readsAll };
}

/** @param {Visit} visit @param {Additions} additions */
export async function tablePage(visit, additions) {
  /** @type {Table} */
  const table = {
    ...visit,
    ...(await sitDown(visit)),
    prepare(suggestion) {
      const from = views.shown();
      views.show(suggestion.view);
      forms[suggestion.view].prepare(suggestion, from);
    },
    showView: (id) => views.show(id),
  };
  const { log, you } = table;
  const sheetsLabel = you.role === "player" ? "Sheet" : "Party";
  const forms = { sheet: sheetView(table), roll: rollView(table) };
  const usual = [
    { id: "sheet", label: sheetsLabel, picture: "sheet", ...forms.sheet },
    { id: "roll", label: "Roll", picture: "die", ...forms.roll },
    { id: "log", label: "Log", picture: "book", ...logView(table) },
  ];
  const added = additions(table);
  const all = [...usual, ...added.views.filter((view) => view !== false)];
  const views = tabs(visit.signal, firstView(table), all);
  const pinned = h("div.pinned", alarmNotice(table), outboxNotice(table), callsView(table));
  views.main.prepend(added.notice ?? "", pinned);
  views.main.append(latestRoll(table, views.shown));

  const title = h("div");
  function showSettings() {
    document.title = `${log.settings.name} · Rollbook`;
    retitle(visit.campaign.id, log.settings.name);
    fill(title, h("h1", log.settings.name), h("p", seatName(you)));
    views.relabel("roll", mayRoll(table) ? "Roll" : "Odds");
  }
  log.on("settings", showSettings);
  log.on("settings", pausePresses); // Roll may have come to mean another roll.
  showSettings();
  table.outbox.resume();
  const tools = houseRulesButton(table);
  return [topBar({ title, nav: views.nav, tools, leave: visit.leave }), views.main];
}

/** @param {Table} table */
function firstView({ you, isGm, log, characters }) {
  if (!isGm && you.role !== "player") return "log";
  const hasSheets = characters.items.some(({ player }) => isGm || player === you.id);
  return hasSheets || log.settings.players_roll !== "anything" ? "sheet" : "roll";
}
