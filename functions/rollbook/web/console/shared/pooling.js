// The arithmetic of a column chart: which values share a bar, and how high the scale runs.

const MOST_BARS = 40;
const POOLED_BARS = 20;
const ROUND_NUMBERS = [1, 1.5, 2, 2.5, 3, 4, 5, 6, 8, 10];

/** @typedef {{at: number, value: number}} Point */

/**
 * @typedef {object} Bar
 * @property {number} from
 * @property {number} to
 * @property {number} size How many points it stands for.
 * @property {number} sum
 * @property {number} mean Its height, so that a bar with one point fewer is no shorter for that.
 */

/** @param {number} one @param {number} other @returns {number} */
const commonFactor = (one, other) => (other ? commonFactor(other, one % other) : one);

/**
 * Even steps from the lowest `at` to the highest. If there are too many, neighbours share a bar.
 * @param {Point[]} points Whole numbers, in order.
 * @returns {Bar[]}
 */
export function barsOf(points) {
  const low = points[0].at;
  // The totals of `1d6*10` are ten apart, and the gaps between them are not results.
  const step = points.reduce((factor, { at }) => commonFactor(at - low, factor), 0) || 1;
  const steps = (points[points.length - 1].at - low) / step + 1;
  const count = steps > MOST_BARS ? POOLED_BARS : steps;
  const startOf = (/** @type {number} */ place) => low + step * Math.ceil((place * steps) / count);
  return Array.from({ length: count }, (_, place) => {
    const [from, to] = [startOf(place), startOf(place + 1) - step];
    const own = points.filter(({ at }) => at >= from && at <= to);
    const sum = own.reduce((total, { value }) => total + value, 0);
    return { from, to, size: own.length, sum, mean: sum / (own.length || 1) };
  });
}

/** Three round numbers, from 0 to no less than `highest`. @param {number} highest */
export function scaleUpTo(highest) {
  const half = (highest || 1) / 2;
  const power = 10 ** Math.floor(Math.log10(half));
  // The allowance is for rounding: five times 1% may come to a hair over 5%.
  const middle = power * (ROUND_NUMBERS.find((round) => round * power >= half * 0.999) ?? 10);
  return [0, middle, 2 * middle];
}
