// Fetches the bundle, however many attempts that takes, and starts it. It is put into the page as it
// is, so it imports nothing.

const FIRST_PAUSE_MS = 500;
const LONGEST_PAUSE_MS = 30_000;
const SLOW_MS = 8000;
const RETRYING = "Rollbook is busy, or cannot be reached. Trying again…";
const SLOW = "Rollbook is slow to answer. Still waiting…";
const BROKEN = "The console could not start. It needs a browser from mid-2024 or later.";

const bundle = `${document.documentElement.dataset.bundle}`;
const progress = /** @type {HTMLElement} */ (document.getElementById("progress"));

/** @type {MessageEvent[]} A frame's host may greet it once, before the bundle is there to hear. */
const missed = [];
const keep = (/** @type {MessageEvent} */ event) => missed.push(event);
addEventListener("message", keep);

/** @returns {Promise<{start: () => unknown}>} */
async function importBundle() {
  for (let attempt = 0; ; attempt++) {
    try {
      // A browser remembers that an import failed. The fragment makes it a new one, of the same file.
      if (!attempt || (await isInCache())) return await import(`${bundle}#${attempt}`);
    } catch (error) {
      if (!(error instanceof TypeError)) throw error; // It arrived, and this browser cannot read it.
    }
    clearTimeout(slow);
    progress.textContent = RETRYING;
    // Jittered, so that a table that was refused together does not come back together.
    const pause = Math.min(FIRST_PAUSE_MS * 2 ** attempt, LONGEST_PAUSE_MS);
    await new Promise((wake) => setTimeout(wake, pause * (0.5 + Math.random() / 2)));
  }
}

/** Asks for the bundle with `fetch`, since a failed import does not say why. */
async function isInCache() {
  const answer = await fetch(bundle);
  await answer.blob();
  if (answer.status === 404) await reloadIfUpgraded();
  return answer.ok;
}

/** A release serves only its own bundle. It looks first, or it might reload without end. */
async function reloadIfUpgraded() {
  const page = await fetch(location.pathname);
  if (page.ok && !(await page.text()).includes(bundle)) location.reload();
}

const slow = setTimeout(() => (progress.textContent = SLOW), SLOW_MS);
importBundle()
  .then(({ start }) => {
    removeEventListener("message", keep);
    for (const event of missed) dispatchEvent(event);
    return start();
  })
  .catch((error) => {
    clearTimeout(slow);
    progress.textContent = BROKEN;
    throw error;
  });
