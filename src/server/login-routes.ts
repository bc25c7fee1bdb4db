import express, { type ErrorRequestHandler, type Request, type RequestHandler, type Response, Router } from "express";
import { z } from "zod";
import { type Identity, type Login, MAX_ID_LENGTH, MAX_NAME_LENGTH } from "../protocol/messages.ts";
import { Refusal } from "../rooms/game/definition.ts";
import type { Host } from "../rooms/host.ts";
import { addressLimits, NewcomerQuota } from "./address-limits.ts";
import type { Settings } from "./options.ts";
import { checkProtocol } from "./protocol-check.ts";
import { type KeepPlace, QueueDesk } from "./queue-desk.ts";
import { perMinute } from "./rate-limit.ts";
import { type Bearer, randomText, type Tokens } from "./tokens.ts";

const NAME_RULE = `A name has 1 to ${MAX_NAME_LENGTH} characters, and no control characters.`;
const GUEST_RULE = "This game has no guests. Log in with an account.";
const TOKEN_RULE = "The token is missing, has expired, or was not issued by this server. Log in again.";
const CROWD_RULE = "Too many characters have joined from this address. Try again in a minute.";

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

/** What a game's `authenticate` must give. */
const Account = z.object({
  id: z
    .string()
    .min(1)
    .max(MAX_ID_LENGTH)
    .regex(/^\P{Cc}*$/u),
  name: Name,
});

export interface LoginOptions
  extends Pick<Settings, "connectionsPerAddress" | "loadTest" | "authenticate" | "guests" | "tokenLifeMs"> {
  readonly tokens: Tokens;
  /** From one address; no limit if absent. */
  readonly loginsPerMinute: number | undefined;
  readonly refusalOf: (id: string, issuedAt: number) => Promise<string | undefined>;
  /** Gives no seat if the character's room cannot be reached just now. */
  readonly admit: Host["admit"];
  readonly keepPlace: KeepPlace;
}

type TokenRules = Pick<LoginOptions, "tokens" | "guests" | "refusalOf">;

async function bearerOf({ tokens, guests, refusalOf }: TokenRules, token: string): Promise<Bearer> {
  const bearer = await tokens.verify(token);
  if (!bearer) throw new Refusal(TOKEN_RULE);
  const refusal = bearer.isGuest && !guests ? GUEST_RULE : await refusalOf(bearer.id, bearer.issuedAt);
  if (refusal) throw new Refusal(refusal);
  return bearer;
}

/** Whose token this is, if it would let its holder in. */
export const identify = (rules: TokenRules, token: string | undefined): Promise<Identity | undefined> =>
  bearerOf(rules, token ?? "").then(
    ({ id, name }) => ({ id, name }),
    (error) => (error instanceof Refusal ? undefined : Promise.reject(error)),
  );

/** The only ways in. Colyseus's own matchmaking routes are not served, so no client can create or pick a room. */
export function loginRoutes(options: LoginOptions): Router {
  const { tokens, loginsPerMinute = Infinity, admit, authenticate, guests } = options;
  const limit = (share: number): RequestHandler => perMinute(loginsPerMinute * share, "logins", hasWaited);
  const newcomers = new NewcomerQuota(addressLimits(options).newcomers);
  const json = express.json({ limit: "16kb" });
  const desk = new QueueDesk(options.keepPlace, newcomers);
  const newToken = async (request: Request, name: string): Promise<string> => {
    const credentials: unknown = request.body?.credentials;
    if (credentials === undefined && guests) return tokens.sign({ id: randomText(9), name }, undefined);
    if (credentials === undefined) throw new Refusal(GUEST_RULE);
    const account = await authenticate?.(credentials, request);
    if (!account) throw new Refusal("The credentials were not accepted.");
    return tokens.sign(Account.parse(account), options.tokenLifeMs);
  };
  const onRefusal: ErrorRequestHandler = (error, _request, response, next) =>
    error instanceof Refusal ? refuse(response, 401, error.message) : next(error);

  return Router()
    .post("/login", limit(1), json, checkProtocol, async (request, response) => {
      const name = Name.safeParse(request.body?.name);
      if (!name.success) return refuse(response, 400, NAME_RULE);
      const token = request.body?.token ?? (await newToken(request, name.data));
      const bearer = await bearerOf(options, token);
      return response.json({ id: bearer.id, name: bearer.name, token } satisfies Login);
    })
    .post(
      ["/matchmake/join/region", "/matchmake/joinOrCreate/region"],
      json,
      checkProtocol,
      desk.answerWaiting,
      limit(JOINS_PER_LOGIN),
      async ({ body, ip }, response) => {
        const bearer = await bearerOf(options, body?.token);
        if (!newcomers.admits(ip, bearer.id)) return refuse(response, 429, CROWD_RULE);
        const resumes = Number.isFinite(body.resumes) ? body.resumes : undefined;
        const seat = await admit(bearer, { progress: body.progress === true, resumes });
        if (seat === "full") return refuse(response, 503, "The game is full, and so is its queue. Try again later.");
        if (seat && "place" in seat) return desk.tellToWait(response, body.token, bearer.id, seat);
        return seat ? response.json(seat) : refuse(response, 503, "The character's room is not answering. Try again.");
      },
    )
    .all("/matchmake/*rest", (_, response) =>
      refuse(response, 403, 'Clients can only join "region"; the server picks the room.'),
    )
    .use(onRefusal);
}

const hasWaited = (_: Request, response: Response): boolean => response.locals.hasWaited === true;

const refuse = (response: Response, code: number, error: string): Response =>
  response.status(code).json({ code, error });
