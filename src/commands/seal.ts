// Each graph is serialised once, for both the hash and the file, and is not needed after that.

import { Refusal } from "../base/errors.ts";
import { grouped } from "../base/words.ts";
import { type GraphDocument, hashedContent } from "../graph/document.ts";
import type { SourceGraph } from "../graph/model.ts";
import { startHashing } from "./hashing.ts";

/** A document whose graphs are serialised. */
export interface SealedDocument extends Omit<GraphDocument, "graphs"> {
  /** The JSON of each graph. */
  graphs: Uint8Array[];
}

// Past this, the commands that read the graphs back would run out of memory.
const MAX_GRAPHS_BYTES = 768 * 2 ** 20;

/** Seals graphs into a document. Throws `Refusal` for more than can be read back. */
export function seal(
  source: string,
  graphs: Iterable<SourceGraph>,
  mostBytes: number = MAX_GRAPHS_BYTES,
): SealedDocument {
  const tooLarge = new Refusal(
    `The graphs come to more than the limit of ${grouped(mostBytes / 2 ** 20)} MiB, so nothing ` +
      "was written. Discover a part of the export at a time.",
  );
  const lines: Uint8Array[] = [];
  let size = 0;
  try {
    using hashing = startHashing(hashedContent(source, Iterator.from(graphs)), (line) => {
      if ((size += line.length) > mostBytes) throw tooLarge;
      lines.push(line);
    });
    return { ...hashedContent(source, lines), document_sha256: hashing.result() };
  } catch (error) {
    // One graph alone can pass the longest string.
    throw error instanceof RangeError && /string length/.test(error.message) ? tooLarge : error;
  }
}
