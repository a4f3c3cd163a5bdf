// Written before there were checks, and left as they are. Never add to this list.
export const UNCHECKED = [
  "functions/rollbook/web/console/log/trays.js",
  "functions/rollbook/web/console/shared/dice.js",
  "functions/rollbook/web/console/shared/icons.js",
  "functions/rollbook/web/rollbook.js",
  "tests/web/retries.test.mjs",
  "tests/web/service.test.mjs",
  "tests/web/vectors.mjs",
  "tests/web/verifier.test.mjs",
];
