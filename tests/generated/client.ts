// openapi-fetch, as a player and as the GM.

import createClient from "openapi-fetch";

import type { paths } from "./api.js";
import { campaign, gmToken, token, url } from "./given.js";
import type { Schemas } from "./narrowing.js";

function clientWith(token: string) {
  return createClient<paths>({ baseUrl: url, headers: { Authorization: `Bearer ${token}` } });
}

export const [api, gm] = [clientWith(token), clientWith(gmToken)];
export const params = { path: { campaign } };

export async function answer<Data>(call: Promise<{ data?: Data; error?: unknown }>): Promise<Data> {
  const { data, error } = await call;
  if (data === undefined) throw new Error(JSON.stringify(error));
  return data;
}

export function roll(body: Schemas["RollRequest"]) {
  return answer(api.POST("/v1/campaigns/{campaign}/rolls", { params, body }));
}
