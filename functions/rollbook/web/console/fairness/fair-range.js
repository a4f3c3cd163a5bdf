// How far a fair die strays. The service gives this for one face, but a bar may stand for several.

const CONFIDENCE = 0.95;

/**
 * The narrowest counts that a fair die keeps to in every one of `bars` at once, 19 times in 20.
 * @param {number} rolled
 * @param {number} chance That a die lands in this bar.
 * @param {number} bars
 */
export function fairRange(rolled, chance, bars) {
  if (chance === 1) return { low: rolled, high: rolled };
  // What lies further out than this is too small to add to a float.
  const mean = rolled * chance;
  const reach = 10 * Math.sqrt(mean) + 30;
  const least = Math.max(Math.floor(mean - reach), 0);
  const most = Math.min(Math.floor(mean + reach), rolled);

  // The binomial distribution, each term from the one before, up to a common factor.
  const weights = [1];
  for (let count = least; count < most; count++) {
    weights.push((weights[count - least] * (rolled - count) * chance) / (count + 1) / (1 - chance));
  }
  const tail = (weights.reduce((sum, weight) => sum + weight) * (1 - CONFIDENCE)) / bars / 2;
  const inTail = (/** @type {number[]} */ inwards) => {
    let passed = 0;
    return inwards.findIndex((weight) => (passed += weight) > tail);
  };
  return { low: least + inTail(weights), high: most - inTail(weights.toReversed()) };
}
