import type { RequestHandler } from "express";
import { PROTOCOL_VERSION } from "../protocol/messages.ts";

const UPGRADE_REQUIRED = 426;

/**
 * Turns away a client that says it speaks another version. A stock Colyseus client says nothing, and is let through;
 * but one that resumes without saying is of version 1, from before clients did, and has outlived an upgrade.
 */
export const checkProtocol: RequestHandler = ({ body }, response, next) => {
  const spoken: unknown = body?.protocol ?? (body?.resumes === undefined ? PROTOCOL_VERSION : 1);
  if (spoken === PROTOCOL_VERSION) return next();
  const error = `This client is not of the server's version (protocol ${PROTOCOL_VERSION}). Reload the page, or update the client.`;
  response.status(UPGRADE_REQUIRED).json({ code: UPGRADE_REQUIRED, error, protocol: PROTOCOL_VERSION });
};
