import type { Server, Socket } from "node:net";
import { bytesWrittenDirectly } from "../../rooms/frame-writer.ts";

export interface Bytes {
  sent: number;
  received: number;
}

/** Gives a way to read a port's totals. Sockets count their own bytes anyway, so a message costs nothing more. */
export function countTraffic(server: Server): () => Bytes {
  const open = new Set<Socket>();
  const closed: Bytes = { sent: 0, received: 0 };
  const writtenBefore = bytesWrittenDirectly;
  server.on("connection", (socket) => {
    open.add(socket);
    socket.once("close", () => open.delete(socket) && addTo(closed, socket));
  });
  return () => open.values().reduce(addTo, { ...closed, sent: closed.sent + bytesWrittenDirectly - writtenBefore });
}

function addTo(total: Bytes, socket: Socket): Bytes {
  // What is still queued is dropped with the socket, and a counter must never go down.
  total.sent += socket.bytesWritten - socket.writableLength;
  total.received += socket.bytesRead;
  return total;
}
