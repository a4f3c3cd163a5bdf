// The console's `fetch` and `WebSocket`, which make requests wait their turn. A new AWS account may
// run only ten functions at once, for everyone at every table.

const MOST_IN_FLIGHT = 3;

let inFlight = 0;
/** @type {Set<() => void>} Each starts a request, oldest first. */
const waiting = new Set();

/** @type {typeof fetch} */
export async function fetchInTurn(url, options) {
  await takeTurn(options?.signal);
  try {
    const response = await fetch(url, options);
    await response.clone().arrayBuffer(); // It is in flight until its body has come.
    return response;
  } finally {
    endTurn();
  }
}

/** Its handshake is a request like any other. Once it is open, it holds no turn. */
export class SocketInTurn extends EventTarget {
  #closing = new AbortController();
  /** @type {WebSocket | undefined} */
  #socket;

  /** @param {string} url */
  constructor(url) {
    super();
    takeTurn(this.#closing.signal)
      .then(() => this.#shakeHands(url).finally(endTurn))
      .catch(() => this.dispatchEvent(new Event("close")));
  }

  /** @param {string} text */
  send(text) {
    // It may be closing, and not yet have said so.
    if (this.#socket?.readyState === WebSocket.OPEN) this.#socket.send(text);
  }

  close() {
    this.#closing.abort();
    this.#socket?.close();
  }

  /** Ends when the handshake does, either way. @param {string} url */
  async #shakeHands(url) {
    this.#closing.signal.throwIfAborted();
    const socket = (this.#socket = new WebSocket(url));
    await new Promise((ended) => {
      for (const name of ["open", "message", "error", "close"]) {
        socket.addEventListener(name, (/** @type {any} */ { data }) => {
          ended(null);
          this.dispatchEvent(new MessageEvent(name, { data }));
        });
      }
    });
  }
}

/** @param {AbortSignal | null} [signal] @returns {Promise<void>} */
function takeTurn(signal) {
  return new Promise((resolve, reject) => {
    signal?.throwIfAborted();
    const start = () => {
      waiting.delete(start);
      inFlight++;
      resolve();
    };
    if (inFlight < MOST_IN_FLIGHT) return start();
    waiting.add(start);
    signal?.addEventListener("abort", () => waiting.delete(start) && reject(signal.reason));
  });
}

function endTurn() {
  inFlight--;
  const [next] = waiting;
  next?.();
}
