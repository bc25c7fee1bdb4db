import { fileURLToPath } from "node:url";
import { monitor } from "@colyseus/monitor";
import compression from "compression";
import express, { type ErrorRequestHandler, type Express, type RequestHandler, type Router } from "express";
import basicAuth from "express-basic-auth";
import type { Logger } from "pino";
import type { Registry } from "prom-client";

/** Two levels up from `src/server` and from `dist/server` alike. */
const BUILT_PAGE = fileURLToPath(new URL("../../dist/page", import.meta.url));

export interface AppParts {
  readonly routes: readonly Router[];
  readonly page: string | RequestHandler | undefined;
  readonly monitorPassword: string;
  readonly metrics: Registry;
  readonly log: Logger;
}

/** Everything served over HTTP. It sends no CORS header, so pages of other origins can read none of it. */
export function createApp({ routes, page = BUILT_PAGE, monitorPassword, metrics, log }: AppParts): Express {
  const app = express().disable("x-powered-by");
  const authorizer = (_user: string, password: string): boolean => basicAuth.safeCompare(password, monitorPassword);
  const operatorsOnly = basicAuth({ authorizer, challenge: true, realm: "Footfall" });
  const onError: ErrorRequestHandler = (error, _request, response, _next) => {
    if (!error.expose) log.error(error, "request failed");
    response.status(error.status ?? 500).json({ error: error.expose ? error.message : "The server failed." });
  };

  app.get("/healthz", (_, response) => response.type("text").send("ok"));
  app.get("/metrics", operatorsOnly, async (_, response) =>
    response.type(metrics.contentType).send(await metrics.metrics()),
  );
  app.use("/monitor/api", refuseOtherSites);
  app.use("/monitor", operatorsOnly, monitor());
  app.use(...routes);
  app.use(compression(), typeof page === "string" ? express.static(page) : page);
  app.get("/", (_, response) => response.status(404).type("text").send("There is no page here. Run `npm run build`."));
  return app.use(onError);
}

/** The monitor calls room methods on a GET, and a browser would add the password to one that another site set up. */
const refuseOtherSites: RequestHandler = (request, response, next) => {
  const site = request.get("sec-fetch-site");
  if (site === "cross-site" || site === "same-site") response.sendStatus(403);
  else next();
};
