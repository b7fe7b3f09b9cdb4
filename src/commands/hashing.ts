// The hash of many graphs is made on a second thread, while the first goes on with other work.

import { digest, type HashPiece, hashPieces } from "../base/hash.ts";
import { createKeySorter } from "../base/sort_keys.ts";
import { type Reply, startThread, type Thread } from "../disk/thread.ts";

/** A hash that may still be under way. */
export interface Hashing extends Disposable {
  /** What `hashJson` gives, once it is ready. */
  result(): string;
}

/** Less JSON is hashed in the time that a thread takes to start. */
const WORTH_A_THREAD = 2 ** 22;
const BATCH = 256;
const PATIENCE_MS = 10_000;

/** Starts to hash a document. `onItem` is shown the JSON of each item of its top-level lists. */
export function startHashing(document: unknown, onItem?: (json: Uint8Array) => void): Hashing {
  const encode = sharedEncoder();
  const pieces: HashPiece[] = [];
  let thread: Thread<HashPiece[], string> | undefined;
  let [size, sent] = [0, 0];
  const bytesOf = (item: unknown): Uint8Array => {
    const json = encode(JSON.stringify(item));
    onItem?.(json);
    return json;
  };
  const send = (): void => thread?.send(pieces.slice(sent, sent = pieces.length));
  const stop = (): void => thread?.[Symbol.dispose]();
  try {
    for (const piece of hashPieces(document, bytesOf)) {
      pieces.push(piece);
      if ((size += piece.length) >= WORTH_A_THREAD) thread ??= startThread(hash, createKeySorter);
      if (pieces.length >= sent + BATCH) send();
    }
  } catch (error) {
    stop();
    throw error;
  }
  if (sent < pieces.length) send();
  thread?.send([]);
  return { result: () => thread?.receive(PATIENCE_MS) ?? digest(pieces), [Symbol.dispose]: stop };
}

const SLAB_BYTES = 2 ** 22;

/** Encodes texts into memory that another thread can see without a copy. */
function sharedEncoder(): (text: string) => Uint8Array {
  const encoder = new TextEncoder();
  let free: Uint8Array = new Uint8Array();
  return (text) => {
    const mostBytes = 3 * text.length;
    if (mostBytes > free.length) {
      free = new Uint8Array(new SharedArrayBuffer(mostBytes + SLAB_BYTES));
    }
    const bytes = free.subarray(0, encoder.encodeInto(text, free).written);
    free = free.subarray(bytes.length);
    return bytes;
  };
}

// An empty batch is the last.
async function hash(
  reply: Reply<string>,
  createSorter: typeof createKeySorter,
): Promise<(batch: HashPiece[]) => void> {
  const sum = (await import("node:crypto")).createHash("sha256");
  const sortKeys = createSorter();
  return (batch) => {
    for (const piece of batch) sum.update(typeof piece === "string" ? piece : sortKeys(piece));
    if (batch.length === 0) reply(sum.digest("hex"));
  };
}
