import type { RequestHandler, Response } from "express";
import { LRUCache } from "lru-cache";
import type { QueuePlace } from "../protocol/messages.ts";
import type { Waiting } from "../rooms/host.ts";
import { LATE_MS, MAX_WAITING } from "../rooms/login-queue.ts";
import type { NewcomerQuota } from "./address-limits.ts";

export type KeepPlace = (id: string, room: string) => Promise<QueuePlace | undefined>;

/** Remembers who was told to wait, so that asking again takes no query and none of the address's joins. */
export class QueueDesk {
  private readonly byToken = new LRUCache<string, { id: string; room: string }>({ max: MAX_WAITING });
  private readonly keepPlace: KeepPlace;
  private readonly newcomers: NewcomerQuota;

  constructor(keepPlace: KeepPlace, newcomers: NewcomerQuota) {
    this.keepPlace = keepPlace;
    this.newcomers = newcomers;
  }

  tellToWait(response: Response, token: string, id: string, { room, place, retryMs }: Waiting): Response {
    this.byToken.set(token, { id, room }, { ttl: retryMs + LATE_MS });
    const error = `The game is full just now. You are number ${place} in the queue.`;
    response.status(503).set("retry-after", `${Math.ceil(retryMs / 1000)}`);
    return response.json({ code: 503, error, place, retryMs });
  }

  /** It only ever says to wait on. Whoever's turn has come is passed along, to be checked like anyone else. */
  readonly answerWaiting: RequestHandler = async ({ body, ip }, response, next) => {
    const known = this.byToken.get(body?.token);
    if (!known || !this.newcomers.admits(ip, known.id)) return next();
    const place = await this.keepPlace(known.id, known.room);
    if (place) return this.tellToWait(response, body.token, known.id, { ...place, room: known.room });
    response.locals.hasWaited = this.byToken.delete(body.token);
    return next();
  };
}
