// What the browser keeps between visits.

/** The service's address: this page's, with its stage if it has one. */
export const HOME = new URL(".", location.href).href;

/**
 * One JSON value. Two stages may share an origin, and a browser may refuse storage altogether.
 * @param {"localStorage" | "sessionStorage"} storage
 * @param {string} name
 */
export function stored(storage, name) {
  const key = `${HOME} ${name}`;
  /** @type {any} */
  let fallback = null;
  return {
    read() {
      try {
        return JSON.parse(window[storage].getItem(key) ?? "null") ?? fallback;
      } catch {
        return fallback;
      }
    },
    /** @param {unknown} value `null` removes it. */
    write(value) {
      try {
        if (value === null) window[storage].removeItem(key);
        else window[storage].setItem(key, JSON.stringify(value));
        fallback = null;
      } catch {
        fallback = value;
      }
    },
  };
}

/** What the name of anything that is kept for one key starts with. @param {{id: string, you: {id: string}}} campaign */
export const seatKey = ({ id, you }) => `${id}.${you.id}`;

/** @param {"localStorage" | "sessionStorage"} storage @param {string} prefix */
export function keysIn(storage, prefix) {
  try {
    return Object.keys(window[storage]).filter((key) => key.startsWith(prefix));
  } catch {
    return []; // Then it has kept nothing.
  }
}

/** A form, or a roll with no answer, may hold a secret sheet. @param {string} seat Its `seatKey`. */
export function dropAllOf(seat) {
  for (const storage of /** @type {const} */ (["localStorage", "sessionStorage"])) {
    for (const key of keysIn(storage, `${HOME} ${seat} `)) window[storage].removeItem(key);
  }
}
