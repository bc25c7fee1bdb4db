import express, { type RequestHandler, type Response, Router } from "express";
import { rateLimit } from "express-rate-limit";
import { z } from "zod";
import { type Login, MAX_NAME_LENGTH } from "../protocol/messages.ts";
import type { Admission } from "../rooms/region-room.ts";
import { randomText, type Tokens } from "./tokens.ts";

const NAME_RULE = `A name has 1 to ${MAX_NAME_LENGTH} characters, and no control characters.`;
const TOKEN_RULE = "The token is missing, or was not issued by this server. Log in again.";

const Name = z
  .string()
  .normalize()
  .trim()
  .min(1)
  .max(MAX_NAME_LENGTH)
  .regex(/^[^\p{Cc}\p{Cs}\p{Bidi_Control}\p{Zl}\p{Zp}]*$/u)
  .default("Guest");

export interface LoginOptions {
  readonly tokens: Tokens;
  readonly mapHash: string;
  /** From one address; no limit if absent. */
  readonly loginsPerMinute: number | undefined;
  readonly reserveSeat: (admission: Admission) => Promise<unknown>;
}

/** The only ways in. Colyseus's own matchmaking routes are not served, so no client can create or pick a room. */
export function loginRoutes({ tokens, mapHash, loginsPerMinute, reserveSeat }: LoginOptions): Router {
  const guards = (): RequestHandler[] => [...limiter(loginsPerMinute), express.json({ limit: "2kb" })];
  return Router()
    .post("/login", ...guards(), async ({ body }, response) => {
      const name = Name.safeParse(body?.name);
      if (!name.success) return refuse(response, 400, NAME_RULE);
      const identity =
        body?.token === undefined ? { id: randomText(9), name: name.data } : await tokens.verify(body.token);
      if (!identity) return refuse(response, 401, TOKEN_RULE);
      const login: Login = { ...identity, token: body?.token ?? (await tokens.sign(identity)), mapHash };
      return response.json(login);
    })
    .post(["/matchmake/join/region", "/matchmake/joinOrCreate/region"], ...guards(), async ({ body }, response) => {
      const identity = await tokens.verify(body?.token);
      if (!identity) return refuse(response, 401, TOKEN_RULE);
      return response.json(await reserveSeat({ identity, progress: body.progress === true }));
    })
    .all("/matchmake/*rest", (_, response) =>
      refuse(response, 403, 'Clients can only join "region"; the server picks the room.'),
    );
}

function limiter(limit: number | undefined): RequestHandler[] {
  if (limit === undefined) return [];
  const message = { error: "Too many logins from this address. Try again in a minute." };
  // Forwarding headers are not trusted, which the library would take for a mistake.
  return [rateLimit({ windowMs: 60_000, limit, message, validate: false })];
}

const refuse = (response: Response, code: number, error: string): Response =>
  response.status(code).json({ code, error });
