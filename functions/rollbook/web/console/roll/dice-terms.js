// The dice in an expression. It finds them as the service's parser does, and judges nothing.

/** @type {Record<string, string>} */
const SIGNS = { "−": "-", "–": "-", "×": "*", "÷": "/" };
const FULL_WIDTH_OFFSET = 0xfee0;

// A minus belongs to a modifier only where a number must follow.
const MODIFIERS = /(?:[a-z!<>=]\d*|(?<=[<>=]|min|max)-\d+)*/y;
const NO_DICE = /\[[^\]]*\]?|@\{[^}]*\}?|@[\p{L}\p{N}_]*/uy;
const PLAIN = /(?:floor|ceil|round|abs)\s*(?=\()|[\d.]+/y;
const SIDES = /d(?:\d+|%|f|(?=[(@]))/y;

/** One character for one, so that a place in it is the same place in what was typed. @param {string} text */
const plain = (text) =>
  text
    .replace(/[！-～]/g, (wide) => String.fromCharCode(wide.charCodeAt(0) - FULL_WIDTH_OFFSET))
    .replace(/[−–×÷]/g, (sign) => SIGNS[sign])
    .replace(/[A-Z]/g, (letter) => letter.toLowerCase());

/**
 * Each dice term, from the left, and where the comment starts. `depth` counts the brackets around one.
 * @param {string} expression
 */
export function scanDice(expression) {
  const text = plain(expression);
  /** @type {{start: number, end: number, depth: number, isFate: boolean}[]} */
  const terms = [];
  let at = 0;
  const take = (/** @type {RegExp} */ pattern) => {
    pattern.lastIndex = at;
    const found = pattern.exec(text)?.[0] ?? "";
    at += found.length;
    return found;
  };

  /** Reads to the bracket that closes this depth, or to the end. @param {number} depth */
  function sum(depth) {
    while (at < text.length && text[at] !== "#" && !(depth && /[)}]/.test(text[at]))) {
      const start = at;
      take(NO_DICE) || take(PLAIN);
      const isPool = text[at] === "{";
      brackets(depth);
      const sides = isPool ? "" : take(SIDES);
      if (sides === "d" && !take(NO_DICE)) brackets(depth);
      if (sides || isPool) take(MODIFIERS);
      if (sides) terms.push({ start, end: at, depth, isFate: sides === "df" });
      if (at === start) at++;
    }
  }

  /** @param {number} depth */
  function brackets(depth) {
    if (!take(/[({]/y)) return;
    sum(depth + 1);
    take(/[)}]/y);
  }

  sum(0);
  return { terms, commentAt: at };
}

/**
 * With one more die of that size: among those that are simply added, or else at the end.
 * @param {string} expression
 * @param {number} sides
 */
export function withDie(expression, sides) {
  const text = plain(expression);
  for (const { start, end, depth } of scanDice(expression).terms) {
    const count = new RegExp(`^(\\d*)d${sides}$`).exec(text.slice(start, end))?.[1];
    const isAdded =
      /^\s*$|[^-+*/\s]\s*\+\s*$/.test(text.slice(0, start)) && !/^\s*[*/[]/.test(text.slice(end));
    if (count !== undefined && !depth && isAdded) {
      return `${expression.slice(0, start)}${Number(count || 1) + 1}d${sides}${expression.slice(end)}`;
    }
  }
  return withTerm(expression, `1d${sides}`);
}

/** Added at the end, before any comment. @param {string} expression @param {string} term */
export function withTerm(expression, term) {
  const { commentAt } = scanDice(expression);
  const [sum, comment] = [expression.slice(0, commentAt).trim(), expression.slice(commentAt)];
  const needsSign = sum && !/[-+*/(,{]$/.test(plain(sum));
  return [sum, needsSign && "+", term, comment].filter(Boolean).join(" ");
}
