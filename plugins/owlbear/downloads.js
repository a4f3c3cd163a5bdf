// Owlbear may not let a frame save files. Evidence must be kept even so, and the console cannot
// read it from this frame's storage.

import { handOver } from "../../functions/rollbook/web/console/invites/handing-over.js";
import { h } from "../../functions/rollbook/web/console/shared/dom.js";

/** The panel saves only JSON, which is the same on one line. */
export function offerDownloadsAsText() {
  addEventListener("download", (event) => {
    const { name, parts } = /** @type {CustomEvent<{name: string, parts: string[]}>} */ (event).detail;
    handOver({ title: name, label: "The file's text", value: parts.join(""), verb: "Copy text" }, [
      h("p", "If your browser has not saved this file, copy its text, and save that."),
    ]);
  });
}
