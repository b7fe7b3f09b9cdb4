// Preloaded into the command line: before the rename numbered by STOP_AT, the process says so and
// hangs there, holding the lock, until it is killed.

import { writeSync } from "node:fs";
import { watchAlways } from "./watched_fs.ts";
import "./watch_fs.ts";

let renames = 0;
watchAlways((name) => {
  if (name !== "renameSync" || ++renames !== Number(Deno.env.get("STOP_AT"))) return;
  writeSync(1, "stopped\n");
  Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 60_000);
});
