// Each graph is serialised once, for both the hash and the file.

import { Refusal } from "../base/errors.ts";
import { grouped } from "../base/words.ts";
import { type GraphDocument, hashedContent } from "../graph/document.ts";
import type { SourceGraph } from "../graph/model.ts";
import { startHashing } from "./hashing.ts";

/** A document, and the JSON of each of its graphs. */
export interface Sealed {
  /** The document. Its hash is waited for only when it is read, so other work can come first. */
  document: GraphDocument;
  /** The graphs' lines in its file. */
  lines: Uint8Array[];
}

// Past this, the commands that read the graphs back would run out of memory.
const MAX_GRAPHS_BYTES = 768 * 2 ** 20;

/** Seals graphs into a document. Throws `Refusal` for more than can be read back. */
export function seal(
  source: string,
  graphs: SourceGraph[],
  mostBytes: number = MAX_GRAPHS_BYTES,
): Sealed & Disposable {
  const tooLarge = new Refusal(
    `The graphs come to more than the limit of ${grouped(mostBytes / 2 ** 20)} MiB, so nothing ` +
      "was written. Discover a part of the export at a time.",
  );
  const content = hashedContent(source, graphs);
  const lines: Uint8Array[] = [];
  let size = 0;
  try {
    const hashing = startHashing(content, (line) => {
      if ((size += line.length) > mostBytes) throw tooLarge;
      lines.push(line);
    });
    const document = {
      ...content,
      get document_sha256(): string {
        return hashing.result();
      },
    };
    return { document, lines, [Symbol.dispose]: hashing[Symbol.dispose] };
  } catch (error) {
    // One graph alone can pass the longest string.
    throw error instanceof RangeError ? tooLarge : error;
  }
}
