// Each kind of alarm in a player's words. The client's own account of it is kept behind them.

import { h } from "../shared/dom.js";
import { forPlayers, titled } from "../shared/wording.js";

/** @import { Alarm } from "../../rollbook.js" */

const TELL = "Save the evidence, and show your GM.";

/** @type {Record<string, [title: string, meaning: string]>} */
const WORDS = {
  shortened: [
    "Entries have gone from the log",
    `Rolls or changes that you saw earlier are no longer there. That should never happen. ${TELL}`,
  ],
  forked: [
    "The log has been rewritten",
    `Something that you saw earlier has been changed or left out. That should never happen. ${TELL}`,
  ],
  restored: [
    "The service reports a restore",
    "Rollbook says that it was put back to an earlier backup, so the latest rolls and changes are lost. Ask your GM whether that was expected.",
  ],
  unannounced_key: [
    "An unknown key is signing the log",
    `This browser cannot tell that new rolls come from the same Rollbook as before, so do not rely on them yet. ${TELL}`,
  ],
  false_entry: [
    "An entry failed a check",
    `A roll or a change in the log is not what it claims to be, so do not rely on it. ${TELL}`,
  ],
  wrong_answer: [
    "What was recorded is not what you sent",
    `Rollbook wrote down something other than what you asked for, so do not rely on it. ${TELL}`,
  ],
  key_replaced: [
    "The service has a new signing key",
    "Whoever runs Rollbook has changed the key that signs each roll. That is routine, and you need do nothing.",
  ],
  seed_changed: [
    "The seed changed while you rolled",
    "Most likely someone checked their dice just as you rolled. But it is also how a roll could be dodged, so tell your GM if it keeps happening.",
  ],
  memory_failed: [
    "This browser cannot keep its records",
    "Its storage is blocked or full. You can play, but it may forget your seat and what it has checked when you close or reload this page.",
  ],
};

/** @param {Alarm} alarm */
export const titleOf = ({ kind }) => WORDS[kind]?.[0] ?? titled(kind);

/** @param {Alarm} alarm */
export const meaningOf = ({ kind }) => WORDS[kind]?.[1] ?? TELL;

/** @param {Alarm} alarm */
export const detailOf = ({ text }) =>
  h("details.technical", h("summary", "Technical detail"), h("p", forPlayers(text)));
