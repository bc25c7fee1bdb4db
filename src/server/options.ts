import type { Request, RequestHandler, Router } from "express";
import type { LevelWithSilent, Logger } from "pino";
import { z } from "zod";
import { World } from "../maps/world.ts";
import { DEFAULT_GAITS, type Gait, type Gaits } from "../movement/gait.ts";
import { INLINE_BUDGET } from "../navigation/navigator.ts";
import type { Identity } from "../protocol/messages.ts";
import type { Fields, GameApi, GameDefinition } from "../rooms/game/definition.ts";
import { SIGHT_M } from "../rooms/mirrors.ts";
import type { Point } from "../world/geometry.ts";
import { MAX_WAIT_MS, MAX_WAITING } from "./search-pool.ts";
import { VARIABLES } from "./variables.ts";

/** Gives the character that the credentials stand for, or nothing to turn them down. */
export type Authenticate = (
  credentials: unknown,
  request: Request,
) => Identity | undefined | Promise<Identity | undefined>;

export interface RouteApi<Synced = Fields, Private = Fields> extends GameApi<Synced, Private> {
  /** Whose token this is; nothing if it would not let its holder in. */
  identify(token: string | undefined): Promise<Identity | undefined>;
}

/** Named, so that the declarations do not spell it out in types from packages that we do not depend on. */
export type Page = string | RequestHandler;

export interface ServerOptions<Synced = Fields, Private = Fields, Inputs = Record<string, unknown>>
  extends GameDefinition<Synced, Private, Inputs> {
  /** One map, or several joined by portals. New characters start on the first. */
  readonly world: World | readonly World[];
  readonly authenticate?: Authenticate;
  /** Whether anyone may log in with only a name. On by default, unless there is `authenticate`. */
  readonly guests?: boolean;
  /** How long an account's token lasts; 7 days. A guest's never expires, being the only key to its character. */
  readonly tokenLifeMs?: number;
  /** Adds the game's own HTTP routes. */
  readonly routes?: (router: Router, server: RouteApi<NoInfer<Synced>, NoInfer<Private>>) => void;
  /** 2567; 0 takes any free port. */
  readonly port?: number;
  /** 127.0.0.1, so that only this machine can connect. */
  readonly host?: string;
  /** A folder for the SQLite database. With neither this nor `databaseUrl`, nothing outlives the server. */
  readonly data?: string;
  /** PostgreSQL, in place of SQLite. By default DATABASE_URL. */
  readonly databaseUrl?: string;
  /** Joins this process to the others that use the same database. By default REDIS_URL. */
  readonly redisUrl?: string;
  /** Where clients reach this very process, as `host:port` or `host/path`. By default FOOTFALL_PUBLIC_ADDRESS. */
  readonly publicAddress?: string;
  /** Origins of pages hosted elsewhere, such as `https://play.example.com`. By default FOOTFALL_ALLOWED_ORIGINS. */
  readonly allowedOrigins?: readonly string[];
  /** How many proxies stand before this server and add to X-Forwarded-For. By default FOOTFALL_TRUST_PROXY, else 0. */
  readonly trustProxy?: number;
  /** A room starts in a neighbour's process until that has this many players; then in the emptiest. */
  readonly spreadAbove?: number;
  /** Newcomers queue while the process that they would enter has this many players; 2,500. */
  readonly maxPlayers?: number;
  /** Newcomers queue while the room that they would enter has this many players; 300. */
  readonly crowdedAbove?: number;
  /** How long a process may be silent before others take over its rooms. */
  readonly leaseMs?: number;
  /** A room ends after being empty for this long. */
  readonly roomIdleMs?: number;
  /** How long `close` waits for the last saves. */
  readonly stopWithinMs?: number;
  /** Signs tokens. By default FOOTFALL_SECRET, else one that is generated and stored. */
  readonly secret?: string;
  /** Guards `/ops`, `/monitor` and `/metrics`. By default FOOTFALL_MONITOR_PASSWORD, else a generated one. */
  readonly monitorPassword?: string;
  /** Overrides the map's spawn. */
  readonly spawn?: Point;
  /** Scatters spawns over the largest connected area, and lifts the login queue and the limits per address. */
  readonly loadTest?: boolean;
  /** Delays every connection by this round trip, to see how a game feels from afar. */
  readonly latencyMs?: number;
  readonly tickMs?: number;
  /** The most time between two writes of a moving character to the state. At `tickMs`, it is a position stream. */
  readonly poseRefreshMs?: number;
  readonly loginsPerMinute?: number;
  /** The WebSockets that one address may hold in a process, and the characters that it may bring in a minute; 128. */
  readonly connectionsPerAddress?: number;
  /** Changes to how characters move on foot. */
  readonly foot?: Partial<Omit<Gait, "medium">>;
  /** More mounts, or other figures for `horse` and `boat`. */
  readonly mounts?: Readonly<Record<string, Gait>>;
  readonly search?: {
    readonly inlineBudget?: number;
    readonly threads?: number;
    readonly maxWaiting?: number;
    readonly maxWaitMs?: number;
  };
  /** Serves the page: a folder or a handler. By default Footfall's own page. */
  readonly page?: Page;
  /** A level, or a pino logger. By default FOOTFALL_LOG, else `info`. */
  readonly log?: LevelWithSilent | Logger;
}

