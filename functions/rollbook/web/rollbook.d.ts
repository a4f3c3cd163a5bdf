// Types for rollbook.js. The service may add fields, kinds and values: ignore those you don't know.

// ---- Requests

export type Role = "viewer" | "player" | "auditor" | "gm";
export type Visibility = "public" | "private" | "blind";
export type ThreeRuleOutcome = "critical_failure" | "failure" | "success" | "critical_success";
export type PipCombatOutcome = "critical_hit" | "hit" | "standoff" | "defended" | "rolled";
export type NotationOutcome = "rolled" | "success" | "failure";
export type Outcome = ThreeRuleOutcome | PipCombatOutcome | NotationOutcome;
export type PlayersRoll = "anything" | "own_characters" | "when_called";
export type Modifier = number | { dice: number; reason?: string };

export interface CommonRequest<Outcomes extends string> {
  actor?: string;
  label?: string;
  tags?: string[];
  metadata?: Record<string, string>;
  stakes?: Partial<Record<Outcomes, string>>;
  visibility?: Visibility;
  /** Physical dice, by group. The service rolls the groups left out. */
  faces?: Record<string, number[]>;
}

export interface ThreeRuleRequest extends CommonRequest<ThreeRuleOutcome> {
  system: "three-rule";
  gimmick: number;
  modifiers?: Modifier[];
}

export interface Helper {
  name: string;
  id?: string;
  trait?: string;
  pips: number;
  hit_dice: number;
}

export interface Side extends Helper {
  combat_dice?: number;
  armor?: number;
  modifiers?: Modifier[];
  helpers?: (Helper | { rolled: number })[];
}

/** A side whose dice were rolled earlier, as a part. */
export interface RolledSide {
  rolled: number;
  helpers?: Side["helpers"];
}

export interface PipCombatRequest extends CommonRequest<PipCombatOutcome> {
  system: "pip-combat";
  part?: "attacker" | "defender" | "helper";
  attacker?: Side | RolledSide;
  defender?: Side | RolledSide;
  helper?: Helper;
  counter_to?: number;
  allow_counter?: boolean;
}

export interface NotationRequest extends CommonRequest<NotationOutcome> {
  system: "notation";
  expression: string;
  target?: number;
  /** The target or less succeeds. It needs a `target`. */
  roll_under?: boolean;
}

/** A request that gives every number itself. */
export type RollRequest = ThreeRuleRequest | PipCombatRequest | NotationRequest;

// ---- Requests from sheets. A number that is given overrides the sheet's, if the caller may.

export interface ThreeRuleSheetRequest extends Omit<ThreeRuleRequest, "gimmick"> {
  character: string;
  /** A call may leave it to the player. */
  trait?: string;
  gimmick?: number;
}

export interface SheetHelper extends Partial<Helper> {
  character: string;
}

export type AnyHelper = Helper | SheetHelper | { rolled: number };

/** With no `trait`, a defender uses its `defends_with`. */
export interface SheetSide extends Partial<Omit<Side, "helpers">> {
  character: string;
}

export type AnySide = (SheetSide | Omit<Side, "helpers"> | Omit<RolledSide, "helpers">) & {
  helpers?: AnyHelper[];
};

export interface PipCombatSheetRequest extends Omit<
  PipCombatRequest,
  "attacker" | "defender" | "helper"
> {
  attacker?: AnySide;
  defender?: AnySide;
  helper?: Helper | SheetHelper;
}

/** Its expression may hold `@Strength` or `@{Spot Hidden}`. */
export interface NotationSheetRequest extends NotationRequest {
  character?: string;
  values?: Record<string, number>;
}

export type SheetRequest = ThreeRuleSheetRequest | PipCombatSheetRequest | NotationSheetRequest;
export type AnyRequest = RollRequest | SheetRequest;

// ---- Games that are defined as data. `systems()` gives their ids, inputs and outcomes.

/** A whole number, or `@Name` from the `character`'s sheet. */
export type InputTerm = number | string;

/** It is no `AnyRequest`, so that those can still be told apart by `system`. */
export interface DefinedRequest extends CommonRequest<string> {
  system: string;
  /** A list is added up. An input that has a default may be left out. */
  inputs: Record<string, InputTerm | InputTerm[]>;
  character?: string;
  values?: Record<string, number>;
}

export interface DefinedResult {
  outcome: string;
  /** Every input as a number, with the defaults. */
  inputs: Record<string, number>;
  /** What the game worked out, such as its `total`. */
  figures: Record<string, number>;
  consequence?: string;
}

export interface DefinedOdds {
  system: string;
  /** Every outcome, from worst to best. */
  outcomes: Record<string, Chance>;
  /** How many dice each group starts with. Those with none are left out. */
  dice: Record<string, number>;
  warnings?: string[];
}

