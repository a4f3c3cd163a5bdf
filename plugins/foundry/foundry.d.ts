// What the module adds to Foundry's types.

import type { api } from "./api.js";

declare module "fvtt-types/configuration" {
  interface SettingConfig {
    "rollbook.campaign": string;
    "rollbook.sealUntilPosted": boolean;
    "rollbook.recordBlindAsPrivate": boolean;
  }
  interface FlagConfig {
    ChatMessage: { rollbook: { campaign: string; seq: number } };
  }
  interface ModuleConfig {
    rollbook: { api: typeof api };
  }
  interface RequiredModules {
    rollbook: true;
  }
}
