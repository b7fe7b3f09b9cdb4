import { createHash } from "node:crypto";

/**
 * SHA-256, in hex, over a value's canonical JSON (RFC 8785).
 *
 * A library would take a fifth of discover's time, as it sorts every object's keys anew and
 * makes the whole text one string. The tests hold this to a library's answer.
 */
export function hashJson(value: unknown): string {
  const hash = createHash("sha256");
  const shapes: Shape = { next: new Map() };
  let text = "";
  const write = (json: unknown): void => {
    if (typeof json === "string") {
      text += NEEDS_ESCAPE.test(json) ? JSON.stringify(json) : `"${json}"`;
    } else if (typeof json !== "object" || json === null) text += JSON.stringify(json ?? null);
    else if (Array.isArray(json)) {
      text += "[";
      for (let index = 0; index < json.length; index++) {
        if (index > 0) text += ",";
        write(json[index]);
      }
      text += "]";
    } else {
      const values = Object.values(json);
      let isFirst = true;
      for (const { position, opening, following } of membersOf(Object.keys(json), shapes)) {
        if (values[position] === undefined) continue;
        text += isFirst ? opening : following;
        isFirst = false;
        write(values[position]);
      }
      text += isFirst ? "{}" : "}";
    }
    if (text.length < BATCH_LENGTH) return;
    hash.update(text);
    text = "";
  };
  write(value);
  return hash.update(text).digest("hex");
}

const BATCH_LENGTH = 2 ** 14;

// deno-lint-ignore no-control-regex
const NEEDS_ESCAPE = /["\\\x00-\x1f\ud800-\udfff]/;

/** A key: where its object holds it, and how it is written first and after another. */
interface Member {
  position: number;
  opening: string;
  following: string;
}

/** A node in a trie of key lists. Millions of objects share a few hundred lists. */
interface Shape {
  next: Map<string, Shape>;
  members?: Member[];
}

function membersOf(keys: readonly string[], shape: Shape): Member[] {
  for (const key of keys) {
    let next = shape.next.get(key);
    if (!next) shape.next.set(key, next = { next: new Map(), members: undefined });
    shape = next;
  }
  return shape.members ??= keys.keys().toArray().sort((a, b) => keys[a] < keys[b] ? -1 : 1)
    .map((position) => {
      const name = `${JSON.stringify(keys[position])}:`;
      return { position, opening: `{${name}`, following: `,${name}` };
    });
}
