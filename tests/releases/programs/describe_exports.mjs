// Prints, as JSON, what the module at the given path offers: a phrase for each export and method.

import { argv, stdout } from "node:process";
import { pathToFileURL } from "node:url";

function* describe(name, value) {
  yield `the ${typeof value} ${name}`;
  for (let type = value; type?.prototype; type = Object.getPrototypeOf(type)) {
    if (type !== value) yield `${name} as a kind of ${type.name}`;
    if (type === Error) break;
    for (const member of Object.getOwnPropertyNames(type.prototype)) {
      if (member !== "constructor") yield `${name}.${member}`;
    }
  }
}

const exported = Object.entries(await import(pathToFileURL(argv[2])));
stdout.write(JSON.stringify(exported.flatMap(([name, value]) => [...describe(name, value)])));
