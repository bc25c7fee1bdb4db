import { randomBytes, webcrypto } from "node:crypto";
import { jwtVerify, SignJWT } from "jose";
import type { Identity } from "../protocol/messages.ts";

const ALGORITHM = "HS256";

export const randomText = (bytes: number): string => randomBytes(bytes).toString("base64url");

/** Signed tokens that name a character, and hold nothing else. */
export class Tokens {
  private readonly key: Promise<webcrypto.CryptoKey>;

  constructor(secret: string) {
    const algorithm = { name: "HMAC", hash: "SHA-256" };
    this.key = webcrypto.subtle.importKey("raw", Buffer.from(secret), algorithm, false, ["sign", "verify"]);
  }

  async sign({ id, name }: Identity): Promise<string> {
    return new SignJWT({ name })
      .setProtectedHeader({ alg: ALGORITHM })
      .setSubject(id)
      .sign(await this.key);
  }

  async verify(token: string): Promise<Identity | undefined> {
    const verified = jwtVerify<Pick<Identity, "name"> & { sub: string }>(token, await this.key, {
      algorithms: [ALGORITHM],
    });
    return verified.then(
      ({ payload }) => ({ id: payload.sub, name: payload.name }),
      () => undefined,
    );
  }
}
