// Opening the files of a large export takes as long as parsing them, so a second thread does it.
// No read waits for that thread: a file that it has not delivered, for any reason, is read as usual.

import { type Reply, startThread, type Thread } from "./thread.ts";

/** Reads files before they are asked for, until it is disposed of. */
export interface ReadAhead extends Disposable {
  /** Takes note of a file. The result hands over its bytes, once, if they have come by then. */
  expect(real: string): (() => Uint8Array | undefined) | undefined;
}

/** Fewer files are read in the time that a thread takes to start. */
const MANY_FILES = 2000;
const BATCH = 128;

const PATIENCE_MS = 2000;

/** Files to read, unless a flag has been raised by then. */
interface Order {
  paths: string[];
  stopped: Int32Array;
}

/** Some files' bytes, end to end. A file that was passed over is empty. */
interface Delivery {
  bytes: ArrayBuffer;
  ends: number[];
}

/** Reads ahead, in the order in which they are expected, the files whose paths fit a pattern. */
export function readAhead(wanted: RegExp, fewest: number = MANY_FILES): ReadAhead {
  const delivered: (Uint8Array | undefined)[] = [];
  const expected: string[] = [];
  let sent = 0;
  let thread: Thread<Order, Delivery> | undefined;
  const stopped = new Int32Array(new SharedArrayBuffer(4));

  function take(index: number): Uint8Array | undefined {
    while (thread && delivered.length <= index) {
      const delivery = thread.receive();
      if (!delivery) return undefined;
      for (const [at, end] of delivery.ends.entries()) {
        const start = delivery.ends[at - 1] ?? 0;
        delivered.push(
          end > start ? new Uint8Array(delivery.bytes, start, end - start) : undefined,
        );
      }
    }
    const bytes = delivered[index];
    if (bytes) delivered[index] = undefined;
    return bytes;
  }

  return {
    expect(real) {
      if (!wanted.test(real)) return undefined;
      const index = expected.push(real) - 1;
      for (; expected.length >= Math.max(fewest, sent + BATCH); sent += BATCH) {
        (thread ??= startThread(readBatches)).send({
          paths: expected.slice(sent, sent + BATCH),
          stopped,
        });
      }
      return () => take(index);
    },
    [Symbol.dispose]() {
      using leaving = thread;
      thread = undefined;
      Atomics.store(stopped, 0, 1);
      // Deno never frees a buffer that was handed over and not received.
      let due = sent - delivered.length;
      while (due > 0 && leaving?.receive(PATIENCE_MS)) due -= BATCH;
    },
  };
}

// Some of what is listed is never asked for, so this keeps to small files and a modest total.
async function readBatches(reply: Reply<Delivery>): Promise<(order: Order) => void> {
  const { closeSync, openSync, readSync } = await import("node:fs");
  const slab = new Uint8Array(2 ** 23);
  let allowance = 2 ** 27;

  function append(path: string, start: number): number {
    const bound = Math.min(start + 2 ** 18, slab.length, allowance);
    const descriptor = openSync(path, "r");
    try {
      for (let end = start; end < bound;) {
        const more = readSync(descriptor, slab, end, bound - end, end - start);
        if (more === 0) return end;
        end += more;
      }
      return start;
    } finally {
      closeSync(descriptor);
    }
  }

  return ({ paths, stopped }) => {
    let size = 0;
    const ends = paths.map((path) => {
      if (Atomics.load(stopped, 0)) return size;
      try {
        return size = append(path, size);
      } catch {
        return size;
      }
    });
    allowance -= size;
    const bytes = slab.buffer.slice(0, size);
    reply({ bytes, ends }, [bytes]);
  };
}
