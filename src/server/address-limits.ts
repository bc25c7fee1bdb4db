import type { IncomingMessage } from "node:http";
import type { Socket } from "node:net";
import express, { type Request } from "express";
import { ipKeyGenerator } from "express-rate-limit";
import { LRUCache } from "lru-cache";
import type { Settings } from "./options.ts";

/** A browser opens six connections for a page, and a player who stands at a corner is in four rooms. */
const SOCKETS_PER_CONNECTION = 8;
/** A page asks for each of a map's images. */
const REQUESTS_PER_CONNECTION = 200;
/** Longer than a seat, a place in the queue or a character without a connection lasts. */
const REMEMBER_NEWCOMER_MS = 60_000;
const REMEMBERED_ADDRESSES = 100_000;

export type AddressSettings = Pick<Settings, "connectionsPerAddress" | "loadTest">;

/** What one address may take of one process, apart from logins. docs/protocol.md lists these. */
export interface AddressLimits {
  readonly webSockets: number;
  readonly tcpSockets: number;
  /** Different characters that ask to join within a minute. */
  readonly newcomers: number;
  readonly requestsPerMinute: number;
}

export function addressLimits({ connectionsPerAddress, loadTest }: AddressSettings): AddressLimits {
  const connections = loadTest ? Infinity : connectionsPerAddress;
  return {
    webSockets: connections,
    tcpSockets: connections * SOCKETS_PER_CONNECTION,
    newcomers: connections,
    requestsPerMinute: connections * REQUESTS_PER_CONNECTION,
  };
}

/** What limits are counted by: an IPv4 address, or the network of an IPv6 one, since a household has many of those. */
const senderAt = (address = ""): string => ipKeyGenerator(address);

/** An upgrade never reaches Express, so this lends it Express's reading of `X-Forwarded-For`. */
export function addressReader(trustProxy: number): (upgrade: IncomingMessage) => Request["ip"] {
  const { request } = express().set("trust proxy", trustProxy);
  return ({ socket, headers }) => Object.assign(Object.create(request), { socket, headers }).ip;
}

/** Counts each address's open sockets. */
export class SocketQuota {
  private readonly limit: number;
  private readonly open = new Map<string, Set<Socket>>();

  constructor(limit: number) {
    this.limit = limit;
  }

  admits(address: string | undefined, socket: Socket): boolean {
    const sender = senderAt(address);
    const sockets = this.open.get(sender) ?? new Set();
    if (sockets.size >= this.limit) return false;
    this.open.set(sender, sockets.add(socket));
    socket.once("close", () => sockets.delete(socket) && sockets.size === 0 && this.open.delete(sender));
    return true;
  }
}

/** Counts the characters that each address has lately asked to bring in: they take up space without a socket. */
export class NewcomerQuota {
  private readonly limit: number;
  /** When each character last asked, the earliest first. */
  private readonly asked = new LRUCache<string, Map<string, number>>({ max: REMEMBERED_ADDRESSES });

  constructor(limit: number) {
    this.limit = limit;
  }

  admits(address: string | undefined, id: string, now: number = performance.now()): boolean {
    const sender = senderAt(address);
    const characters = this.asked.get(sender) ?? new Map<string, number>();
    for (const [earlier, askedAt] of characters) {
      if (now < askedAt + REMEMBER_NEWCOMER_MS) break;
      characters.delete(earlier);
    }
    characters.delete(id);
    if (characters.size >= this.limit) return false;
    this.asked.set(sender, characters.set(id, now));
    return true;
  }
}