/** Empty `inputs` are not recorded. */
export type RecordedDefinedRequest = Omit<DefinedRequest, "inputs"> & Partial<DefinedRequest>;

export interface DefinedRollBody extends Omit<RollBody, "request" | "result"> {
  request: RecordedDefinedRequest & Provenance;
  result: DefinedResult;
}

/** `Entry` leaves these two out. Where one may come, write `entry as AnyEntry`. */
export type DefinedRollEntry = EntryOf<"roll", DefinedRollBody>;
export type DefinedCallEntry = EntryOf<
  "roll_called",
  { player: string; name: string; request: RecordedDefinedRequest }
>;
export type AnyEntry = Entry | DefinedRollEntry | DefinedCallEntry;

export interface DefinedCall extends Omit<Call, "request"> {
  request: DefinedRequest;
}

/** So that a request of type `any` is not taken for a defined game's. */
export type NotAny<Request> = 0 extends 1 & Request ? never : Request;

// ---- Calls and sheets

export interface Call {
  /** A key's id. By default the player of the acting character, or else of the defender. */
  player?: string;
  request: AnyRequest;
}

/** What the player chooses in answering a call. */
export interface Answer {
  trait?: string;
  faces?: Record<string, number[]>;
}

export interface Sheet {
  name: string;
  /** `hit_dice`, `armor`, `attacking_dice` and `blocking_dice` are not traits. Any other is. */
  values?: Record<string, number>;
  defends_with?: string | null;
  /** A key's id. */
  player?: string | null;
  secret?: boolean;
}

export interface SheetChange extends Partial<Omit<Sheet, "values">> {
  /** Merged with those that are there. `null` removes one. */
  values?: Record<string, number | null>;
}

// ---- Entries

export interface ThreeRuleResult {
  outcome: ThreeRuleOutcome;
  pool: number;
  successes: number;
  consequence?: string;
}

export interface RollerResult {
  name: string;
  /** The id of the character whose sheet it rolled from. */
  character?: string;
  pool?: number;
  rolled?: number;
  successes: number;
  fumble: boolean;
  crits?: number;
  soft_crits?: number;
  helpers?: RollerResult[];
}

export interface PipCombatResult {
  outcome: PipCombatOutcome;
  attacker?: RollerResult;
  defender?: RollerResult;
  helper?: RollerResult;
  damage?: { dice: number; total: number };
  may_counter?: boolean;
  counter_to?: number;
  /** In place of `counter_to`, on a roll that uses a sheet or a call, or cites one that does. */
  counters?: number;
  against?: { name: string; id?: string };
  consequence?: string;
}

export interface NotationResult {
  outcome: NotationOutcome;
  exact: string;
  total: number;
  stopped_at_limit?: boolean;
  consequence?: string;
}

export interface Results {
  "three-rule": ThreeRuleResult;
  "pip-combat": PipCombatResult;
  notation: NotationResult;
}

export type SystemId = keyof Results;

export interface DiceGroup {
  group: string;
  sides: number;
  faces: number[];
  source: "service" | "physical";
  fate?: boolean;
}

export interface Draw {
  commitment: string;
  nonce: string;
  nonce_by: "client" | "service";
  position: number;
}

export interface Commitments {
  public: string;
  hidden: string;
}

export interface Settings {
  name: string;
  house_rules: Record<string, Record<string, string>>;
  players_enter_faces: boolean;
  /** An entry's body leaves it out while it is `anything`. */
  players_roll?: PlayersRoll;
  /**
   * The systems that the console offers, in order. It binds no request. An entry's body leaves it
   * out while it is `three-rule`, `pip-combat` and `notation`.
   */
  games?: string[];
}

export interface Body {
  salt: string;
  by: { name: string; role: Role; via?: string };
  /** On a sealed body. */
  visibility?: "private" | "blind";
  reader?: string;
  /** A second key that may read a private counterattack: that of the attack's reader. */
  shared_with?: string;
}

/** What the service adds to a request as it records it. No caller may send these. */
export interface Provenance {
  /** By character, the `seq` of the sheet that was used. */
  sheets?: Record<string, number>;
  /** Pointers to the fields that the caller gave in place of the sheet's. */
  overrides?: string[];
  /** The `seq` of the call that it answers. */
  call?: number;
  /** The cited rolls that have any of these fields. */
  follows?: number[];
  /** By pointer, the character of each side that was rolled in a blind part. */
  secret_sides?: Record<string, string>;
  /** On such a part, the `seq` of its exchange. */
  exchange?: number;
}

export interface FromSheet {
  character?: string;
  trait?: string;
}

