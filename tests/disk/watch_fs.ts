// Code under src/ that is imported after this module has run gets `watched_fs.ts` for `node:fs`.

import { registerHooks } from "node:module";

const SOURCE = new URL("../../src/", import.meta.url).href;
const WATCHED = new URL("watched_fs.ts", import.meta.url).href;

registerHooks({
  resolve: (specifier, context, next) =>
    specifier === "node:fs" && context.parentURL?.startsWith(SOURCE)
      ? { url: WATCHED, shortCircuit: true }
      : next(specifier, context),
});

export { watching } from "./watched_fs.ts";
