// What a check can find. A message's badge shows the worst of its findings.

/** From worst to best. */
export const LABELS = {
  failed: "Failed its check",
  differs: "Does not match",
  voided: "Voided",
  unrecorded: "Not recorded",
  unchecked: "Not checked",
  hidden: "Hidden",
  partial: "Dice only",
  matches: "Matches",
  signed: "Signed",
  checked: "Checked",
};

/** @typedef {keyof typeof LABELS} State */
/** @typedef {{state: State, text: string, awaitsReveal?: boolean}} Finding */

/** @param {State} state @param {string} text @returns {Finding} */
export const found = (state, text) => ({ state, text });

const ORDER = Object.keys(LABELS);

/** @param {Finding[]} findings */
export const worstFirst = (findings) =>
  findings.toSorted((one, other) => ORDER.indexOf(one.state) - ORDER.indexOf(other.state));
