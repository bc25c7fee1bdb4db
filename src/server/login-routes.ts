import express, { type RequestHandler, type Response, Router } from "express";
import { rateLimit } from "express-rate-limit";
import { z } from "zod";
import {
  type Identity,
  type JoinOptions,
  type Login,
  MAX_NAME_LENGTH,
  type SeatReservation,
} from "../protocol/messages.ts";
import { randomText, type Tokens } from "./tokens.ts";

const NAME_RULE = `A name has 1 to ${MAX_NAME_LENGTH} characters, and no control characters.`;
const TOKEN_RULE = "The token is missing, or was not issued by this server. Log in again.";

/** Clients try several times over while a room is coming back. */
const JOINS_PER_LOGIN = 10;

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
  /** From one address; no limit if absent. */
  readonly loginsPerMinute: number | undefined;
  /** Gives no seat if the character's room cannot be reached just now. */
  readonly admit: (identity: Identity, options: Omit<JoinOptions, "token">) => Promise<SeatReservation | undefined>;
}

/** The only ways in. Colyseus's own matchmaking routes are not served, so no client can create or pick a room. */
export function loginRoutes({ tokens, loginsPerMinute, admit }: LoginOptions): Router {
  const guards = (share: number): RequestHandler[] => [
    ...limiter(loginsPerMinute && loginsPerMinute * share),
    express.json({ limit: "2kb" }),
  ];
  return Router()
    .post("/login", ...guards(1), async ({ body }, response) => {
      const name = Name.safeParse(body?.name);
      if (!name.success) return refuse(response, 400, NAME_RULE);
      const identity =
        body?.token === undefined ? { id: randomText(9), name: name.data } : await tokens.verify(body.token);
      if (!identity) return refuse(response, 401, TOKEN_RULE);
      const login: Login = { ...identity, token: body?.token ?? (await tokens.sign(identity)) };
      return response.json(login);
    })
    .post(
      ["/matchmake/join/region", "/matchmake/joinOrCreate/region"],
      ...guards(JOINS_PER_LOGIN),
      async ({ body }, response) => {
        const identity = await tokens.verify(body?.token);
        if (!identity) return refuse(response, 401, TOKEN_RULE);
        const resumes = typeof body.resumes === "number" ? body.resumes : undefined;
        const seat = await admit(identity, { progress: body.progress === true, resumes });
        return seat ? response.json(seat) : refuse(response, 503, "The character's room is not answering. Try again.");
      },
    )
    .all("/matchmake/*rest", (_, response) =>
      refuse(response, 403, 'Clients can only join "region"; the server picks the room.'),
    );
}

function limiter(limit: number | undefined): RequestHandler[] {
  if (limit === undefined) return [];
  const message = { error: "Too many logins from this address. Try again in a minute." };
  // Forwarding headers are ignored unless `trustProxy` is set, which the library would take for a mistake.
  return [rateLimit({ windowMs: 60_000, limit, message, validate: false })];
}

const refuse = (response: Response, code: number, error: string): Response =>
  response.status(code).json({ code, error });
