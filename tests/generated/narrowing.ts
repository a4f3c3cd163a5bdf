// What a program needs beside the generated types, and a way to assert a type.

import type { components } from "./api.js";

export type Schemas = components["schemas"];
type RollBody = Schemas["RollBody"];

/** TypeScript narrows by a field of the value itself, and `request.system` is one level down. */
export function isIn<System extends string>(
  body: RollBody,
  system: System,
): body is Extract<RollBody, { request: { system: System } }> {
  return body.request.system === system;
}

type Same<A, B> = (<T>() => T extends A ? 1 : 2) extends <T>() => T extends B ? 1 : 2 ? true : false;

/** `exactly<T>()(value)` compiles only if `value` has the very type `T`, not one like it. */
export function exactly<Expected>() {
  return <Actual>(value: Actual, ..._: Same<Actual, Expected> extends true ? [] : [never]) => value;
}