export type RecordedSide = (Side | RolledSide) &
  FromSheet & { helpers?: ((Helper | { rolled: number }) & FromSheet)[] };

/** A request is recorded with the sheets' numbers filled in. */
export interface RecordedRequests {
  "three-rule": ThreeRuleRequest & FromSheet;
  "pip-combat": Omit<PipCombatRequest, "attacker" | "defender" | "helper"> & {
    attacker?: RecordedSide;
    defender?: RecordedSide;
    helper?: Helper & FromSheet;
  };
  notation: NotationSheetRequest;
}

export interface RollBody<Id extends SystemId = SystemId> {
  request: RecordedRequests[Id] & Provenance;
  rules: { version: number; house_rules: Record<string, string> };
  draw: Draw;
  dice: DiceGroup[];
  result: Results[Id];
}

export type Mark =
  | "success"
  | "failure"
  | "discarded"
  | "rerolled"
  | "exploded"
  | "raised"
  | "lowered"
  | "double"
  | "fumble"
  | "crit"
  | "soft_crit"
  | "cancelled";

export interface Explanation {
  summary: string;
  steps: string[];
  /** By group, a list for each die. */
  marks: Record<string, Mark[][]>;
  actor?: string;
  /** What a reader might otherwise miss, such as a voided part or doubtful notation. */
  warnings?: string[];
}

/** The part of an entry that is signed, or hashed into what is signed. */
export interface SignedEntry<Kind extends string = string, Fields = object> {
  format: number;
  campaign: string;
  seq: number;
  kind: Kind;
  at: string;
  author: string;
  /** Stays true once the entry has been unsealed. */
  sealed: boolean;
  kid: string;
  prev: string;
  body_hash: string;
  hash: string;
  signature: string;
  /** `null` if the caller may not read it. */
  body: (Body & Fields) | null;
}

export interface EntryOf<Kind extends string, Fields> extends SignedEntry<Kind, Fields> {
  explanation: Explanation | null;
  voided_by: number | null;
  unsealed_by: number | null;
  countered_by: number | null;
  cited_by: number | null;
  /** On a call. A service from before there were calls leaves these two out. */
  answered_by?: number | null;
  cancelled_by?: number | null;
}

export type RollEntry<Id extends SystemId = SystemId> = EntryOf<"roll", RollBody<Id>>;
export type VoidEntry = EntryOf<"roll_voided", { seq: number; reason: string }>;
export type UnsealEntry = EntryOf<"entry_unsealed", { seq: number; body: Record<string, unknown> }>;
export type SeedEntry = EntryOf<"seed_revealed", { seed: string; commitments?: Commitments }>;
export type KeyEntry = EntryOf<
  "key_issued" | "key_revoked" | "token_replaced",
  { id: string; name: string; role: Role }
>;
/** A secret character has `secret`, `can_defend` and `sheet` in place of its values. */
export type CharacterEntry = EntryOf<
  "character_set",
  {
    id: string;
    name: string;
    player?: string;
    values?: Record<string, number>;
    defends_with?: string;
    secret?: boolean;
    can_defend?: boolean;
    /** The `seq` of its `secret_sheet_set`. */
    sheet?: number;
    /** The `seq` of the sheet that this one replaced. */
    previous?: number;
  }
>;
export type SecretSheetEntry = EntryOf<
  "secret_sheet_set",
  { id: string; name: string; values: Record<string, number>; defends_with?: string }
>;
export type RetirementEntry = EntryOf<
  "character_retired",
  { id: string; name: string; previous: number }
>;
/** `player` and `name` are the id and the name of the key that is asked to roll. */
export type CallEntry = EntryOf<
  "roll_called",
  { player: string; name: string; request: AnyRequest }
>;
export type CancelEntry = EntryOf<"call_cancelled", { seq: number; reason: string }>;
/** The last entry of a deleted campaign, and all that stays of it. */
export type DeletionEntry = EntryOf<"campaign_deleted", object>;
export type Entry =
  | RollEntry
  | CharacterEntry
  | SecretSheetEntry
  | RetirementEntry
  | CallEntry
  | CancelEntry
  | VoidEntry
  | UnsealEntry
  | SeedEntry
  | KeyEntry
  | DeletionEntry
  | EntryOf<"campaign_opened", Settings & { commitments: Commitments }>
  | EntryOf<"settings_changed", Settings>;

// ---- Other answers

export interface Key {
  id: string;
  name: string;
  role: Role;
  issued_at: string | null;
  revoked_at: string | null;
}

export interface IssuedKey extends Key {
  /** Shown once: `null` if the first answer was lost. `replaceToken` gives another. */
  token: string | null;
}

/** For new keys, or with `key` for one new token on that key. It lasts 72 `hours` by default. */
export type InviteRequest =
  { role: Role; name?: string; uses?: number; hours?: number } | { key: string; hours?: number };

