import { spawnSync } from "node:child_process";
import { existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";

export const ROOT = fileURLToPath(new URL("../..", import.meta.url));
export const EXAMPLE_FACTORY = join(ROOT, "corpus/factory");

/** The arguments with which `Deno.execPath()` runs the command line. */
export const CLI = [
  "run",
  "-A",
  "--config",
  join(ROOT, "deno.json"),
  join(ROOT, "src/cli/main.ts"),
];

/** Runs the command line in a process of its own. */
export function plumbline(args, options = {}) {
  return spawnSync(Deno.execPath(), [...CLI, ...args], {
    encoding: "utf8",
    maxBuffer: 2 ** 30,
    ...options,
  });
}

const scratchRoot = mkdtempSync(join(tmpdir(), "plumbline-test-"));
globalThis.addEventListener("unload", () => rmSync(scratchRoot, { recursive: true, force: true }));

/** A new folder that is removed after the tests, holding files given as text, bytes or JSON. */
export function scratch(files = {}) {
  const folder = mkdtempSync(join(scratchRoot, "t"));
  for (const [path, content] of Object.entries(files)) {
    const isJson = typeof content !== "string" && !(content instanceof Uint8Array);
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), isJson ? JSON.stringify(content) : content);
  }
  return folder;
}

export function readJson(...path) {
  return JSON.parse(readFileSync(join(...path), "utf8"));
}

/** Other people's factories and schemas, which are not part of the project. */
export const SHARED = Deno.env.get("PLUMBLINE_SHARED") ?? join(ROOT, "../shared");

/** A test that needs `SHARED`, skipped with a notice where that is absent. */
export function sharedTest(name, fn) {
  const ignore = !existsSync(join(SHARED, "factories"));
  Deno.test({ name: ignore ? `${name} (skipped: no PLUMBLINE_SHARED folder)` : name, ignore, fn });
}
