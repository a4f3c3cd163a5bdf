// What an editor sends, given that the sheet may have changed while it was open.

import { valueKey } from "./sheets.js";

/** @import { Character, Sheet, SheetChange } from "../../rollbook.js" */

/**
 * Only what the user changed, so as not to undo a hit that was entered meanwhile.
 * @param {Character} before
 * @param {Sheet} after
 * @returns {SheetChange}
 */
export function differences(before, { values = {}, ...after }) {
  /** @param {object} now @param {object} old */
  const changed = (now, old) =>
    Object.entries(now).filter(([name, value]) => value !== Reflect.get(old, name));
  const kept = Object.keys(values).map(valueKey);
  const removed = Object.keys(before.values ?? {}).filter((name) => !kept.includes(valueKey(name)));
  return {
    ...Object.fromEntries(changed(after, before)),
    values: Object.fromEntries([
      ...changed(values, before.values ?? {}),
      ...removed.map((name) => [name, null]),
    ]),
  };
}

/**
 * Whether `change` would overwrite what has been changed since, or show what was typed as a secret.
 * @param {Character} opened
 * @param {Character} current
 * @param {SheetChange} change
 */
export function clashes(opened, current, { values = {}, ...change }) {
  /** @param {object} mine @param {object} old @param {object} now */
  const overwrites = (mine, old, now) =>
    Object.entries(mine).some(
      ([name, value]) =>
        ![value, Reflect.get(old, name) ?? null].includes(Reflect.get(now, name) ?? null),
    );
  return (
    overwrites(change, opened, current) ||
    overwrites(values, opened.values ?? {}, current.values ?? {}) ||
    (opened.secret && !current.secret && change.secret !== false)
  );
}
