import assert from "node:assert/strict";
import { csvChunks } from "../../src/base/csv.ts";

const csv = (names) => [...csvChunks(names, (name) => ({ name }), ["name"])].join("");

Deno.test("a CSV has one header, and a byte order mark only if any row needs one", () => {
  const many = Array(25_000).fill("a");
  assert.equal(csv([]), "name\n");
  assert.equal(csv(many), `name\n${"a\n".repeat(25_000)}`);
  assert.equal(csv([...many, "é"]), `\ufeffname\n${"a\n".repeat(25_000)}é\n`);
});