export interface Invite {
  id: string;
  /** For an invite back to a key, this and `name` are that key's. */
  role: Role;
  /** `null` if whoever joins gives her own. */
  name: string | null;
  /** The id of the key that it gives a new token. */
  key: string | null;
  uses: number;
  used: number;
  state: "open" | "spent" | "expired" | "withdrawn";
  /** A key's id, or `admin`. */
  made_by: string;
  made_at: string;
  expires_at: string;
}

export interface NewInvite extends Invite {
  /** A link is `<address>/#invite=<code>`. Only the same idempotency key gives it again. */
  code: string;
}

/** What a code says of itself. */
export interface InviteCode {
  code: string;
  campaign: string;
  /** `open` needs a name, `named` has one, and `key` signs that key's other devices out. */
  form: "open" | "named" | "key";
}

export interface CampaignSummary extends Settings {
  id: string;
  opened_at: string;
  players_roll: PlayersRoll;
  head: { seq: number; hash: string };
  commitments: Commitments;
}

export interface Campaign extends CampaignSummary {
  you: Key;
  /** The service's own word on its last 10 restores. `seq` is the last entry from the backup. */
  restores?: { seq: number; at: string }[];
}

export interface Character {
  id: string;
  name: string;
  /** A key's id. */
  player: string | null;
  secret: boolean;
  can_defend: boolean;
  /** The `seq` of the entry that holds its values. */
  sheet: number;
  /** For a secret character, this and `defends_with` are `null` but to GMs and auditors. */
  values: Record<string, number> | null;
  defends_with: string | null;
  retired_at: string | null;
}

export interface Finding {
  kind:
    | "repeated_roll"
    | "unused_part"
    | "sheet_changed"
    | "other_numbers"
    | "counter_for_another"
    | "typed_faces"
    | "no_dice"
    | "lookalike_actor"
    | "unanswered_call";
  seqs: number[];
  text: string;
}

export interface Review {
  /** Only those with a finding. */
  players: { key: string; name: string; findings: Finding[] }[];
  covered: { first_seq: number; last_seq: number } | null;
  /** As `cursor`, gives the stretch of the log before this one. */
  next: string | null;
}

export interface Chance {
  fraction: string;
  probability: number;
}

export interface Mean {
  fraction: string;
  value: number;
}

export interface RollerOdds {
  name: string;
  pool?: number;
  rolled?: number;
  successes: (Chance & { successes: number })[];
  mean_successes: Mean;
  fumble: Chance;
  crit?: Chance;
  soft_crit?: Chance;
}

export interface Odds {
  "three-rule": {
    system: "three-rule";
    outcomes: Record<ThreeRuleOutcome, Chance>;
    pool: number;
    successes: (Chance & { successes: number })[];
    mean_successes: Mean;
  };
  "pip-combat": {
    system: "pip-combat";
    outcomes: Partial<Record<PipCombatOutcome, Chance>>;
    attacker?: RollerOdds;
    defender?: RollerOdds;
    helper?: RollerOdds;
    damage?: { dice: (Chance & { dice: number })[]; mean: Mean };
    may_counter?: Chance;
  };
  notation: {
    system: "notation";
    outcomes: Partial<Record<NotationOutcome, Chance>>;
    distribution: (Chance & { total: number })[];
    mean: Mean;
    depth?: number;
    left_out?: Chance;
    /** What the expression probably does not mean. */
    warnings?: string[];
  };
}

export interface DieStats {
  die: string;
  sides: number;
  rolled: number;
  counts: Record<string, number>;
  expected: number;
  range: { low: number; high: number };
  chi_square: { statistic: number; degrees_of_freedom: number; p_value: number } | null;
  verdict: "fair" | "suspicious" | "too_few_rolls";
  summary: string;
}

export interface Stats {
  rolls: number;
  outcomes: Record<string, Record<string, number>>;
  dice: DieStats[];
  covered: { first_seq: number; last_seq: number } | null;
  /** As `cursor`, gives the stretch of the log before this one. */
  next: string | null;
}

export interface SystemInput {
  label: string;
  description: string;
  min: number;
  max: number;
  /** An input without one is required. */
  default?: number;
  /** If it has these, it takes no other value. */
  choices?: { value: number; label: string }[];
}

export interface SystemDice {
  /** Its name in `faces` and in an entry. Some inputs may leave it with no dice. */
  group: string;
  label: string;
  /** How to type its faces, if that is not plain. */
  description?: string;
  /** What each face shows, from face 1, if that is not its number. */
  printed?: string[];
}

