import { truncateSync } from "node:fs";
import { resolve } from "node:path";
import { DatabaseSync } from "node:sqlite";
import { Refusal } from "../base/errors.ts";

const [SQLITE_BUSY, SQLITE_NOTADB] = [5, 26];

// Two writers that arrive together would each refuse the other, unless one waits a moment. The
// write is never committed: it is there because a read-only file would give a shared lock.
const TAKE = `
  PRAGMA busy_timeout = 200;
  PRAGMA journal_mode = MEMORY;
  BEGIN EXCLUSIVE;
  PRAGMA user_version = 1;
`;

/**
 * Locks a file, and returns the function that lets it go; or nothing, when another writer has it.
 * The lock is the operating system's, so it dies with its process. Nothing else in the process
 * may open the file, as closing it would drop the lock.
 */
export function tryLock(path: string): (() => void) | undefined {
  let database: DatabaseSync | undefined;
  try {
    const held = database = new DatabaseSync(resolve(path));
    held.exec(TAKE);
    return () => held.close();
  } catch (error) {
    database?.close();
    const { errcode, message } = error as Error & { errcode?: number };
    if (errcode === SQLITE_BUSY) return undefined;
    if (errcode !== SQLITE_NOTADB) throw new Refusal(`Cannot lock ${path}: ${message}.`);
    // The file is always empty, so whatever was written to it means nothing.
    truncateSync(path);
    return tryLock(path);
  }
}
