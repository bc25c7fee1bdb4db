import { win32 } from "node:path";

/** A map's name is its file's, without the extensions. The path may have either kind of separator. */
export const mapNameOf = (path: string): string =>
  win32.basename(path).replace(/(\.(tmx|tmj|json|world|map)){1,3}$/i, "");
