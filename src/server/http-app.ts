import { fileURLToPath } from "node:url";
import { monitor } from "@colyseus/monitor";
import compression from "compression";
import cors from "cors";
import express, { type ErrorRequestHandler, type Express, type RequestHandler, type Router } from "express";
import basicAuth from "express-basic-auth";
import type { Logger } from "pino";
import type { Registry } from "prom-client";
import { type AddressSettings, addressLimits } from "./address-limits.ts";
import { perMinute } from "./rate-limit.ts";

/** Two levels up from `src/server` and from `dist/server` alike. */
const BUILT_PAGE = fileURLToPath(new URL("../../dist/page", import.meta.url));

export interface AppParts extends AddressSettings {
  readonly routes: readonly Router[];
  readonly operatorApi: Router;
  readonly page?: string | RequestHandler;
  readonly allowedOrigins: readonly string[];
  readonly trustProxy: number;
  readonly monitorPassword: string;
  readonly metrics: Registry;
  readonly log: Logger;
}

/** Everything served over HTTP. Pages of other origins can read only the game's part, and only if they are listed. */
export function createApp(parts: AppParts): Express {
  const { routes, page = BUILT_PAGE, monitorPassword, metrics, log } = parts;
  const app = express().disable("x-powered-by").set("trust proxy", parts.trustProxy);
  const authorizer = (_user: string, password: string): boolean => basicAuth.safeCompare(password, monitorPassword);
  const operatorsOnly = basicAuth({ authorizer, challenge: true, realm: "Footfall" });
  const onError: ErrorRequestHandler = (error, _request, response, _next) => {
    // Express does not mark a path that it cannot decode as the client's mistake.
    const isClients = error.expose || (error instanceof URIError && "status" in error);
    if (!isClients) log.error(error, "request failed");
    response.status(error.status ?? 500).json({ error: isClients ? error.message : "The server failed." });
  };

  app.get("/healthz", (_, response) => response.type("text").send("ok"));
  app.get("/metrics", operatorsOnly, async (_, response) =>
    response.type(metrics.contentType).send(await metrics.metrics()),
  );
  app.use("/monitor/api", writeWithoutWaiting);
  app.use("/monitor", operatorsOnly, refuseForeignCalls, monitor());
  app.use("/ops", operatorsOnly, confine, compression(), express.static(`${BUILT_PAGE}/ops`));
  app.use("/ops/api", parts.operatorApi);
  // The Colyseus SDK asks for credentials on every request, though none are used.
  if (parts.allowedOrigins.length > 0)
    app.use(cors({ origin: [...parts.allowedOrigins], credentials: true, maxAge: 86_400 }));
  app.use(perMinute(addressLimits(parts).requestsPerMinute, "requests"), ...routes);
  app.use(compression());
  // Vite puts a hash of the content in each of these names. The operator's page needs them beside any game's page.
  app.use("/assets", express.static(`${BUILT_PAGE}/assets`, { maxAge: "1y", immutable: true }));
  app.use(typeof page === "string" ? express.static(page) : page);
  app.get("/", (_, response) => response.status(404).type("text").send("There is no page here. Run `npm run build`."));
  return app.use(onError);
}

/** No other site may frame the operator's page to steal a click, and no shared cache may keep what it reads. */
const confine: RequestHandler = (_request, response, next) => {
  response.set("content-security-policy", "script-src 'self'; frame-ancestors 'none'").set("cache-control", "no-store");
  next();
};

/** The monitor never ends an answer that it had to wait to write, such as a crowded room's. It is all in memory anyway. */
const writeWithoutWaiting: RequestHandler = (_request, response, next) => {
  const write = response.write.bind(response);
  response.write = (chunk: Uint8Array): boolean => {
    write(chunk);
    return true;
  };
  next();
};

/**
 * The monitor calls room methods on a GET, and a browser would add the password to one that another site set up.
 * Browsers send `Sec-Fetch-Site` only over HTTPS and to this machine; elsewhere the referrer has to tell.
 */
const refuseForeignCalls: RequestHandler = (request, response, next) => {
  const referrer = URL.parse(request.get("referer") ?? "");
  const isOwnPage = request.get("sec-fetch-site") === "same-origin" || referrer?.host === request.host;
  if (isOwnPage || !URL.parse(request.url, "http://server")?.searchParams.has("method")) next();
  else response.status(403).json({ error: "Only the monitor's own page may call a room's methods." });
};
