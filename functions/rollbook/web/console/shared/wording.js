// The service's names and numbers, as a table would say them.

export const ROLES = { player: "Player", gm: "GM", viewer: "Viewer", auditor: "Auditor" };

export const seatName = ({ name, role }) => [...new Set([name, ROLES[role] ?? role])].join(" · ");

/** `critical_hit` becomes `Critical hit`. */
export function titled(name) {
  const words = String(name).replaceAll("_", " ");
  return words.charAt(0).toUpperCase() + words.slice(1);
}

export function countOf(count, one, many = `${one}s`) {
  return `${count.toLocaleString("en")} ${count === 1 ? one : many}`;
}

export const successes = (count) => countOf(count, "success", "successes");
export const dice = (count) => countOf(count, "die", "dice");
export const rounded = (value) => value.toLocaleString("en", { maximumFractionDigits: 2 });

/** Only the impossible is 0%, and only the certain 100%. */
export function percent(probability) {
  if (probability > 0 && probability < 0.001) return "<0.1%";
  if (probability < 1 && probability > 0.999) return ">99.9%";
  return `${(100 * probability).toFixed(Number.isInteger(probability) ? 0 : 1)}%`;
}

export function when(at) {
  const moment = new Date(at);
  const today = moment.toDateString() === new Date().toDateString();
  return moment.toLocaleString([], { timeStyle: "short", dateStyle: today ? undefined : "medium" });
}

/** `/attacker/helpers/0/hit_dice` becomes `Attacker, helpers, 1, hit dice`. */
export function placeOf(pointer) {
  const steps = pointer.split("/").slice(1);
  return titled(steps.map((step) => (/^\d+$/.test(step) ? Number(step) + 1 : step)).join(", "));
}
