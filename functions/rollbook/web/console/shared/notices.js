// Telling the user what happened: to the eye, and to a screen reader.

import { fill, h } from "./dom.js";
import { NetworkError, RateLimitedError } from "../../rollbook.js";
import { placeOf } from "./wording.js";

const TOAST_MS = 6000;

export function toast(text, kind = "good") {
  const note = h(`p.toast.${kind}`, text);
  fill(document.getElementById("toast"), note);
  setTimeout(() => note.remove(), TOAST_MS);
}

export function announce(text) {
  const line = h("p", text);
  document.getElementById("announcer").append(line);
  setTimeout(() => line.remove(), TOAST_MS);
}

export function describe(error) {
  if (error instanceof NetworkError) return "Rollbook did not answer. Check your connection.";
  if (error instanceof RateLimitedError && error.retryAfter) {
    return `${error.message} Try again in ${error.retryAfter} s.`;
  }
  const mistakes = (error.errors ?? []).map(({ pointer, detail }) =>
    pointer ? `${placeOf(pointer)}: ${detail}` : detail,
  );
  return mistakes.join("\n") || error.message;
}

export function problem(error, ...more) {
  return h("div.notice.bad", { role: "alert" }, h("p", describe(error)), more);
}

export function emptyState(picture, title, text) {
  return h("div.empty", picture, h("p.empty-title", title), h("p.muted", text));
}

/**
 * A handler that runs `work` for a button or a form, one press at a time.
 * What goes wrong is shown in `slot`, or else as a toast.
 */
export function action(work, slot) {
  return async (event) => {
    event.preventDefault();
    const source = event.currentTarget;
    // Not `disabled`, which would drop the keyboard's focus.
    if (source.classList.contains("busy")) return;
    source.classList.add("busy");
    slot?.replaceChildren();
    try {
      await work();
    } catch (error) {
      if (slot) fill(slot, problem(error));
      else toast(describe(error), "bad");
    } finally {
      source.classList.remove("busy");
    }
  };
}

/** Returns a function that fills `slot` with what `load(signal)` gives. The last call wins. */
export function loader(slot, load, showError) {
  let running;
  return async function reload() {
    running?.abort();
    const { signal } = (running = new AbortController());
    slot.setAttribute("aria-busy", "true");
    const retry = h("button.small", { type: "button", onclick: reload }, "Try again");
    const content = await load(signal).catch(
      (error) => showError?.(error) ?? problem(error, retry),
    );
    if (signal.aborted) return;
    slot.removeAttribute("aria-busy");
    fill(slot, content);
  };
}
