// A dialog that opens or closes puts other controls under the finger, so for a moment a second tap
// or a second Enter does nothing. Nor do the dialog's buttons, which are dimmed to say so. Any other
// press is meant, and is taken.

import { fixture } from "./dom.js";

/** Longer than the pause between presses: what a dialog asks about often cannot be undone. */
export const SHIELD_MS = 800;

const CONTROLS = "a, button, input, label, select, summary";

/** @type {number | undefined} */
let timer;
/** @type {{x?: number, y?: number, key?: string}} */
let lastPress = {};
let beganShielded = false;

/** dialogs.css stops pointers. This stops keys, and a finger that stays down until it is over. */
export function watchPresses() {
  addEventListener("pointerdown", notePointer, true);
  addEventListener("keydown", noteKey, true);
  for (const name of ["mousedown", "click"]) addEventListener(name, swallow, true);
}

export function raiseShield() {
  const { classList, style } = fixture("page");
  const { x, y } = lastPress;
  style.setProperty("--tap-x", `${x ?? -innerWidth}px`);
  style.setProperty("--tap-y", `${y ?? -innerHeight}px`);
  classList.add("shielded");
  clearTimeout(timer);
  timer = setTimeout(() => classList.remove("shielded"), SHIELD_MS);
}

const isShielded = () => fixture("page").matches(".shielded");

/** A dialog says that it has closed only some time after it has. */
const isClosing = () => fixture("page").matches(":has(> dialog:not([open]))");

/** @param {Event} event @param {string} selector */
const isOn = ({ target }, selector) => target instanceof Element && !!target.closest(selector);

/** @param {PointerEvent} event */
function notePointer(event) {
  beganShielded = isClosing() || (isShielded() && !isOn(event, CONTROLS));
  lastPress = { x: event.clientX, y: event.clientY };
}

/** @param {KeyboardEvent} event */
function noteKey(event) {
  if (event.repeat) return;
  const isSecond = event.key === lastPress.key;
  beganShielded = isClosing() || (isShielded() && (isSecond || isOn(event, "dialog button")));
  lastPress = { key: event.key };
}

/** @param {Event} event */
function swallow(event) {
  const isStopped = beganShielded || isClosing() || isOn(event, ".shielded dialog button");
  if (!event.isTrusted || !isStopped) return;
  event.preventDefault();
  event.stopPropagation();
  if (event.type === "click") beganShielded = false; // A screen reader's click has no start.
}
