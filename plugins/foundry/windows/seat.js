// The window in which a user joins or leaves, reads any alarm, and as the GM makes an invite.

import { h } from "../../../functions/rollbook/web/console/shared/dom.js";
import { forPlayers, seatName } from "../../../functions/rollbook/web/console/shared/wording.js";
import { invite, join, leave, unlink } from "../joining.js";
import { notify } from "../notices.js";
import { address, linkedCampaign, unansweredJoin } from "../seat.js";
import { currentTable, sitDown } from "../table.js";
import { button, PlainWindow } from "./parts.js";

/** @import { Table } from "../table.js" */

const EXAMPLES = [
  "/rb 2d20kh+5 target=15",
  "/rb three-rule character=gwen trait=Climbing",
  "/rb pip-combat attacker=karl:Prowess defender=dragon",
  "/rb blades dice=3",
  "/rb calls",
  "/rb reveal",
];

/** @type {SeatWindow | undefined} The latest, since Foundry's settings make one of their own. */
let latest;

export const seatWindow = () => latest ?? new SeatWindow();

export class SeatWindow extends PlainWindow {
  /** @override */
  static DEFAULT_OPTIONS = { window: { title: "Rollbook" } };

  #invite = "";

  constructor() {
    super();
    latest?.close();
    latest = this;
  }

  async showInvite() {
    this.#invite = await invite();
    await this.render({ force: true });
  }

  /** @override */
  async _renderHTML() {
    const table = currentTable();
    const isSeated = table && !table.log.refusal;
    return h(
      "div",
      isSeated ? await this.#seatView(table) : joinForm(table),
      h(
        "footer",
        table && button("Leave this seat", () => ifConfirmed(LEAVING, leave)),
        game.user.isGM &&
          !!linkedCampaign() &&
          button("Unlink the world", () => ifConfirmed(UNLINKING, unlink)),
      ),
    );
  }

  /** @param {Table} table */
  async #seatView({ seat, campaign, client }) {
    const alarms = await client.alarms();
    const link = h("input", {
      type: "text",
      readonly: true,
      value: this.#invite,
      "aria-label": "Invite link",
    });
    link.addEventListener("focus", () => link.select());
    return [
      h("p", `You are ${seatName(seat)} in the campaign ${campaign}, at ${address()}.`),
      alarms.map(({ text }) => h("p.rollbook-warning", forPlayers(text))),
      alarms.length > 0 && button("Acknowledge", () => client.acknowledge().then(sitDown)),
      seat.role === "gm" && button("Invite the players", () => this.showInvite()),
      this.#invite && [link, h("p", "Send it to them outside Foundry. It lasts three days.")],
      h("p", "Your usual rolls get their dice from Rollbook. For its own games, type in chat:"),
      h("pre", EXAMPLES.join("\n")),
    ];
  }
}

const LEAVING = "This browser will forget your token, and you will need a new link to come back.";
const UNLINKING = "No one's rolls will be recorded until a GM joins a campaign again.";
const NOT_A_GM =
  "That is not a GM's link, so you cannot invite the players or unseal your rolls. " +
  "Type /rb, and paste an invite with the role GM after you leave this seat.";

/** @param {string} content @param {() => unknown} work */
async function ifConfirmed(content, work) {
  const question = { window: { title: "Are you sure?" }, content };
  if (await foundry.applications.api.DialogV2.confirm(question)) await work();
}

/** @param {Table | null} table One whose token has been refused, if there is one. */
function joinForm(table) {
  const unanswered = unansweredJoin.read()?.code;
  const link = h("input", { type: "text", autocomplete: "off", value: unanswered });
  const submit = button("Join", () => joinAndGreet(link.value));
  link.addEventListener("keydown", ({ key }) => key === "Enter" && submit.click());
  const prompt =
    game.user.isGM && !linkedCampaign()
      ? "To link this world to a campaign, paste an invite with the role GM from Rollbook's console."
      : "To have your rolls recorded, paste the invite link from your GM.";
  return [
    table?.log.refusal && h("p.rollbook-warning", table.log.refusal.message),
    h("label", prompt, link),
    submit,
  ];
}

/** @param {string} pasted */
export async function joinAndGreet(pasted) {
  const seat = await join(pasted);
  notify("info", `You have joined Rollbook as ${seatName(seat)}.`);
  if (game.user.isGM && seat.role !== "gm") notify("warn", NOT_A_GM, { permanent: true });
}

/** Opens the window for a user who could join, and has not. */
export function welcome() {
  if (!currentTable() && (linkedCampaign() || game.user.isGM)) seatWindow().render({ force: true });
}