const LOG_LEVELS = ["trace", "debug", "info", "warn", "error", "fatal", "silent"];

const gait = z.strictObject({
  medium: z.enum(["land", "outdoors", "water"]),
  speed: z.number().min(0.1).max(50),
  sprintSpeed: z.number().min(0.1).max(50),
  reverseSpeed: z.number().min(0).max(50),
  acceleration: z.number().min(0.1),
  turnRate: z.number().min(0.1),
  turnRadius: z.number().min(0),
});

const callback = <Type>(): z.ZodOptional<z.ZodType<Type>> =>
  z.custom<Type>((value) => typeof value === "function", "expected a function").optional();

const action = z.strictObject({
  range: z.number().positive().max(SIGHT_M).optional(),
  needsSight: z.boolean().optional(),
  chases: z.boolean().optional(),
  cooldownMs: z.number().min(0).optional(),
  durationMs: z.number().min(0).optional(),
  input: z
    .custom((schema) => "~standard" in Object(schema), "expected a zod schema, or another Standard Schema")
    .optional(),
  begin: callback(),
  run: callback().unwrap(),
});

const RULES = {
  fields: z
    .strictObject({
      synced: z.record(z.string(), z.unknown()).optional(),
      private: z.record(z.string(), z.unknown()).optional(),
      migrations: z.array(callback().unwrap()).optional(),
    })
    .optional(),
  actions: z.record(z.string(), action).optional(),
  thinkMs: z.number().positive().optional(),
  onJoin: callback(),
  onLeave: callback(),
  onThink: callback(),
  onEnterArea: callback(),
  onLeaveArea: callback(),
} satisfies Record<keyof GameDefinition, z.ZodType>;

