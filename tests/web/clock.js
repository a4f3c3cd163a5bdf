// The page's clock, in the hands of the tests. It is loaded before the console.

const [wait, now] = [globalThis.setTimeout, Date.now];
const [PRESS_MS, POLL_MS, LONG_MS] = [800, 2000, 10_000];
let ahead = 0;
/** Timers that were set while time stood still, or `null` while it runs. */
let stopped = null;
const long = [];

Date.now = () => now() + ahead;

// The waits after a press and between polls are hurried. Long ones wait for `skip`.
globalThis.setTimeout = (work, ms) => {
  if (stopped) return void stopped.push([work, ms]);
  if (ms > LONG_MS) return void long.push(work);
  return wait(work, ms <= PRESS_MS ? ms / 25 : ms <= POLL_MS ? ms / 8 : ms);
};

globalThis.skip = (ms) => {
  ahead += ms;
  for (const work of long.splice(0)) work();
};

globalThis.stopTime = () => void (stopped = []);

globalThis.goOn = () => {
  const timers = stopped;
  stopped = null;
  for (const timer of timers) globalThis.setTimeout(...timer);
};