export interface System {
  id: string;
  title: string;
  version: number;
  /** From worst to best, after `rolled` if it has that. */
  outcomes: string[];
  /** The outcomes in which a try fails. A service from before defined games leaves it out. */
  failures?: string[];
  /** By name, in the order of a form. Only a defined game has them, an `edition` and `dice`. */
  inputs?: Record<string, SystemInput>;
  edition?: string;
  dice?: SystemDice[];
  house_rules: Record<string, { values: string[]; default: string; description: string }>;
  limits: Record<string, number>;
}

export interface Jwks {
  /** The first is the one in use. */
  keys: { kty: string; crv: string; x: string; kid?: string; use?: string; alg?: string }[];
  /** Each retired key's signature over the list of all the keys. */
  announcements?: { kid: string; signature: string }[];
}

// ---- What a client with a memory notices

export type AlarmKind =
  | "shortened"
  | "forked"
  | "restored"
  | "unannounced_key"
  | "false_entry"
  | "wrong_answer"
  | "key_replaced"
  | "seed_changed"
  | "memory_failed";

/** A signed header, which proves that the service wrote the entry. */
export type Receipt = Omit<SignedEntry, "body"> & { body?: SignedEntry["body"] };

export interface Alarm {
  id: string;
  kind: AlarmKind;
  /** `key_replaced`, `seed_changed` and `memory_failed` are notices. */
  level: "alarm" | "notice";
  /** The entry that it is about, if there is one. */
  seq: number | null;
  /** When this client noticed. */
  at: string;
  /** Sentences for people. They may quote the service, so show them as plain text. */
  text: string;
  acknowledged: boolean;
  /** What this client held. */
  kept: Receipt[];
  /** What it was shown. Only the answer to its own request has a body. */
  seen: Receipt[];
  sent?: Sent;
  /** For `unannounced_key`: the keys that acknowledging it will pin. */
  jwks?: Jwks;
}

/** What stays on an entry once an alarm has been raised about the request that made it. */
export interface Flag {
  kind: "wrong_answer" | "seed_changed";
  text: string;
}

/** As a file, it serves as both `--jwks` and `--receipt` of `rollbook verify`. */
export interface Evidence {
  service: string;
  campaign: string;
  keys: Jwks["keys"];
  items: Receipt[];
  alarms: Alarm[];
}

/** What a client sent for one entry of an answer. */
export interface Sent {
  kind: string;
  campaign: string;
  /** Absent if the client has no token. */
  author?: string;
  /** The idempotency key, which is a roll's nonce. */
  key: string;
  /** For a roll or a call. */
  request?: AnyRequest;
  /** For a call. */
  player?: string;
  /** For an answer to a call: the call's `seq`, and what the player chose. */
  call?: number;
  choices?: Answer;
  /** For a void, a cancellation or an unsealing. */
  seq?: number;
  reason?: string;
  /** Its place among `size` requests, whose answer had `answered` entries from `first` on. */
  batch?: { index: number; size: number; answered: number; first: number };
}

// ---- The client

export interface Options {
  /** The deployment's address, with its stage if it has one. */
  url: string | URL;
  token?: string;
  /** Needed with the admin token alone: a key's token names its campaign. */
  campaign?: string;
  /** With the admin token, the id of the key to act as. */
  actingAs?: string;
  /** The only keys that `verify` trusts. By default it asks the service for them. */
  jwks?: Jwks;
  /** Milliseconds for one attempt: 10,000 by default. */
  timeout?: number;
  /** Milliseconds after which no new attempt starts: 60,000 by default. */
  retryFor?: number;
  /**
   * Take a proxy's 400, 401, 403, 404, 409 or 422, and any redirect, for an outage. Otherwise such
   * a refusal is thrown at once, which tells of a wrong `url` sooner.
   */
  waitOutProxies?: boolean;
  fetch?: typeof fetch;
  /** A stand-in for the global `WebSocket`, which Node 20 lacks. With neither, `follow` polls. */
  WebSocket?: new (url: string) => Socket;
  /** A `Memory`, from memory.js. */
  memory?: { watch(client: Rollbook, jwks?: Jwks): unknown };
}

/** As much of a WebSocket as `follow` uses. */
export interface Socket {
  addEventListener(
    name: "open" | "message" | "error" | "close",
    listener: (event: any) => void,
  ): void;
  send(text: string): void;
  close(): void;
}

export interface Abortable {
  signal?: AbortSignal;
}

export interface Retryable extends Abortable {
  /** Random by default. It is the roll's nonce, so the service must not be able to guess it. */
  idempotencyKey?: string;
}

export interface Scope extends Abortable {
  actor?: string;
  /** A character's id. */
  character?: string;
  author?: string;
  tag?: string;
  since?: string | Date;
  until?: string | Date;
}