const Settings = z.strictObject({
  ...RULES,
  authenticate: callback<Authenticate>(),
  guests: z.boolean(),
  tokenLifeMs: z
    .number()
    .positive()
    .default(7 * 24 * 3_600_000),
  routes: callback<ServerOptions["routes"]>(),
  world: z.array(z.instanceof(World, { error: "expected what `await loadWorld(path)` gives" })).min(1),
  databaseUrl: z
    .url({ protocol: /^postgres(ql)?$/, error: "expected postgres://user:password@host/database" })
    .optional(),
  redisUrl: z.url({ protocol: /^rediss?$/, error: "expected redis://host:port" }).optional(),
  publicAddress: z
    .string()
    .regex(/^[^/\s]+(\/[^/\s]+)*$/, "expected host:port or host/path, without a scheme")
    .optional(),
  allowedOrigins: z
    .array(
      z
        .string()
        .refine((origin) => URL.parse(origin)?.origin === origin, "expected an origin such as https://example.com"),
    )
    .default([]),
  trustProxy: z.coerce.number<number | string>().int().min(0).default(0),
  spreadAbove: z.int().min(0).default(1000),
  maxPlayers: z.int().min(1).default(2500),
  crowdedAbove: z.int().min(1).default(300),
  leaseMs: z.int().min(3000).default(5000),
  roomIdleMs: z.int().min(0).default(30_000),
  stopWithinMs: z.int().min(0).default(5000),
  port: z.int().min(0).max(65535).default(2567),
  host: z.string().min(1).default("127.0.0.1"),
  data: z.string().min(1).optional(),
  secret: z.string().min(32).optional(),
  monitorPassword: z.string().min(1).optional(),
  spawn: z.object({ x: z.number(), z: z.number() }).optional(),
  loadTest: z.boolean().default(false),
  latencyMs: z.number().min(0).max(5000).default(0),
  tickMs: z.int().min(10).max(500).default(200),
  poseRefreshMs: z.int().min(10).default(4000),
  loginsPerMinute: z.int().min(1).default(120),
  connectionsPerAddress: z.int().min(1).default(128),
  foot: gait.omit({ medium: true }).partial().default({}),
  mounts: z.record(z.string().min(1), gait).default({}),
  search: z
    .strictObject({
      inlineBudget: z.int().min(0).default(INLINE_BUDGET),
      threads: z.int().min(1).optional(),
      maxWaiting: z.int().min(0).default(MAX_WAITING),
      maxWaitMs: z.number().min(0).default(MAX_WAIT_MS),
    })
    .prefault({}),
  page: z
    .custom<Page>((value) => ["string", "function"].includes(typeof value), "expected a folder or a handler")
    .optional(),
  log: z
    .custom<LevelWithSilent | Logger>(
      (value) => LOG_LEVELS.includes(value as string) || typeof Object(value).child === "function",
      `expected a pino logger, or one of ${LOG_LEVELS.join(", ")}`,
    )
    .default("info"),
});

export type Settings = Omit<z.output<typeof Settings>, "world" | "foot" | "mounts" | keyof GameDefinition> & {
  readonly rules: GameDefinition;
  readonly worlds: readonly World[];
  readonly gaits: Gaits;
};

/** Each option that is not one of a game's rules. */
export const SETTING_NAMES = Object.keys(Settings.shape).filter((name) => !(name in RULES));

export function settingsFrom(options: ServerOptions, environment = process.env): Settings {
  const fromVariables = Object.entries(VARIABLES).filter(
    ([option, { name }]) => options[option as keyof ServerOptions] === undefined && environment[name],
  );
  const { data, error } = Settings.safeParse({
    ...options,
    ...Object.fromEntries(
      fromVariables.map(([option, { name, read = String }]) => [option, read(`${environment[name]}`)]),
    ),
    world: [options.world].flat(),
    guests: options.guests ?? options.authenticate === undefined,
  });
  if (error) {
    const faults = error.issues.map(({ path, message }) => {
      const source = fromVariables.find(([option]) => option === path[0])?.[1].name ?? path.join(".");
      return source ? `${source}: ${message}` : message;
    });
    throw new Error(`The server's settings are wrong. ${faults.join("; ")}`);
  }
  const { world, foot, mounts, ...settings } = data;
  if (settings.redisUrl && !settings.publicAddress && ["0.0.0.0", "::"].includes(settings.host)) {
    throw new Error(
      `A process of a cluster that listens on ${settings.host} needs FOOTFALL_PUBLIC_ADDRESS, to tell clients where it is.`,
    );
  }
  if (settings.redisUrl && !settings.databaseUrl) {
    throw new Error(
      "REDIS_URL is set and DATABASE_URL is not. Processes that work together need one PostgreSQL database.",
    );
  }
  return {
    ...settings,
    worlds: world,
    rules: options,
    gaits: { foot: { ...DEFAULT_GAITS.foot, ...foot }, mounts: { ...DEFAULT_GAITS.mounts, ...mounts } },
  };
}
