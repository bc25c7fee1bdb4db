import { randomBytes, webcrypto } from "node:crypto";
import { jwtVerify, SignJWT } from "jose";
import type { Clock } from "../movement/clock.ts";
import type { Identity } from "../protocol/messages.ts";

const ALGORITHM = "HS256";

export const randomText = (bytes: number): string => randomBytes(bytes).toString("base64url");

export interface Bearer extends Identity {
  /** By the world's clock, in milliseconds. */
  readonly issuedAt: number;
  readonly isGuest: boolean;
}

/** Signed tokens that name a character, and hold nothing else but their times. */
export class Tokens {
  private readonly key: Promise<webcrypto.CryptoKey>;
  private readonly clock: Clock;

  constructor(secret: string, clock: Clock) {
    const algorithm = { name: "HMAC", hash: "SHA-256" };
    this.key = webcrypto.subtle.importKey("raw", Buffer.from(secret), algorithm, false, ["sign", "verify"]);
    this.clock = clock;
  }

  /** Without a life it is a guest's token, and never expires. */
  async sign({ id, name }: Identity, lifeMs: number | undefined): Promise<string> {
    const now = this.clock.now();
    const token = new SignJWT({ name })
      .setProtectedHeader({ alg: ALGORITHM })
      .setSubject(id)
      .setIssuedAt(now / 1000);
    if (lifeMs !== undefined) token.setExpirationTime(Math.ceil((now + lifeMs) / 1000));
    return token.sign(await this.key);
  }

  async verify(token: string): Promise<Bearer | undefined> {
    const options = { algorithms: [ALGORITHM], currentDate: new Date(this.clock.now()) };
    return jwtVerify<{ sub: string; name: string; iat: number }>(token, await this.key, options).then(
      ({ payload }) => ({
        id: payload.sub,
        name: payload.name,
        issuedAt: payload.iat * 1000,
        isGuest: payload.exp === undefined,
      }),
      () => undefined,
    );
  }
}
