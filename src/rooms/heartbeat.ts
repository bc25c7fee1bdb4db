import type { Socket } from "node:net";
import type { Client } from "@colyseus/core";
import type { WebSocket } from "ws";

/** Colyseus pings all its sockets in one go, to find the dead ones. One that has sent something since is not dead. */
export function pingOnlyIfQuiet(client: Client): void {
  const webSocket = client.ref as WebSocket & { _socket: Socket; pingCount: number };
  const ping = webSocket.ping.bind(webSocket);
  let heard = 0;
  webSocket.ping = () => {
    const { bytesRead } = webSocket._socket;
    if (bytesRead === heard) ping();
    else webSocket.pingCount = 0;
    heard = bytesRead;
  };
}
