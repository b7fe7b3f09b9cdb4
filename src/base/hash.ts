import { createHash } from "node:crypto";
import { isObject } from "./json.ts";
import { createKeySorter } from "./sort_keys.ts";

/** A part of a value's canonical JSON: text as it stands, or JSON whose keys are still unsorted. */
export type HashPiece = string | Uint8Array;

const sortKeys = createKeySorter();

/**
 * SHA-256, in hex, over a value's canonical JSON (RFC 8785).
 *
 * A library would sort every object's keys anew, and make the whole text one string, which a
 * large document outgrows. The tests hold this to a library's answer.
 */
export function hashJson(value: unknown): string {
  return digest(hashPieces(value));
}

/** The hash of the value that some pieces are of. */
export function digest(pieces: Iterable<HashPiece>): string {
  const hash = createHash("sha256");
  for (const piece of pieces) hash.update(typeof piece === "string" ? piece : sortKeys(piece));
  return hash.digest("hex");
}

/**
 * A value in pieces: one for each item of its top-level lists, which `bytesOf` serialises. An
 * iterator may stand for such a list.
 */
export function* hashPieces(
  value: unknown,
  bytesOf: (item: unknown) => Uint8Array = jsonBytes,
): Generator<HashPiece> {
  if (!isObject(value)) return yield* itemByItem(value, bytesOf);
  const keys = Object.keys(value).filter((key) => value[key] !== undefined).sort();
  yield "{";
  for (const [index, key] of keys.entries()) {
    yield `${index > 0 ? "," : ""}${JSON.stringify(key)}:`;
    yield* itemByItem(value[key], bytesOf);
  }
  yield "}";
}

function* itemByItem(value: unknown, bytesOf: (item: unknown) => Uint8Array): Generator<HashPiece> {
  if (!Array.isArray(value) && !(value instanceof Iterator)) return yield jsonBytes(value);
  let isFirst = true;
  yield "[";
  for (const item of value) {
    if (!isFirst) yield ",";
    isFirst = false;
    yield bytesOf(item);
  }
  yield "]";
}

const encoder = new TextEncoder();

function jsonBytes(value: unknown): Uint8Array {
  return encoder.encode(JSON.stringify(value ?? null));
}
