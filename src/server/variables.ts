interface Variable {
  readonly name: string;
  readonly help: string;
  readonly read?: (text: string) => unknown;
}

/** The environment's variables, by the option that each stands in for. An empty one counts as not set. */
export const VARIABLES: Readonly<Record<string, Variable>> = {
  monitorPassword: {
    name: "FOOTFALL_MONITOR_PASSWORD",
    help: "for /ops, /monitor and /metrics; else one is generated and printed",
  },
  secret: { name: "FOOTFALL_SECRET", help: "signs tokens, 32 characters or more; else one is generated and stored" },
  databaseUrl: { name: "DATABASE_URL", help: "PostgreSQL, in place of SQLite in --data" },
  redisUrl: { name: "REDIS_URL", help: "with DATABASE_URL, makes this process one of a cluster" },
  publicAddress: {
    name: "FOOTFALL_PUBLIC_ADDRESS",
    help: "where clients reach this very process, as host:port or host/path",
  },
  allowedOrigins: {
    name: "FOOTFALL_ALLOWED_ORIGINS",
    help: "origins of pages hosted elsewhere, separated by commas",
    read: (text) => text.split(/[\s,]+/).filter((origin) => origin !== ""),
  },
  trustProxy: { name: "FOOTFALL_TRUST_PROXY", help: "how many proxies stand before this server" },
  log: { name: "FOOTFALL_LOG", help: "the least level that is logged: debug, info, warn, error or silent" },
};
