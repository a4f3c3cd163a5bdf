// Whether rolls are waiting for their seed, and the button that ends the wait.

import { fill, h, whenChanged } from "../shared/dom.js";
import { announce, toast } from "../shared/notices.js";
import { action } from "../shared/presses.js";

const BY_ITSELF = "Dice are checked after three quiet minutes.";
const BY_OTHERS =
  "The latest dice are checked once a player or the GM reveals their seed. Your link cannot do that.";
const NONE = "No roll is waiting for its seed.";
const TOO_SOON = "Seeds are revealed at most once a minute.";

/** @param {import("../shell/table.js").Table} table */
export function revealBar({ log, seeds, revealer, signal }) {
  const state = h("p.hint");
  const secondsLeft = () => Math.max(Math.ceil(((revealer.retryAt ?? 0) - Date.now()) / 1000), 1);

  function wording() {
    if (revealer.retryAt) return `${TOO_SOON} Checking in ${secondsLeft()} s.`;
    if (!seeds.areUsed) return NONE;
    return revealer.isAllowed ? BY_ITSELF : BY_OTHERS;
  }
  let wasWaiting = false;
  const draw = whenChanged((/** @type {string} */ text) => {
    fill(state, text);
    // A screen reader is told of the wait once, and not of each second.
    if (revealer.retryAt && !wasWaiting && button.matches(".busy")) announce(text);
    wasWaiting = Boolean(revealer.retryAt);
  });

  async function reveal() {
    const isRevealed = await revealer.revealNow();
    if (signal.aborted) return;
    toast(isRevealed ? "The seed is revealed. Each roll says what was checked." : NONE);
  }
  const button = h("button.small", { onclick: action(reveal) }, "Check my dice now");
  for (const event of /** @type {const} */ (["change", "poll"]))
    log.on(event, () => draw(wording()));
  draw(wording());
  return h("div.reveal", state, revealer.isAllowed && button);
}
