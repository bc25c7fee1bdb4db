import type { RequestHandler } from "express";
import { type Options, rateLimit } from "express-rate-limit";

/** Answers 429 to an address that has asked for `what` more than `limit` times in a minute. */
export function perMinute(limit: number, what: string, skip: Options["skip"] = () => false): RequestHandler {
  if (limit === Infinity) return (_request, _response, next) => next();
  const message = { error: `Too many ${what} from this address. Try again in a minute.` };
  // Forwarding headers are ignored unless `trustProxy` is set, which the library would take for a mistake.
  return rateLimit({ windowMs: 60_000, limit, message, skip, validate: false });
}