export interface RollQuery extends Scope {
  system?: SystemId | (string & {});
  outcome?: Outcome | (string & {});
  order?: "asc" | "desc";
  /** The size of each page that is fetched, not of the whole list. */
  limit?: number;
}

export interface FollowOptions extends Abortable {
  /** The last `seq` that the caller has: 0 by default. */
  after?: number;
  /** Milliseconds between polls while there is no socket: 1,000 by default. */
  interval?: number;
  /** `false` only polls. So does a client with its own `fetch` and no `WebSocket`, by default. */
  socket?: boolean;
  /** The caller has just read the log, so the first read may wait for the socket or `interval`. */
  caughtUp?: boolean;
  /** Called after each read of the log, with what went wrong, if anything. */
  onPoll?: (trouble: TemporaryError | null) => void;
  /**
   * With a memory: the log was cut, forked or restored, and the feed goes on after this `seq` of
   * the log as it now is. Entries that it gave before, even up to `after`, may be there no longer.
   */
  onRewind?: (after: number) => void;
}

export interface Following extends AsyncGenerator<Entry, void> {
  /** Reads the log now, and keeps the socket. Given a `seq`, only if that is still to come. */
  catchUp(seq?: number): void;
}

export interface FeedTicket {
  /** A WebSocket address. It holds a ticket, so keep it out of logs. */
  url: string;
  /** The socket must be opened by then. */
  expires_at: string;
}

export class Rollbook {
  constructor(options: Options);
  readonly url: string;
  readonly campaign: string | null;
  /** A client like this one, but for `options`. */
  with(options: Partial<Options>): Rollbook;

  /** Records one roll, however many attempts that takes. */
  roll<Request extends DefinedRequest>(
    request: NotAny<Request>,
    options?: Retryable,
  ): Promise<DefinedRollEntry>;
  roll<Id extends SystemId>(
    request: AnyRequest & { system: Id },
    options?: Retryable,
  ): Promise<RollEntry<Id>>;
  rollBatch(rolls: (AnyRequest | DefinedRequest)[], options?: Retryable): Promise<RollEntry[]>;
  odds<Request extends DefinedRequest>(
    request: NotAny<Request>,
    options?: Abortable,
  ): Promise<DefinedOdds>;
  odds<Id extends SystemId>(
    request: AnyRequest & { system: Id },
    options?: Abortable,
  ): Promise<Odds[Id]>;

  entry(seq: number, options?: Abortable): Promise<Entry>;
  /** The log in order, to its present end. */
  entries(options?: Abortable & { after?: number; limit?: number }): AsyncGenerator<Entry, void>;
  /** The rolls that match, newest first. */
  rolls(query?: RollQuery): AsyncGenerator<RollEntry, void>;
  /** Each entry once and in order, through any outage, until `signal` aborts. */
  follow(options?: FollowOptions): Following;
  /** For a socket of the caller's own. `follow` needs no such call. */
  openFeed(options?: Abortable): Promise<FeedTicket>;
  /** The lines of a file for `rollbook verify`, each with its newline. */
  export(options?: Abortable): AsyncGenerator<string, void>;
  /** Checks an entry against the log, of which it reads whatever it has not read before. */
  verify(entry: SignedEntry, options?: Abortable): Promise<Report>;
  stats(query?: Scope & { cursor?: string }): Promise<Stats>;
  /** What a GM might want to ask about, by player. For GMs and auditors. */
  review(query?: Scope & { cursor?: string }): Promise<Review>;

  /** In order of id, without the retired. */
  characters(options?: Abortable): AsyncGenerator<Character, void>;
  character(id: string, options?: Abortable): Promise<Character>;
  /** Makes one, or replaces all of it: leaving `secret` out publishes a secret sheet. */
  putCharacter(id: string, sheet: Sheet, options?: Retryable): Promise<Character>;
  changeCharacter(id: string, change: SheetChange, options?: Retryable): Promise<Character>;
  retireCharacter(id: string, options?: Retryable): Promise<Character>;

  /** Calls for rolls, all or none. */
  call(calls: (Call | DefinedCall)[], options?: Retryable): Promise<CallEntry[]>;
  /** The open calls that the caller may read, oldest first. They may be for other keys. */
  calls(options?: Abortable): AsyncGenerator<CallEntry, void>;
  /** Makes the roll that a call asks for. */
  answer(seq: number, options?: Answer & Retryable): Promise<RollEntry>;
  cancel(seq: number, reason: string, options?: Retryable): Promise<CancelEntry>;

