// A QR code, as a picture that a phone's camera can read in either theme.

import { encode } from "uqr";

import { svg } from "../shared/dom.js";

/** In modules, as the standard asks. */
const QUIET_ZONE = 4;

/** @param {string} text @param {string} label */
export function qrCode(text, label) {
  const { size, data } = encode(text, { ecc: "M", border: QUIET_ZONE });
  const squares = data.flatMap((row, y) =>
    row.map((isDark, x) => (isDark ? `M${x} ${y}h1v1h-1z` : "")),
  );
  return svg(
    "svg.qr",
    { role: "img", "aria-label": label, viewBox: `0 0 ${size} ${size}` },
    svg("rect", { width: size, height: size, fill: "white" }),
    svg("path", { d: squares.join(""), fill: "black" }),
  );
}
