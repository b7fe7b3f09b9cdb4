// Reading the output folder without the lock, and without writing to it.

import { closeSync, fstatSync, lstatSync, openSync, readFileSync, type Stats } from "node:fs";
import { join } from "node:path";
import { Refusal } from "../base/errors.ts";
import { COMMITTED, type FileName, METADATA, REMOVED } from "./layout.ts";
import { causeOf, unlessMissing } from "./system.ts";

const ATTEMPTS = 100;

/** The bytes of some of the output's files as they all were at one moment; `undefined` if absent. */
export function readSnapshot(
  outputDir: string,
  names: readonly FileName[],
): (Uint8Array | undefined)[] {
  const folder = join(outputDir, METADATA);
  for (let attempt = 0; attempt < ATTEMPTS; attempt++) {
    const opened: (number | undefined)[] = [];
    try {
      ownEntry(folder, "folder");
      ownEntry(join(folder, COMMITTED), "folder");
      // A file is replaced but never changed. So if opening them all again gives the same files,
      // no commit came in between, and what is open stays as it is however long reading takes.
      for (const name of [...names, ...names]) opened.push(openCurrent(folder, name));
      const [first, second] = [opened.slice(0, names.length), opened.slice(names.length)];
      if (first.every((file, index) => identity(file) === identity(second[index]))) {
        return first.map((file) => file === undefined ? undefined : readFileSync(file));
      }
    } catch (error) {
      if (error instanceof Refusal) throw error;
      throw new Refusal(`Cannot read ${folder}: ${causeOf(error)}.`);
    } finally {
      for (const file of opened) if (file !== undefined) closeSync(file);
    }
  }
  throw new Refusal(`${folder} keeps changing. Try again when discover and enrich have finished.`);
}

/** What is at one of plumbline's own paths, if anything. Refuses a link, or the wrong kind. */
export function ownEntry(path: string, kind: "file" | "folder"): Stats | undefined {
  const stats = unlessMissing(() => lstatSync(path));
  if (!stats || (kind === "file" ? stats.isFile() : stats.isDirectory())) return stats;
  throw new Refusal(
    `${path} is ${stats.isSymbolicLink() ? "a link" : `not a ${kind}`}, so it is not ` +
      `plumbline's own. Move it away, or choose another --output-dir.`,
  );
}

// A commit that is still being moved into place outranks what it replaces.
function openCurrent(folder: string, name: FileName): number | undefined {
  const open = (path: string) => ownEntry(path, "file") && unlessMissing(() => openSync(path, "r"));
  const committed = join(folder, COMMITTED, name);
  return open(committed) ??
    (ownEntry(committed + REMOVED, "file") ? undefined : open(join(folder, name)));
}

function identity(file: number | undefined): string | undefined {
  if (file === undefined) return undefined;
  const { ino, size, mtimeMs } = fstatSync(file);
  return `${ino} ${size} ${mtimeMs}`;
}