  void(seq: number, reason: string, options?: Retryable): Promise<VoidEntry>;
  unseal(seq: number, options?: Retryable & { confirm?: boolean }): Promise<UnsealEntry>;
  rotateSeeds(options?: Retryable): Promise<SeedEntry[]>;
  /**
   * For a player or a GM. It gives no entries if nothing has been rolled since the last rotation.
   * Within a minute of that it waits, or with `retryFor: 0` throws a `RateLimitedError` at once.
   */
  revealSeeds(options?: Retryable): Promise<SeedEntry[]>;
  getCampaign(options?: Abortable): Promise<Campaign>;
  changeSettings(change: Partial<Settings>, options?: Abortable): Promise<Campaign>;

  keys(options?: Abortable): AsyncGenerator<Key, void>;
  issueKey(key: { name: string; role: Role }, options?: Retryable): Promise<IssuedKey>;
  replaceToken(keyId: string, options?: Retryable): Promise<IssuedKey>;
  revokeKey(keyId: string, options?: Abortable): Promise<Key>;

  invite(invite: InviteRequest, options?: Retryable): Promise<NewInvite>;
  /** The open ones, soonest to expire first. */
  invites(options?: Abortable): AsyncGenerator<Invite, void>;
  withdrawInvite(id: string, options?: Abortable): Promise<Invite>;
  /**
   * Needs no token and no campaign, and takes a whole link as `code`. The same `idempotencyKey`
   * gives the same token again, so keep that as secret as a token.
   */
  join(
    joining: { code: string; name?: string },
    options?: Retryable,
  ): Promise<Key & { token: string }>;

  campaigns(options?: Abortable): AsyncGenerator<CampaignSummary, void>;
  openCampaign(
    settings: Partial<Settings> & { name: string; id?: string },
    options?: Abortable,
  ): Promise<{ campaign: Campaign; key: IssuedKey }>;
  /**
   * For good. `confirm` is the campaign's id. With `last`, it is refused unless the log still ends
   * at that `seq`. A campaign that was deleted already gives the same entry.
   */
  deleteCampaign(
    deletion: { confirm: string; last?: number },
    options?: Abortable,
  ): Promise<DeletionEntry>;
  systems(options?: Abortable): Promise<System[]>;
  jwks(options?: Abortable): Promise<Jwks>;

  /** What was sent, for the very object that a write of any client answered with. */
  sentFor(entry: SignedEntry): Sent | undefined;

  // These need a `memory`. Only the first asks the service anything.

  /** Holds the log to what is remembered, and gives the open alarms and notices. */
  checkLog(options?: Abortable): Promise<Alarm[]>;
  /** The open alarms and notices, oldest first. */
  alarms(): Promise<Alarm[]>;
  /** By default, all that are open. Acknowledging an `unannounced_key` trusts that key. */
  acknowledge(ids?: string[]): Promise<void>;
  evidence(): Promise<Evidence>;
  /** An entry's flags, whether or not their alarms have been acknowledged. */
  flagsOn(entry: SignedEntry): Promise<Flag[]>;
  /** Raises `false_entry`, once, for an entry that the caller's own `Verifier` failed. */
  reportFalse(entry: SignedEntry, why: string): Promise<void>;
  /** They are pinned by the time that any entry has been given to the caller. */
  pinnedKeys(): Promise<Jwks>;
  /** Drops all that is remembered of this campaign, alarms too. */
  forget(): Promise<void>;
}

/** The campaign that a key's token belongs to; `null` for any other text. */
export function campaignOf(token: string): string | null;
/** The invite in a code, a link or a pasted message; `null` if there is no whole one. */
export function inviteIn(codeOrLink: string): InviteCode | null;
export function newIdempotencyKey(): string;

// ---- Errors

export class RollbookError extends Error {
  constructor(message: string);
  /** `null` if no answer came. */
  status: number | null;
  code: string;
  requestId: string | null;
  /** For a 422: each mistake, with a JSON pointer into the request. */
  errors: { pointer: string; detail: string }[];
  /** In seconds. */
  retryAfter: number | null;
  /** With `odds_too_large`: the warnings that the odds would have had. */
  warnings: string[];
  /** Pass it with the same request to try again without recording twice. */
  idempotencyKey: string | null;
}
/** 400, 413 or 422. */
export class InvalidRequestError extends RollbookError {}
/** 401. */
export class UnauthenticatedError extends RollbookError {
  /** Why a token or a code that once was good is so no longer. A revoked key has its own `code`. */
  reason: "token_replaced" | "invite_spent" | "invite_expired" | "invite_withdrawn" | null;
}
/** 403. */
export class ForbiddenError extends RollbookError {}
/** 404. */
export class NotFoundError extends RollbookError {}
/** 409. */
export class ConflictError extends RollbookError {}
/** 410, which only the admin is given. */
export class CampaignDeletedError extends RollbookError {
  entry: DeletionEntry | null;
}
/** Thrown once `retryFor` has run out. An attempt may have landed. */
export class TemporaryError extends RollbookError {}
/** 429. */
export class RateLimitedError extends TemporaryError {}
/** 500 and up, or an answer that is not Rollbook's: then `code` is `unexpected_answer`. */
export class UnavailableError extends TemporaryError {}
/** No answer: `code` is `timeout` or `network`. */
export class NetworkError extends TemporaryError {}

