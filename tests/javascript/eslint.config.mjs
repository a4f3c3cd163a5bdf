// `make lint` runs this from the top of the checkout, to which its paths are relative.
import js from "@eslint/js";
import globals from "globals";

import { UNCHECKED } from "./unchecked.mjs";

const FOUNDRY = ["ChatMessage", "CONFIG", "foundry", "game", "Hooks", "Roll", "ui"];

export default [
  { ignores: [...UNCHECKED, "**/bundle/", ".build/", ".venv*/", ".aws-sam/"] },
  js.configs.recommended,
  { rules: { eqeqeq: ["error", "smart"], "no-var": "error", "prefer-const": "error" } },
  { ignores: ["tests/**"], languageOptions: { globals: globals.browser } },
  { files: ["tests/**"], languageOptions: { globals: globals.node } },
  {
    files: ["**/plugins/foundry/**"],
    languageOptions: {
      globals: { ...globals.browser, ...Object.fromEntries(FOUNDRY.map((it) => [it, false])) },
    },
  },
];
