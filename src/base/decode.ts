import { getBOMEncoding } from "@exodus/bytes/encoding-lite.js";
import { Unreadable } from "./errors.ts";

const decoders = new Map<string, TextDecoder>();
const strictDecoder = (encoding: string): TextDecoder => new TextDecoder(encoding, { fatal: true });

/** Text from UTF-8 bytes, or from UTF-16 with a byte order mark. Throws {@link Unreadable}. */
export function decode(bytes: Uint8Array): string {
  try {
    return decoders.getOrInsertComputed(getBOMEncoding(bytes) ?? "utf-8", strictDecoder).decode(
      bytes,
    );
  } catch {
    throw new Unreadable("not UTF-8 or UTF-16 text; save it as UTF-8");
  }
}
