// An entry's signed nonce names the Foundry user who rolled, so that no other user can post it.

import { newIdempotencyKey } from "../../functions/rollbook/web/rollbook.js";

/** @param {string | null | undefined} user */
const prefixOf = (user) => `foundry.${user}.`;

export const newNonce = () => prefixOf(game.user.id) + newIdempotencyKey();

/** @param {string} nonce @param {string | null | undefined} user */
export const isNonceOf = (nonce, user) => nonce.startsWith(prefixOf(user));
