// The panel takes Owlbear's light or dark, and the colours of its surfaces and its text.

/** @param {import("./room.js").Room} room */
export function followTheme(room) {
  const { dataset, style } = document.documentElement;
  function apply() {
    const { mode, background, text } = room.facts.theme;
    dataset.theme = mode.toLowerCase();
    style.setProperty("--page", background.default);
    style.setProperty("--card", background.paper);
    style.setProperty("--ink", text.primary);
    style.setProperty("--muted", text.secondary);
  }
  room.onChange("theme", apply);
  apply();
}
