// What the browser keeps between visits, and how its tabs learn that it has changed.

/** The service's address, with its stage if it has one. The page says the way there from its own. */
export const HOME = new URL(`${document.documentElement.dataset.home}`, location.href).href;

/** @typedef {"localStorage" | "sessionStorage"} Area */

/** @type {Record<Area, Map<string, unknown>>} What the browser refused, for as long as the page lives. */
const unsaved = { localStorage: new Map(), sessionStorage: new Map() };
const changes = new EventTarget();

/** @type {(seat: string) => boolean} */
let isKept = () => true;

/**
 * One JSON value. Two stages may share an origin, and a browser may refuse storage altogether.
 * @param {Area} storage
 * @param {string} name
 */
export function stored(storage, name) {
  const key = `${HOME} ${name}`;
  return {
    /** @returns {any} */
    read() {
      try {
        return unsaved[storage].get(key) ?? JSON.parse(window[storage].getItem(key) ?? "null");
      } catch {
        return null;
      }
    },
    /** @param {unknown} value `null` removes it. */
    write(value) {
      const seat = seatOf(key);
      if (value === null || (seat && !isKept(seat))) return removeFrom(storage, key);
      try {
        window[storage].setItem(key, JSON.stringify(value));
        unsaved[storage].delete(key);
      } catch {
        unsaved[storage].set(key, value);
      }
    },
    /** Whether a reload would find what was last written. */
    isSaved: () => !unsaved[storage].has(key),
  };
}

/** Whether what is written now would be found after a reload. */
export function canRemember() {
  const trial = stored("localStorage", "trial");
  trial.write(true);
  const isSaved = trial.isSaved();
  trial.write(null);
  return isSaved;
}

/** @param {Area} storage @param {string} key */
export function removeFrom(storage, key) {
  unsaved[storage].delete(key);
  try {
    window[storage].removeItem(key);
  } catch {
    // Then it has kept nothing.
  }
}

/** @param {Area} storage @param {string} prefix */
export function keysIn(storage, prefix) {
  try {
    return Object.keys(window[storage]).filter((key) => key.startsWith(prefix));
  } catch {
    return []; // Then it has kept nothing.
  }
}

/** What the name of anything that is kept for one key starts with. @param {{id: string, you: {id: string}}} campaign */
export const seatKey = ({ id, you }) => `${id}.${you.id}`;

/** @param {string} key */
const seatOf = (key) => /^([\w-]+\.[\w-]+) /.exec(key.slice(HOME.length + 1))?.[1];

/** So that a tab that has yet to hear writes nothing back. @param {typeof isKept} test Takes a `seatKey`. */
export function keepOnlyFor(test) {
  isKept = test;
}

/**
 * A form, or a roll with no answer, may hold a secret sheet.
 * @param {(seat: string) => boolean} test Takes a `seatKey`.
 * @param {Area[]} [areas]
 */
export function dropAllOf(test, areas = ["localStorage", "sessionStorage"]) {
  for (const storage of areas) {
    for (const key of [...keysIn(storage, `${HOME} `), ...unsaved[storage].keys()]) {
      const seat = seatOf(key);
      if (seat && test(seat)) removeFrom(storage, key);
    }
  }
}

/**
 * Gives a function that does `work` here, and in each tab that has a copy of its own because
 * storage refused it. The other tabs go by storage, since a message may reach them late.
 * @template Result
 * @param {string} topic
 * @param {(subject: string) => Result} work
 */
export function inEveryTab(topic, work) {
  const channel = channelFor(topic);
  channel?.addEventListener("message", async ({ data }) => {
    if (!unsaved.localStorage.size) return;
    await work(data);
    changes.dispatchEvent(new Event("change"));
  });
  return (/** @type {string} */ subject) => {
    channel?.postMessage(subject);
    return work(subject);
  };
}

/** @param {string} topic */
function channelFor(topic) {
  try {
    return new BroadcastChannel(`${HOME} ${topic}`);
  } catch {
    return null; // A browser that refuses a frame its storage may refuse this too.
  }
}

/**
 * Calls `listener` whenever another tab may have changed what is kept. A page that was frozen, or
 * in the back/forward cache, has missed its `storage` events.
 * @param {() => unknown} listener
 * @param {AbortSignal} [signal]
 */
export function onOtherTabs(listener, signal) {
  changes.addEventListener("change", listener, { signal });
  for (const name of ["storage", "pageshow"]) addEventListener(name, listener, { signal });
  for (const name of ["resume", "visibilitychange"]) {
    document.addEventListener(name, listener, { signal });
  }
}
