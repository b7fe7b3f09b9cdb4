import { createHash } from "node:crypto";
import canonicalize from "canonicalize";

/** SHA-256, in hex, over a value's canonical JSON (RFC 8785). */
export function hashJson(value: unknown): string {
  const hash = createHash("sha256");
  for (const chunk of canonicalChunks(value, 2)) hash.update(chunk);
  return hash.digest("hex");
}

// A document can outgrow the longest string, so its outer levels are written piece by piece.
function* canonicalChunks(value: unknown, levels: number): Generator<string> {
  if (levels === 0 || typeof value !== "object" || value === null) {
    yield canonicalize(value) ?? "null";
  } else if (Array.isArray(value)) {
    yield "[";
    for (const [index, item] of value.entries()) {
      if (index > 0) yield ",";
      yield* canonicalChunks(item, levels - 1);
    }
    yield "]";
  } else {
    const entries = Object.entries(value).filter(([, item]) => item !== undefined);
    yield "{";
    for (const [index, [key, item]] of entries.sort(([a], [b]) => a < b ? -1 : 1).entries()) {
      yield `${index > 0 ? "," : ""}${JSON.stringify(key)}:`;
      yield* canonicalChunks(item, levels - 1);
    }
    yield "}";
  }
}
