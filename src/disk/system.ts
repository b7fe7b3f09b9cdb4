// What the rest of this folder needs from the file system, beyond `node:fs` as it comes.

import {
  closeSync,
  fsync,
  fsyncSync,
  openSync,
  readlinkSync,
  realpathSync,
  writeFileSync,
} from "node:fs";
import { basename, dirname, isAbsolute, join, relative, resolve, sep } from "node:path";
import process from "node:process";

const CAUSES = new Map([
  ["EACCES", "permission denied"],
  ["EPERM", "permission denied"],
  ["ENOENT", "it does not exist"],
  ["ENOTDIR", "part of the path is a file, not a folder"],
  ["EEXIST", "a file is in the way"],
  ["EISDIR", "it is a folder"],
  ["ELOOP", "its links go round in a circle"],
  ["ENAMETOOLONG", "the path is too long"],
  ["ENOSPC", "the disk is full"],
  ["EDQUOT", "the disk quota is used up"],
  ["EFBIG", "the file is larger than the system allows"],
  ["EROFS", "the disk is read-only"],
  ["EIO", "the disk reported an error"],
  ["EBUSY", "another program is using it"],
  ["NotCapable", "Deno's permissions do not allow it"],
]);

/** The code of a failed system call, such as `ENOENT`. */
export function codeOf(error: unknown): string | undefined {
  return (error as NodeJS.ErrnoException | undefined)?.code;
}

/** Why a system call failed, in plain words and without its path. */
export function causeOf(error: unknown): string {
  const code = codeOf(error) ?? (error as Error).name;
  return CAUSES.get(code) ?? `the system refused (${code})`;
}

/** The result of a call, or `undefined` when the path it was given leads nowhere. */
export function unlessMissing<Result>(call: () => Result): Result | undefined {
  try {
    return call();
  } catch (error) {
    if (codeOf(error) === "ENOENT" || codeOf(error) === "ENOTDIR") return undefined;
    throw error;
  }
}

const MAX_LINKS = 40;

/** The absolute path with every link resolved, even one to something that does not exist yet. */
export function realPath(path: string): string {
  const missing: string[] = [];
  for (let at = resolve(path), links = 0;;) {
    const real = ifPossible(() => realpathSync(at));
    if (real !== undefined || dirname(at) === at) {
      return join(real ?? at, missing.reverse().join(sep));
    }
    const target = ifPossible(() => resolve(realpathSync(dirname(at)), readlinkSync(at)));
    if (target !== undefined && links++ < MAX_LINKS) at = target;
    else {
      missing.push(basename(at));
      at = dirname(at);
    }
  }
}

/** The result of a call, or `undefined` when it fails in any way. */
export function ifPossible<Result>(call: () => Result): Result | undefined {
  try {
    return call();
  } catch {
    return undefined;
  }
}

/** Whether a real path is a folder's, or lies below it. */
export function isWithin(folder: string, path: string): boolean {
  const below = relative(folder, path);
  return below.split(sep)[0] !== ".." && !isAbsolute(below);
}

/** Runs a function on a file opened for reading, and closes it. */
export function withOpen<Result>(path: string, use: (descriptor: number) => Result): Result {
  return closing(openSync(path, "r"), use);
}

/** Runs a function on an open file, and closes it. */
export function closing<Result>(descriptor: number, use: (descriptor: number) => Result): Result {
  try {
    return use(descriptor);
  } finally {
    closeSync(descriptor);
  }
}

/** What a file is written from: text or bytes, in pieces. */
export type Content = Iterable<string | Uint8Array>;

const BATCH_BYTES = 2 ** 18;

/** Writes content to an open file, many pieces at a time, and returns the number of bytes. */
export function writeContent(descriptor: number, content: Content): number {
  const [batch, encoder] = [new Uint8Array(BATCH_BYTES), new TextEncoder()];
  let [size, total] = [0, 0];
  const write = (bytes: Uint8Array): void => {
    writeFileSync(descriptor, bytes);
    [size, total] = [0, total + bytes.length];
  };
  for (const piece of content) {
    const isText = typeof piece === "string";
    const mostBytes = isText ? 3 * piece.length : piece.length;
    if (size + mostBytes > BATCH_BYTES) write(batch.subarray(0, size));
    if (mostBytes > BATCH_BYTES) write(isText ? encoder.encode(piece) : piece);
    else if (isText) size += encoder.encodeInto(piece, batch.subarray(size)).written;
    else {
      batch.set(piece, size);
      size += piece.length;
    }
  }
  write(batch.subarray(0, size));
  return total;
}

/** A file to create. */
export interface NewFile {
  /** Where. */
  path: string;
  /** What it holds. */
  content: Content;
  /** Its permissions, unless they are the usual ones. */
  mode?: number;
}

/** Creates files, never through a link, and returns once the disk holds them all. */
export function createDurably([first, ...rest]: readonly NewFile[]): void {
  if (!first) return;
  closing(openSync(first.path, "wx", first.mode), (descriptor) => {
    if (writeContent(descriptor, first.content) > SLOW_TO_SYNC) startSync(first.path);
    createDurably(rest);
    fsyncSync(descriptor);
  });
}

const SLOW_TO_SYNC = 2 ** 23;

// Lets the disk work while the next file is prepared. A failure is told once to each descriptor,
// so this takes one of its own, which on Windows would keep the folder from being renamed.
function startSync(path: string): void {
  const descriptor = process.platform !== "win32" && ifPossible(() => openSync(path, "r"));
  if (descriptor) fsync(descriptor, () => ifPossible(() => closeSync(descriptor)));
}

/** Returns once the disk holds a folder's list of names, on systems that can be asked. */
export function syncFolder(path: string): void {
  if (process.platform === "win32") return;
  try {
    withOpen(path, fsyncSync);
  } catch (error) {
    // Network and virtual-machine mounts often cannot sync a folder.
    if (codeOf(error) !== "EINVAL" && codeOf(error) !== "ENOTSUP") throw error;
  }
}
