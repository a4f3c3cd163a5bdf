// Type-checks the JavaScript source from its JSDoc, strictly. Run it from the top of the checkout.
// tsc itself would also report on every unchecked file that a checked one imports.
import { posix } from "node:path";
import { fileURLToPath } from "node:url";

import ts from "typescript";

import { UNCHECKED } from "./unchecked.mjs";

// Foundry's types are global, and slow to load, so its module is checked apart: with --foundry.
const FOUNDRY_TYPES = "./.build/foundry-types/src";
const FOUNDRY = ["plugins/foundry", "tests/plugins/foundry/agreement.ts"];
const isFoundry = process.argv.includes("--foundry");

const { fileNames, options } = ts.parseJsonConfigFileContent(
  {
    include: isFoundry ? FOUNDRY : ["functions", "plugins"],
    exclude: isFoundry ? [] : ["**/bundle", ...FOUNDRY],
    compilerOptions: {
      allowJs: true,
      checkJs: true,
      strict: true,
      noEmit: true,
      skipDefaultLibCheck: true,
      target: "es2023",
      module: "preserve",
      types: [],
      paths: {
        "*": [fileURLToPath(new URL("../node_modules/*", import.meta.url))],
        "fvtt-types/*": [`${FOUNDRY_TYPES}/*/index.d.mts`],
      },
    },
  },
  ts.sys,
  ".",
);
const checked = fileNames.filter((name) => !UNCHECKED.includes(posix.normalize(name)));
const globals = isFoundry ? [`${FOUNDRY_TYPES}/index-lenient.d.mts`] : [];
const program = ts.createProgram([...checked, ...globals], options);
const faults = checked.flatMap((name) =>
  ts.getPreEmitDiagnostics(program, program.getSourceFile(name)),
);

process.stdout.write(ts.formatDiagnostics(faults, ts.createCompilerHost(options)));
console.log(`Files type-checked: ${checked.length}. Faults: ${faults.length}.`);
process.exitCode = faults.length ? 1 : 0;