// ---- Verifying

export interface Check {
  status: "passed" | "failed" | "unchecked";
  /** A sentence for people. */
  detail: string;
}

/** No check here replays the game's rules, or covers `explanation` or the `*_by` links. */
export interface Report {
  seq: number;
  /** `incomplete`: nothing failed, but something was left unchecked. */
  status: "passed" | "failed" | "incomplete";
  checks: {
    signature: Check;
    body: Check;
    chain: Check;
    /** For a roll. */
    dice?: Check;
    /** For a `seed_revealed` entry. */
    seed?: Check;
    /** That it has the shape of its kind. Left out if its body has not been checked. */
    form?: Check;
    /** That its author could write it. Left out if too little of the log has been read to say. */
    key?: Check;
    /** That the entries before it allow it. Left out likewise. */
    history?: Check;
    /** These four are made where what was sent is known. */
    request?: Check;
    author?: Check;
    position?: Check;
    nonce?: Check;
    /** Failed, for an entry flagged `wrong_answer`. */
    answer?: Check;
    /** Unchecked, for a roll flagged `seed_changed`. */
    commitment?: Check;
    /** Unchecked, from `Rollbook.verify`, if the log has been cut or forked at another entry. */
    log?: Check;
    /** For a kind of entry that this client does not know. */
    kind?: Check;
  };
}

/** Checks entries against each other, in any order, with no network. */
export class Verifier {
  constructor(options: { campaign: string; jwks?: Jwks });
  /** Accept signatures by these keys too. */
  trust(jwks: Jwks): void;
  knowsSigner(entry: SignedEntry): Promise<boolean>;
  /** Keep what other entries are checked against. It reports nothing, and ignores a forgery. */
  add(entry: SignedEntry): Promise<void>;
  /** Adds the entry, and checks it against those added so far. */
  check(
    entry: SignedEntry,
    options?: { nonce?: string; sent?: Sent; flags?: Flag[] },
  ): Promise<Report>;
  /** Checks what an entry shows by itself, and keeps nothing. */
  checkAlone(entry: SignedEntry): Promise<{ signature: Check; body: Check }>;
}

/**
 * Holds an entry to what was sent. An answer to a call needs the request that was `called` for, and
 * the call's `sealed`: only a sealed call may have a sealed answer.
 */
export function compareAnswer(
  entry: SignedEntry,
  sent: Sent,
  called?: AnyRequest | RecordedDefinedRequest,
  callIsSealed?: boolean,
): Pick<Report["checks"], "request" | "author" | "position" | "nonce">;
/** JSON Pointers to where a recorded request is not what the service makes of the one sent. */
export function requestDifferences(sent: object, recorded: object): string[];
/** Whether this is that key's Ed25519 signature of `canonical(value)`. */
export function isSignedBy(
  jwk: Jwks["keys"][number],
  value: unknown,
  signature: string,
): Promise<boolean>;

/** Why every check will be `unchecked` here, or `null` if checks can be made. */
export function whyCannotVerify(): string | null;
/** RFC 8785. */
export function canonical(value: unknown): string;
/** SHA-256 of `canonical(value)`, in hex. */
export function digest(value: unknown): Promise<string>;
/** RFC 7638. */
export function thumbprint(jwk: Jwks["keys"][number]): Promise<string>;
export function commitmentTo(seed: string): Promise<string>;
/** The faces that a seed gives each group of a roll. */
export function drawDice(
  seed: string,
  roll: Omit<Draw, "commitment"> & { campaign: string; author: string },
  groups: { sides: number; count: number; fate?: boolean }[],
): Promise<number[][]>;

// ---- Foundry VTT

export interface DieTerm {
  class: string;
  /** The dice before any explosion or reroll. */
  number: number;
  /** Foundry's word for the number of sides. */
  faces: number;
  results: {
    result: number;
    active: boolean;
    /** What it counts as, if not as its face: a success is 1, and half of a double 0.5. */
    count?: number;
    success?: boolean;
    failure?: boolean;
    discarded?: boolean;
    rerolled?: boolean;
    exploded?: boolean;
  }[];
  options: { group: string };
  evaluated: boolean;
}

/** A term for each group of dice. None for an entry that is sealed to the caller, or no roll. */
export function dieTerms(entry: AnyEntry): DieTerm[];
