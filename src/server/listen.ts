import { once } from "node:events";
import type { AddressInfo, Server } from "node:net";

const CAUSES: Readonly<Record<string, string>> = {
  EADDRINUSE: "the port is in use. Stop what is using it, or choose another port",
  EACCES: "this user may not use that port. Choose one above 1023",
  EADDRNOTAVAIL: "this machine has no such address",
  ENOTFOUND: "no such host is known",
};

/** Gives the port, which is news when 0 was asked for. */
export async function listen(server: Server, port: number, host: string): Promise<number> {
  await once(server.listen(port, host), "listening").catch((cause: NodeJS.ErrnoException) => {
    throw new Error(`Cannot listen on ${host}:${port}: ${CAUSES[cause.code ?? ""] ?? cause.message}.`, { cause });
  });
  return (server.address() as AddressInfo).port;
}
