// A dialog that opens or closes puts other controls under the finger. For a moment none of them
// takes a press, so the second tap of a double tap does nothing, wherever it lands.

import { fixture } from "./dom.js";

/** Longer than the pause between presses: what a dialog asks about often cannot be undone. */
export const SHIELD_MS = 800;

/** @type {number | undefined} */
let timer;
let beganShielded = false;

export function raiseShield() {
  const { classList } = fixture("page");
  classList.add("shielded");
  clearTimeout(timer);
  timer = setTimeout(() => classList.remove("shielded"), SHIELD_MS);
  // dialogs.css stops pointers. These stop keys, and a finger that stays down until it is over.
  for (const name of ["pointerdown", "keydown"]) addEventListener(name, noteStart, true);
  for (const name of ["mousedown", "click"]) addEventListener(name, swallow, true);
}

// A dialog says that it has closed only some time after it has.
const isShielded = () => fixture("page").matches(".shielded, :has(> dialog:not([open]))");

/** @param {Event} event */
function noteStart(event) {
  if (!(event instanceof KeyboardEvent && event.repeat)) beganShielded = isShielded();
}

/** @param {Event} event */
function swallow(event) {
  if (!event.isTrusted || !(beganShielded || isShielded())) return;
  event.preventDefault();
  event.stopPropagation();
  if (event.type === "click") beganShielded = false; // A screen reader's click has no start.
}
