import { createRequire } from "node:module";

/** Two levels up from `src/server` and from `dist/server` alike. */
export const MANIFEST: { readonly description: string; readonly version: string } = createRequire(import.meta.url)(
  "../../package.json",
);
