import { randomBytes, webcrypto } from "node:crypto";
import { existsSync } from "node:fs";
import { link, mkdir, readFile, rm, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { jwtVerify, SignJWT } from "jose";
import type { Identity } from "../protocol/messages.ts";

const ALGORITHM = "HS256";

export const randomText = (bytes: number): string => randomBytes(bytes).toString("base64url");

/** The secret kept in a data folder, made on first use and readable by its owner alone. */
export async function storedSecret(folder: string): Promise<string> {
  const file = join(folder, "secret");
  await mkdir(folder, { recursive: true });
  if (!existsSync(file)) await createSecret(file);
  const secret = (await readFile(file, "utf8")).trim();
  if (secret.length < 32)
    throw new Error(`${file} should hold a secret of 32 characters or more. Delete it for a new one.`);
  return secret;
}

/** The file appears whole or not at all, and of servers that start together the first one's stays. */
async function createSecret(file: string): Promise<void> {
  const draft = `${file}.${randomText(6)}`;
  await writeFile(draft, randomText(32), { mode: 0o600, flush: true });
  await link(draft, file)
    .catch((error: NodeJS.ErrnoException) => {
      if (error.code !== "EEXIST") throw error;
    })
    .finally(() => rm(draft));
}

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
