// Whether rolls are waiting for their seed, and the button that ends the wait.

import { whyCannotVerify } from "../../rollbook.js";
import { fill, h, whenChanged } from "../shared/dom.js";
import { announce, toast } from "../shared/notices.js";
import { action } from "../shared/presses.js";

const WORDS = whyCannotVerify()
  ? {
      button: "Reveal the seed now",
      waiting: "Seeds are revealed after three quiet minutes.",
      done: "The seed is revealed. This page cannot check the dice, but an export can be checked.",
    }
  : {
      button: "Check my dice now",
      waiting: "Dice are checked after three quiet minutes.",
      done: "The seed is revealed. Each roll says what was checked.",
    };
const BY_OTHERS =
  "The latest dice can be checked once a player or the GM reveals their seed. Your link cannot do that.";
const NONE = "There are no new dice to check.";

/** @param {import("../shell/table.js").Table} table */
export function revealBar({ log, seeds, revealer, signal }) {
  const state = h("p.hint");
  const button = h("button.small", { onclick: action(reveal) }, WORDS.button);

  async function reveal() {
    const isRevealed = await revealer.revealNow();
    if (!signal.aborted) toast(isRevealed ? WORDS.done : NONE);
  }

  function wording() {
    if (revealer.retryAt) {
      const seconds = Math.max(Math.ceil((revealer.retryAt - Date.now()) / 1000), 1);
      return `Seeds are revealed at most once a minute. Going ahead in ${seconds} s.`;
    }
    if (!seeds.areUsed) return NONE;
    return revealer.isAllowed ? WORDS.waiting : BY_OTHERS;
  }

  // A screen reader is told of a wait once, and not of each second.
  const tellOfWait = whenChanged((/** @type {number | null} */ retryAt) => {
    if (retryAt && button.matches(".busy")) announce(wording());
  });
  const draw = whenChanged((/** @type {string} */ text) => fill(state, text));
  function refresh() {
    draw(wording());
    tellOfWait(revealer.retryAt);
  }
  log.on("change", refresh);
  log.on("poll", refresh);
  refresh();
  return h("div.reveal", state, revealer.isAllowed && button);
}
