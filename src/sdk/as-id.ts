import { MAX_ID_LENGTH } from "../protocol/messages.ts";

/** Nothing has a name that is too long or is not text, and the server drops whoever sends one. */
export const asId = (name: string): string => (typeof name === "string" && name.length <= MAX_ID_LENGTH ? name : "");
